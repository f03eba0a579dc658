#include "ui/proposal/proposal_dialog.h"

#include "core/io/import/import.h"
#include "core/proposal/revision.h"
#include "ui/theme/text.h"
#include "ui/widgets/button_row.h"
#include "ui/widgets/widgets.h"

#include <QFileDialog>
#include <QFileInfo>
#include <QLineEdit>
#include <QSettings>

namespace railyard {
namespace {

constexpr const char* authorKey = "proposalAuthor";

/// One line that takes the room that is left, and has all of its words in a tooltip.
void showInALine(QLabel& label, const QString& text, const char* tone) {
    label.setText(label.fontMetrics().elidedText(text, Qt::ElideRight, label.minimumWidth()));
    label.setToolTip(asPlainTip(text));
    setTone(label, tone);
}

} // namespace

ProposalDialog::ProposalDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(&document), summary_(makeWrappingLabel({}, "strong")),
      changes_(makeWrappingLabel({}, "caption")), fixing_(makeButton({}, "link")),
      relabelling_(makeButton(tr("Keep its labels"), "link")) {
    setWindowTitle(tr("Proposal"));
    summary_->setAccessibleName(tr("Requirements"));
    QToolButton* suggesting = makeButton(tr("Fill in from the design"), "link");
    suggesting->setAccessibleName(suggesting->text());
    connect(suggesting, &QToolButton::clicked, this, &ProposalDialog::suggest);
    fixing_->setAccessibleName(tr("Fix"));
    fixing_->hide();
    connect(fixing_, &QToolButton::clicked, this, [this] {
        if (const std::optional<Fix> fix = fix_) {
            document_->edit(toQt(fix->label), fix->apply);
            judge();
            compare();
        }
    });
    auto* heading = new QHBoxLayout;
    heading->setSpacing(16);
    heading->addWidget(summary_, 1);
    heading->addWidget(fixing_);
    heading->addWidget(suggesting);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 16, 20, 14);
    layout->setSpacing(12);
    layout->addLayout(makeParticulars());
    layout->addLayout(heading);
    layout->addLayout(makeRequirements());
    layout->addStretch();
    layout->addLayout(makeEarlier());
    layout->addLayout(makeButtons());
    for (BackgroundTask* task : {&judging_, &suggesting_, &comparing_}) {
        QLabel* label = task == &comparing_ ? changes_ : summary_;
        connect(task, &BackgroundTask::failed, this, [label](const QString& message) {
            label->setText(asSentence(message));
            setTone(*label, "error");
        });
    }
    connect(&comparing_, &BackgroundTask::failed, this, [this] { options_ = {}; });
    particulars_.front().second->setFocus();
    judge();
}

QLayout* ProposalDialog::makeParticulars() {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(10);
    grid->setVerticalSpacing(2);
    const Proposal& kept = document_->design().settings.proposal;
    const auto add = [&](std::string Proposal::*member, const QString& title, int stretch, const QString& hint = {}) {
        const int column = static_cast<int>(particulars_.size());
        auto* line = new QLineEdit(toQt(kept.*member));
        line->setAccessibleName(title);
        line->setPlaceholderText(hint);
        line->setCursorPosition(0);
        grid->addWidget(makeLabel(title, "caption"), 0, column);
        grid->addWidget(line, 1, column);
        grid->setColumnStretch(column, stretch);
        particulars_.emplace_back(member, line);
        return line;
    };
    add(&Proposal::customer, tr("Customer"), 5);
    add(&Proposal::title, tr("Title"), 6, toQt(proposalTitle(*document_->fabric())));
    QLineEdit* author = add(&Proposal::author, tr("Author"), 4);
    add(&Proposal::revision, tr("Revision"), 2);
    add(&Proposal::date, tr("Date"), 3, tr("Today"));
    if (kept == Proposal()) {
        author->setText(QSettings().value(authorKey).toString());
    }
    return grid;
}

QLayout* ProposalDialog::makeRequirements() {
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(4);
    grid->setColumnStretch(2, 1);
    const OptionTexts& kept = document_->design().settings.proposal.requirements;
    for (const OptionSpec& spec : requirementSpecs()) {
        const int line = static_cast<int>(rows_.size());
        const RequirementRow row{makeOptionField(spec, [this] { judge(); }), makeLabel()};
        if (const auto given = kept.find(spec.id); given != kept.end()) {
            const QSignalBlocker quiet(row.field.widget);
            row.field.write(given->second);
        }
        if (spec.kind == OptionKind::Flag) {
            grid->addWidget(row.field.widget, line, 0, 1, 2);
            grid->setRowMinimumHeight(line, 24);
        } else {
            row.field.widget->setFixedWidth(120);
            grid->addWidget(makeLabel(toQt(spec.title)), line, 0);
            grid->addWidget(row.field.widget, line, 1);
        }
        if (auto* typed = qobject_cast<QLineEdit*>(row.field.widget)) {
            connect(typed, &QLineEdit::textEdited, this, &ProposalDialog::judge);
        }
        row.found->setAccessibleName(tr("Found for %1").arg(toQt(spec.title)));
        row.found->setMinimumWidth(490);
        grid->addWidget(row.found, line, 2);
        rows_[spec.id] = row;
    }
    return grid;
}

