#include "ui/stages/compare_page.h"

#include "core/io/design_file.h"
#include "core/proposal/own_conditions.h"
#include "ui/pictures/pictures.h"
#include "ui/theme/text.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/widgets.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QGridLayout>
#include <QHBoxLayout>
#include <QHideEvent>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QShowEvent>
#include <QTimer>
#include <QToolButton>
#include <QVBoxLayout>

namespace railyard {
namespace {

constexpr std::size_t mostColumns = 6;
constexpr QSize thumbnailSize(176, 88);

/// A label would crop its picture in a narrow column. This shrinks it.
class ColumnPicture : public QWidget {
public:
    explicit ColumnPicture(QImage image) : image_(std::move(image)) {}
    QSize sizeHint() const override { return thumbnailSize; }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(QRect({}, thumbnailSize.scaled(size(), Qt::KeepAspectRatio)), image_);
    }

private:
    QImage image_;
};

const ComparedFigure& bisectionPerGpu(const std::vector<ComparedFigure>& figures) {
    return entryWithId(figures, "figure", "bisection-a-gpu");
}

} // namespace

ComparePage::ComparePage(Document& document, const Preferences& preferences, std::function<Scenario()> workload)
    : document_(&document), workload_(std::move(workload)), columns_{{tr("Open design")}},
      hint_(makeWrappingLabel({}, "caption")), table_(new QGridLayout), body_(new QHBoxLayout),
      chartBox_(new QVBoxLayout), race_(new RaceView(preferences)) {
    QToolButton* adding = makeMenuButton(makeAddMenu());
    setFocusProxy(adding);
    auto* top = new QHBoxLayout;
    top->addWidget(adding);
    auto* sets = new QMenu(tr("Ready comparisons"), this);
    for (const SampleSet& set : sampleSets()) {
        sets->addAction(toQt(set.title), this, [this, &set] { showSet(set); });
    }
    sets->addAction(tr("Ring against tree, on the open design"), this, [this] {
        columns_ = {{tr("Ring"), {}, {}, true, {{"algorithm", "ring"}}},
                    {tr("Tree"), {}, {}, true, {{"algorithm", "tree"}}}};
        work();
    });
    top->addWidget(makeMenuButton(sets));
    top->itemAt(1)->widget()->setAccessibleName(sets->title());
    QToolButton* racing = makeButton(tr("Race"), "field");
    racing->setAccessibleName(racing->text());
    racing->setToolTip(tr("Play the first two side by side, on one clock"));
    racing->setCheckable(true);
    top->addWidget(racing);
    top->addStretch();
    QToolButton* copy = makeButton(tr("Copy the table"), "link");
    connect(copy, &QToolButton::clicked, this, [this] { copyRows(cells_); });
    top->addWidget(copy);

    QFrame* card = makeCard();
    card->setLayout(table_);
    table_->setContentsMargins(14, 10, 14, 10);
    table_->setHorizontalSpacing(16);
    table_->setVerticalSpacing(5);
    for (Chart*& chart : charts_) {
        chartBox_->addWidget(chart = new Chart, 1);
    }
    chartBox_->addStretch();
    body_->addWidget(card, 0, Qt::AlignTop);
    body_->addLayout(chartBox_, 1);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(16, 0, 16, 12);
    column->setSpacing(8);
    column->addWidget(hint_);
    column->addLayout(body_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    QScrollArea* area = makeScrolling(page);
    area->setAccessibleName(tr("Comparison"));
    top->setContentsMargins(16, 8, 16, 2);
    layout->addLayout(top);
    layout->addWidget(area, 1);
    layout->addWidget(race_, 1);
    race_->hide();
    connect(racing, &QToolButton::toggled, this, [this, racing, area](bool races) {
        racing->setText(races ? tr("Back to the table") : tr("Race"));
        area->setVisible(!races);
        race_->setVisible(races);
        present();
    });

    connect(&document, &Document::fabricChanged, this, [this] {
        for (Column& own : columns_) {
            own.result = own.source ? own.result : Result();
        }
        work();
    });
    connect(&working_, &BackgroundTask::failed, this, [this](const QString& message) {
        // Only reading a design fails so, and it is the first that lacks a run.
        columns_.erase(std::ranges::find_if(columns_, [](const Column& own) { return !own.result.hasRun; }));
        Q_EMIT document_->refused(asSentence(message));
        work();
    });
}

QMenu* ComparePage::makeAddMenu() {
    auto* menu = new QMenu(tr("Add a design"), this);
    menu->addAction(tr("The open design as it is now"), this, [this] {
        add(tr("Snapshot %1").arg(++snapshots_), [design = document_->design()](const Context&) { return design; });
    });
    menu->addAction(tr("The open design, following its edits"), this, [this] { add(tr("Open design"), {}); });
    menu->addAction(tr("From a file…"), this, [this] {
        for (const QString& path : QFileDialog::getOpenFileNames(this, tr("Designs to compare"), {},
                                                                 tr("Railyard designs (*.railyard);;All files (*)"))) {
            addFile(path);
        }
    });
    QMenu* ready = menu->addMenu(tr("A sample"));
    for (const Sample& entry : samples()) {
        ready->addAction(toQt(entry.title), this, [this, &entry] {
            add(toQt(entry.title), [&entry](const Context& context) { return entry.build(context); });
        });
    }
    return menu;
}

void ComparePage::addFile(const QString& path) {
    add(QFileInfo(path).completeBaseName(),
        [path](const Context& context) { return loadDesign(toPath(path), context); });
}

void ComparePage::showOnly(const std::vector<std::pair<QString, Source>>& designs) {
    columns_.clear();
    for (const auto& [title, source] : designs) {
        add(title, source, true);
    }
}

void ComparePage::add(const QString& title, Source source, bool isOfASet) {
    if (columns_.size() == mostColumns) {
        Q_EMIT document_->refused(tr("There is room for %1 designs. Take one out first.").arg(mostColumns));
        return;
    }
    columns_.push_back({title, std::move(source), {}, isOfASet});
    work();
}

void ComparePage::showSet(const SampleSet& set) {
    std::erase_if(columns_, [this](const Column& own) {
        return own.isOfASet || (!own.source && document_->design().devices().empty());
    });
    for (const Sample& entry : set.members) {
        add(
            toQt(entry.title), [&entry](const Context& context) { return entry.build(context); }, true);
    }
}

void ComparePage::workloadChanged() {
    for (Column& column : columns_) {
        column.result.hasRun = false;
    }
    work();
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    work();
}

void ComparePage::hideEvent(QHideEvent* /*event*/) {
    working_.cancel();
}

void ComparePage::resizeEvent(QResizeEvent* /*event*/) {
    placeCharts();
}

void ComparePage::changeEvent(QEvent* event) {
    if (event->type() == QEvent::StyleChange) {
        QTimer::singleShot(0, this, &ComparePage::workloadChanged);
    }
}

void ComparePage::work() {
    working_.cancel();
    if (!isVisible()) {
        return;
    }
    present();
    const auto next = std::ranges::find_if(columns_, [](const Column& own) { return !own.result.hasRun; });
    if (next == columns_.end()) {
        return;
    }
    working_.start(
        [known = next->result, source = next->source, open = document_->fabric(), own = next->conditions,
         scenario = underOwnConditions(workload_(), next->conditions),
         ratio = devicePixelRatioF()](const Context& context) {
            Result result = known;
            if (!result.fabric) {
                result.fabric = source ? shareLarge(compileFabric(source(context.part(0)), context)) : open;
                result.figures = figuresToCompare(*result.fabric, analyse(*result.fabric, context.part(0.2)));
            }
            if (std::exchange(result.shade, theme().shade) != theme().shade || result.thumbnail.isNull()) {
                result.thumbnail = drawThumbnail(*result.fabric, thumbnailSize * 3, context)
                                       .scaled(thumbnailSize * ratio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
                result.thumbnail.setDevicePixelRatio(ratio);
            }
            try {
                result.conditions = toQt(describeConditions(*result.fabric, scenario, own));
                result.report = shareLarge(runScenario({*result.fabric, scenario, true, context.part(0.8)}));
                const Report& report = *result.report;
                result.ofRun = report.figures;
                result.summary = report.plots.front();
                result.remark.clear();
                for (const std::string& note : report.inputNotes) {
                    const auto isNamed = [&](const auto& option) {
                        return note.find("--" + option.first) != std::string::npos;
                    };
                    result.remark += std::ranges::any_of(own, isNamed) ? toQt(note) + " " : QString();
                }
            } catch (const Error& error) {
                result.report = {};
                result.ofRun.clear();
                result.summary = {};
                result.remark = asSentence(error.what());
            }
            result.hasRun = true;
            return result;
        },
        [this, index = next - columns_.begin()](Result result) {
            columns_[index].result = std::move(result);
            work();
        });
}

QWidget* ComparePage::makeHeader(std::size_t index) {
    const Column& column = columns_[index];
    QWidget* picture = column.result.thumbnail.isNull()
                           ? static_cast<QWidget*>(makeLabel(tr("working it out…"), "caption"))
                           : new ColumnPicture(column.result.thumbnail);
    picture->setFixedHeight(thumbnailSize.height());
    picture->setMinimumWidth(40);
    QLabel* key = makeLabel("●");
    key->setStyleSheet("color: " + theme().rail(static_cast<int>(index)).name());
    QToolButton* remove = makeButton(tr("Take out %1").arg(asPlainLabel(column.title)), "icon");
    remove->setIcon(themedIcon("close"));
    remove->setAccessibleName(remove->text());
    connect(remove, &QToolButton::clicked, this, [this, index] {
        columns_.erase(columns_.begin() + static_cast<std::ptrdiff_t>(index));
        work();
    });
    auto* header = new QWidget;

    auto* layout = new QGridLayout(header);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->setSpacing(4);
    layout->setColumnStretch(1, 1);
    layout->addWidget(key, 0, 0);
    layout->addWidget(makeWrappingLabel(column.title, "strong"), 0, 1);
    layout->addWidget(remove, 0, 2);
    layout->addWidget(picture, 1, 0, 1, 3);
    return header;
}

void ComparePage::addRows(const std::function<const std::vector<ComparedFigure>&(const Result&)>& figuresOf,
                          int linesSkipped) {
    std::vector<std::vector<ComparedFigure>> figures;
    figures.reserve(columns_.size());
    for (const Column& column : columns_) {
        figures.push_back(figuresOf(column.result));
    }
    for (const std::vector<ComparedFigure>& row : sideBySide(figures)) {
        const int line = static_cast<int>(cells_.size()) + linesSkipped;
        const std::vector<bool> best = bestOf(row);
        CsvRow& cells = cells_.emplace_back(CsvRow{row.front().title});
        table_->addWidget(makeLabel(toQt(cells.front()), "caption"), line, 0, Qt::AlignTop);
        for (int i = 0; i < std::ssize(row); ++i) {
            QLabel* cell = makeWrappingLabel(toQt(cells.emplace_back(row[i].text)), best[i] ? "strong" : "");
            cell->setAccessibleName(tr("%1 of %2").arg(toQt(row[i].title), columns_[i].title));
            setTone(*cell, !columns_[i].result.hasRun ? "muted" : (best[i] ? "good" : ""));
            table_->addWidget(cell, line, i + 1, Qt::AlignTop);
        }
    }
}

void ComparePage::addConditions() {
    const int line = static_cast<int>(cells_.size());
    CsvRow& cells = cells_.emplace_back(CsvRow{tr("Conditions").toStdString()});
    table_->addWidget(makeLabel(tr("Conditions"), "caption"), line, 0, Qt::AlignTop);
    for (int i = 0; i < std::ssize(columns_); ++i) {
        const Column& column = columns_[i];
        cells.push_back(column.result.conditions.toStdString());
        // A button does not wrap, so with many columns each condition has a line.
        QString words = asPlainLabel(column.result.conditions);
        if (columns_.size() > 3 || words.count(" · ") > 1) {
            words.replace(" · ", "\n");
        }
        QToolButton* button = makeButton(words.isEmpty() ? "…" : words, "link");
        button->setAccessibleName(tr("Conditions of %1").arg(column.title));
        connect(button, &QToolButton::clicked, this,
                [this, button, i] { askForConditions(i, button->mapToGlobal(button->rect().bottomLeft())); });
        table_->addWidget(button, line, i + 1, Qt::AlignTop | Qt::AlignLeft);
    }
}

void ComparePage::askForConditions(std::size_t index, QPoint onScreen) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const OptionTexts& own = columns_[index].conditions;
    for (OptionSpec& spec : conditionsToChoose(workload_().workload)) {
        QMenu* values = menu->addMenu(toQt(spec.title));
        spec.choices.insert(spec.choices.begin(), {"", tr("As chosen below").toStdString()});
        for (const OptionChoice& choice : spec.choices) {
            QAction* action =
                values->addAction(toQt(choice.title), this, [this, index, id = spec.id, value = choice.value] {
                    if (index < columns_.size()) {
                        Column& column = columns_[index];
                        column.conditions[id] = value;
                        std::erase_if(column.conditions, [](const auto& option) { return option.second.empty(); });
                        column.result.hasRun = false;
                        work();
                    }
                });
            action->setCheckable(true);
            action->setChecked(choice.value == (own.contains(spec.id) ? own.at(spec.id) : ""));
        }
    }
    menu->popup(onScreen);
}

void ComparePage::present() {
    clearLayout(*table_);
    hint_->setText(columns_.size() < 2
                       ? tr("Add a design to set beside this one. To try a change, add the open design as it is now, "
                            "and then edit it.")
                       : tr("Each design runs the workload below; click its conditions to give it its own. The "
                            "best of a row is in bold green, unless the difference is within the expected error."));
    const auto ties = [](const Column& a, const Column& b) {
        const std::vector<ComparedFigure>& one = a.result.ofRun;
        const std::vector<ComparedFigure>& other = b.result.ofRun;
        return !one.empty() && !other.empty() && one.front().text == other.front().text &&
               bisectionPerGpu(a.result.figures).text != bisectionPerGpu(b.result.figures).text;
    };
    if (std::ranges::adjacent_find(columns_, ties) != columns_.end()) {
        hint_->setText(hint_->text() + " " +
                       tr("This workload does not fill the narrowest cut, so a taper costs it nothing; an all-to-all "
                          "would feel it."));
    }
    cells_ = {{""}};
    for (int i = 0; i < static_cast<int>(mostColumns); ++i) {
        table_->setColumnStretch(i + 1, i < std::ssize(columns_) ? 1 : 0);
        if (i < std::ssize(columns_)) {
            table_->addWidget(makeHeader(i), 0, i + 1, Qt::AlignLeft | Qt::AlignBottom);
            cells_.front().push_back(columns_[i].title.toStdString());
        }
    }
    addConditions();
    addRows([](const Result& result) -> const auto& { return result.ofRun; }, 0);
    const int line = static_cast<int>(cells_.size());
    for (int i = 0; i < std::ssize(columns_); ++i) {
        if (const QString& remark = columns_[i].result.remark; !remark.isEmpty()) {
            QLabel* cell = makeWrappingLabel(remark, "caption");
            setTone(*cell, "warning");
            table_->addWidget(cell, line, i + 1, Qt::AlignTop);
        }
    }
    table_->addItem(new QSpacerItem(0, 6), line, 0);
    addRows([](const Result& result) -> const auto& { return result.figures; }, 1);
    presentCharts();
    std::vector<RaceView::Entrant> entrants;
    for (const Column& column : std::span(columns_).first(std::min<std::size_t>(2, columns_.size()))) {
        if (column.result.hasRun && column.result.report && race_->isVisible()) {
            entrants.emplace_back(column.title, column.result.report);
        }
    }
    race_->enter(entrants);
}

void ComparePage::placeCharts() {
    // These widths are in lines of text, so that they grow with the font.
    constexpr int titlesWidth = 11;
    constexpr int columnWidth = 11;
    constexpr int chartWidth = 20;
    const int tableWidth = titlesWidth + columnWidth * static_cast<int>(columns_.size());
    const bool isBeside = width() >= (tableWidth + chartWidth) * fontMetrics().height();
    body_->setDirection(isBeside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
    body_->setStretch(0, isBeside ? tableWidth : 0);
    body_->setStretch(1, chartWidth);
    chartBox_->setDirection(isBeside ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
    // A column of charts is as tall as the view, however long the table is.
    const int share = height() / static_cast<int>(charts_.size()) - 2 * fontMetrics().height();
    for (Chart* chart : charts_) {
        chart->setMaximumHeight(isBeside ? std::max(share, chart->minimumHeight()) : QWIDGETSIZE_MAX);
    }
}

void ComparePage::presentCharts() {
    placeCharts();
    std::array<Plot, 3> contents;
    for (int i = 0; i < std::ssize(columns_); ++i) {
        const Result& result = columns_[i].result;
        const auto addBar = [&](Plot& chart, const ComparedFigure& figure) {
            chart.title = figure.title;
            chart.bars.push_back({columns_[i].title.toStdString(), figure.value.value_or(0), figure.text, i});
        };
        if (!result.figures.empty()) {
            addBar(contents[0], bisectionPerGpu(result.figures));
        }
        if (!result.ofRun.empty()) {
            addBar(contents[1], result.ofRun.front());
        }
        const Plot& own = result.summary;
        if (contents[2].title.empty() && !own.curve.empty()) {
            contents[2] = {own.title, own.xTitle, own.yTitle, own.xMost, own.yMost, own.xTicks};
        }
        // A curve is in the units of its own axis.
        if (own.xTitle == contents[2].xTitle && !own.curve.empty()) {
            contents[2].series.resize(i);
            contents[2].series.push_back({"", own.curve});
        }
    }
    for (std::size_t i = 0; i < charts_.size(); ++i) {
        charts_[i]->present(contents[i]);
        charts_[i]->setVisible(!contents[i].title.empty());
    }
}

} // namespace railyard
