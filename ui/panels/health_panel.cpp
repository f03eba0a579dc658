#include "ui/panels/health_panel.h"

#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QGridLayout>

namespace railyard {
namespace {

constexpr int bisectionCard = 1;

} // namespace

FigureCard::FigureCard()
    : title_(makeLabel({}, "caption")), value_(makeWrappingLabel({}, "figure")),
      caption_(makeWrappingLabel({}, "caption")), how_(makeButton(tr("How?"), "link")), working_(new QWidget) {
    setProperty("role", "card");
    how_->setCheckable(true);
    auto* steps = new QVBoxLayout(working_);
    steps->setContentsMargins(0, 0, 0, 0);
    steps->setSpacing(2);
    working_->hide();
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(14, 9, 12, 10);
    layout->setVerticalSpacing(1);
    layout->setColumnStretch(0, 1);
    layout->addWidget(title_, 0, 0);
    layout->addWidget(how_, 0, 1);
    for (QWidget* row : std::initializer_list<QWidget*>{value_, caption_, working_}) {
        layout->addWidget(row, layout->rowCount(), 0, 1, 2);
    }
    connect(how_, &QToolButton::toggled, this, [this](bool shown) {
        how_->setText(shown ? tr("Hide") : tr("How?"));
        working_->setVisible(shown);
        Q_EMIT workingToggled(shown);
    });
}

void FigureCard::present(const Figure& figure) {
    title_->setText(toQt(figure.title));
    value_->setText(toQt(figure.value));
    value_->setAccessibleName(title_->text());
    how_->setAccessibleName(tr("How? %1").arg(title_->text()));
    setTextColour(*value_, theme().of(figure.verdict));
    caption_->setText(toQt(figure.caption));
    clearLayout(*working_->layout());
    for (const WorkingStep& step : figure.working) {
        QLabel* heading = makeWrappingLabel(toQt(step.heading), "strong");
        heading->setContentsMargins(0, 10, 0, 0);
        heading->setIndent(0);
        QLabel* text = makeWrappingLabel(toQt(step.text), "caption");
        text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        working_->layout()->addWidget(heading);
        working_->layout()->addWidget(text);
    }
}

void FigureCard::markOutdated() {
    setTextColour(*value_, theme().muted);
    caption_->setText(tr("out of date; working it out…"));
}

void FigureCard::showWorking(bool shown) {
    how_->setChecked(shown);
}

HealthPanel::HealthPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(&document), heading_(makeLabel({}, "heading")), chips_(new QHBoxLayout),
      problemsHeading_(makeLabel({}, "heading")), problems_(new QVBoxLayout) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    auto* top = new QHBoxLayout;
    top->addWidget(heading_, 1);
    top->addLayout(chips_);
    chips_->setSpacing(0);
    heading_->setMinimumHeight(24);
    layout->addLayout(top);
    for (FigureCard*& card : cards_) {
        layout->addWidget(card = new FigureCard);
    }
    layout->addSpacing(8);
    layout->addWidget(problemsHeading_);
    layout->addLayout(problems_);

    // A result that arrives within a few frames would only make the mark flicker.
    outdated_.setSingleShot(true);
    outdated_.setInterval(80);
    connect(&outdated_, &QTimer::timeout, this, [this] { std::ranges::for_each(cards_, &FigureCard::markOutdated); });
    connect(&document, &Document::designChanged, this, [this] {
        if (document_->isChecking() && !outdated_.isActive()) {
            outdated_.start();
        }
    });
    connect(&document, &Document::analysisChanged, this, &HealthPanel::refresh);
    connect(cards_[bisectionCard], &FigureCard::workingToggled, this,
            [this](bool shown) { Q_EMIT cutWorkingToggled(shown && role_ == NetworkRole::Gpu); });
    refresh();
}

void HealthPanel::showCutWorking(bool shown) {
    role_ = NetworkRole::Gpu;
    refresh();
    cards_[bisectionCard]->showWorking(shown);
}

void HealthPanel::refresh() {
    const auto& [fabric, analysis] = *document_->checked();
    auto network = std::ranges::find(analysis.networks, role_, &NetworkAnalysis::role);
    if (network == analysis.networks.end()) {
        network = analysis.networks.begin();
    }
    role_ = network->role;
    heading_->setText(tr("%1 network").arg(toQt(roleTitle(role_))).toUpper());
    const std::vector<Figure> figures =
        explainNetwork(*fabric, analysis, static_cast<int>(network - analysis.networks.begin()));
    for (std::size_t i = 0; i < cards_.size(); ++i) {
        cards_[i]->present(figures[i]);
    }
    if (document_->isChecking()) {
        outdated_.start();
    } else {
        outdated_.stop();
    }
    refreshNetworks();
    refreshProblems();
}

void HealthPanel::refreshNetworks() {
    clearLayout(*chips_);
    const std::vector<NetworkAnalysis>& networks = document_->checked()->analysis.networks;
    if (networks.size() < 2) {
        return;
    }
    heading_->setText(tr("NETWORK"));
    for (const NetworkAnalysis& network : networks) {
        QToolButton* chip = makeButton(toQt(roleTitle(network.role)), "chip");
        chip->setCheckable(true);
        chip->setChecked(network.role == role_);
        connect(chip, &QToolButton::clicked, this, [this, role = network.role] {
            role_ = role;
            refresh();
        });
        chips_->addWidget(chip);
    }
}

void HealthPanel::refreshProblems() {
    const auto& [fabric, analysis] = *document_->checked();
    clearLayout(*problems_);
    problemsHeading_->setText(analysis.problems.empty() ? tr("NO PROBLEMS")
                                                        : tr("PROBLEMS %1").arg(analysis.problems.size()));
    for (const Problem& problem : analysis.problems) {
        QFrame* card = makeCard();
        QLabel* dot = makeLabel("●");
        dot->setAccessibleName(toQt(severities.of(problem.severity)));
        dot->setToolTip(dot->accessibleName());
        setTextColour(*dot, theme().of(problem.severity));
        QToolButton* show = makeButton(tr("Show"), "link");
        Selection devices;
        for (const NodeIndex node : problem.devices) {
            devices.devices.insert(fabric->nodes[node].id);
        }
        connect(show, &QToolButton::clicked, this, [this, devices] {
            document_->select(devices);
            Q_EMIT problemShown();
        });
        auto* layout = new QGridLayout(card);
        layout->setContentsMargins(12, 9, 12, 8);
        layout->setVerticalSpacing(2);
        layout->setColumnStretch(1, 1);
        layout->addWidget(dot, 0, 0, Qt::AlignTop);
        layout->addWidget(makeWrappingLabel(toQt(problem.title)), 0, 1);
        layout->addWidget(makeWrappingLabel(toQt(problem.consequence), "caption"), 1, 1);
        layout->addWidget(show, 2, 1, Qt::AlignLeft);
        problems_->addWidget(card);
    }
}

} // namespace railyard