QLayout* ProposalDialog::makeEarlier() {
    QToolButton* choosing = makeButton(tr("Changes since an earlier revision…"), "link");
    connect(choosing, &QToolButton::clicked, this, [this] {
        const QString path = QFileDialog::getOpenFileName(this, tr("Choose the earlier revision"), {},
                                                          tr("Railyard designs (*.railyard);;All files (*)"));
        if (!path.isEmpty()) {
            chooseEarlier(path);
        }
    });
    changes_->setMinimumHeight(2 * fontMetrics().height());
    changes_->setAccessibleName(tr("Changes"));
    relabelling_->setAccessibleName(relabelling_->text());
    relabelling_->setToolTip(tr("Cables whose ends are as they were get the labels that they had."));
    relabelling_->hide();
    connect(relabelling_, &QToolButton::clicked, this, [this] {
        document_->edit(tr("Keep the labels"), [this](Draft& draft) { takeLabelsFrom(draft, *options_.earlier); });
        compare();
    });
    auto* row = new QHBoxLayout;
    row->setSpacing(16);
    row->addWidget(choosing);
    row->addWidget(changes_, 1);
    row->addWidget(relabelling_);
    return row;
}

QLayout* ProposalDialog::makeButtons() {
    auto* buttons = new ButtonRow;
    buttons->setSpacing(8);
    buttons->addStretch();
    buttons->add(tr("Cancel"), [this] { reject(); });
    buttons->add(tr("Keep"), [this] { keep(""); });
    buttons->add(tr("Report as HTML…"), [this] { keep("report-html"); });
    buttons->add(tr("Report as PDF…"), [this] { keep("report-pdf"); })->setDefault(true);
    return buttons;
}

Proposal ProposalDialog::proposal() const {
    Proposal typed = document_->design().settings.proposal;
    for (const auto& [member, line] : particulars_) {
        typed.*member = line->text().trimmed().toStdString();
    }
    typed.requirements.clear();
    for (const auto& [id, row] : rows_) {
        if (const std::string value = row.field.read(); !value.empty()) {
            typed.requirements[id] = value;
        }
    }
    return typed;
}

void ProposalDialog::judge() {
    for (const auto& entry : rows_) {
        setTone(*entry.second.found, "muted");
    }
    judging_.start(
        [design = document_->design(), wanted = proposal().requirements](const Context& context) {
            const Fabric fabric = compileFabric(design, context);
            return judgeRequirements(fabric, planPhysically(fabric), wanted, context);
        },
        [this](const std::vector<Assessment>& assessments) { present(assessments); });
}

void ProposalDialog::present(const std::vector<Assessment>& assessments) {
    for (const auto& entry : rows_) {
        showInALine(*entry.second.found, {}, "");
    }
    fix_.reset();
    for (const Assessment& own : assessments) {
        static const std::array marks = {"✓  ", "✗  ", "?  "};
        static const std::array tones = {"good", "error", "warning"};
        const auto status = static_cast<std::size_t>(own.status);
        showInALine(*rows_.at(own.id).found, marks.at(status) + toQt(own.found), tones.at(status));
        fix_ = fix_ ? fix_ : own.fix;
    }
    fixing_->setText(fix_ ? toQt(fix_->label) : QString());
    fixing_->setVisible(fix_.has_value());
    summary_->setText(assessments.empty() ? tr("What does the customer ask for?")
                                          : toQt(summariseAssessments(assessments)));
    setTone(*summary_, "");
}

void ProposalDialog::suggest() {
    suggesting_.start(
        [design = document_->design()](const Context& context) {
            const Fabric fabric = compileFabric(design, context);
            return suggestRequirements(fabric, planPhysically(fabric), context);
        },
        [this](const OptionTexts& suggested) {
            for (const auto& [id, value] : suggested) {
                if (const OptionField& field = rows_.at(id).field; field.read().empty()) {
                    const QSignalBlocker quiet(field.widget);
                    field.write(value);
                }
            }
            judge();
        });
}

void ProposalDialog::chooseEarlier(const QString& path) {
    options_ = {.earlierPath = path};
    compare();
}

void ProposalDialog::compare() {
    if (options_.earlierPath.isEmpty()) {
        return;
    }
    changes_->setText(tr("Working it out…"));
    setTone(*changes_, "");
    relabelling_->hide();
    comparing_.start(
        [design = document_->design(), catalog = document_->catalog(), options = options_](const Context& context) {
            const auto earlier = options.earlier
                                     ? options.earlier
                                     : std::make_shared<const Design>(
                                           loadOrImport(toPath(options.earlierPath), catalog.get(), context).design);
            return std::pair(earlier,
                             changesSince(compileFabric(*earlier, context), compileFabric(design, context), context));
        },
        [this](const std::pair<std::shared_ptr<const Design>, RevisionChanges>& result) {
            options_.earlier = result.first;
            changes_->setText(QFileInfo(options_.earlierPath).fileName() + " · " + toQt(result.second.summary()));
            relabelling_->setVisible(
                std::ranges::count(result.second.cables, Alteration::Renamed, &AlteredItem::change) > 0);
        });
}

void ProposalDialog::keep(const std::string& format) {
    const Proposal typed = proposal();
    try {
        checkProposal(typed);
        if (!format.empty() && !options_.earlierPath.isEmpty() && !options_.earlier) {
            fail("the earlier revision is still being read");
        }
    } catch (const Error& error) {
        judging_.cancel();
        summary_->setText(asSentence(error.what()));
        setTone(*summary_, "error");
        return;
    }
    if (typed != document_->design().settings.proposal) {
        document_->edit(tr("Proposal"), [&](Draft& draft) { draft.set(&Settings::proposal, typed); });
    }
    if (!typed.author.empty()) {
        QSettings().setValue(authorKey, toQt(typed.author));
    }
    format_ = format;
    accept();
}

} // namespace railyard
