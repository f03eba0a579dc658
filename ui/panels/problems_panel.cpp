#include "ui/panels/problems_panel.h"

#include "core/analysis/waivers.h"
#include "core/scenarios/problem_costs.h"
#include "ui/theme/text.h"
#include "ui/widgets/glossary_label.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace railyard {

ProblemsPanel::ProblemsPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(&document), heading_(makeLabel({}, "heading")), more_(makeButton({}, "link")),
      cards_(new QVBoxLayout) {
    heading_->setAccessibleName(tr("Problems"));
    more_->setAccessibleName(tr("Notes and waived findings"));
    more_->setCheckable(true);
    auto* top = new QHBoxLayout;
    top->addWidget(heading_, 1);
    top->addWidget(more_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(8);
    layout->addLayout(top);
    layout->addLayout(cards_);
    connect(more_, &QToolButton::toggled, this, &ProblemsPanel::refresh);
    connect(&document, &Document::analysisChanged, this, &ProblemsPanel::refresh);
    refresh();
}

void ProblemsPanel::answer(const QString& label, const Document::Editor& editor) {
    if (document_->isChecking()) {
        Q_EMIT document_->refused(tr("The design has changed, and is being checked again. Try once that is done."));
    } else {
        document_->edit(label, editor);
    }
}

void ProblemsPanel::refresh() {
    shown_ = document_->checked();
    const Analysis& analysis = shown_->analysis;
    clearLayout(*cards_);
    costLabels_.clear();
    const auto serious = std::ranges::count_if(analysis.problems, deservesAttention);
    const auto notes = std::ssize(analysis.problems) - serious;
    const bool isUnchecked = shown_->fabric->nodes.empty() && !document_->design().devices().empty();
    const QString allClear = isUnchecked ? tr("NOT CHECKED YET") : tr("NO DESIGN PROBLEMS");
    heading_->setText(serious == 0 ? allClear : tr("PROBLEMS %1").arg(serious));
    QStringList folded;
    if (notes > 0) {
        folded.append(countOf(notes, Noun::Note));
    }
    if (!analysis.waived.empty()) {
        folded.append(tr("%1 waived").arg(analysis.waived.size()));
    }
    more_->setText((more_->isChecked() ? tr("Hide %1") : tr("Show %1")).arg(folded.join(", ")));
    more_->setVisible(!folded.isEmpty());
    for (const auto* problems : {&analysis.problems, &analysis.waived}) {
        for (const Problem& problem : *problems) {
            if (more_->isChecked() || deservesAttention(problem)) {
                cards_->addWidget(makeCardFor(problem));
            }
        }
    }
    measure();
}

void ProblemsPanel::measure() {
    if (std::ranges::none_of(shown_->analysis.problems, mayHaveCost)) {
        costing_.cancel();
        return;
    }
    costing_.start(
        [checked = shown_](const Context& context) {
            return measureCosts(*checked->fabric, checked->analysis.problems, context);
        },
        [this](const std::vector<Problem>& costed) {
            for (std::size_t i = 0; i < costed.size(); ++i) {
                const auto label = costLabels_.find(&shown_->analysis.problems[i]);
                if (costed[i].bandwidthLost && label != costLabels_.end()) {
                    label->second->setText(toQt(describeCost(*costed[i].bandwidthLost)));
                    label->second->show();
                }
            }
        });
}

QWidget* ProblemsPanel::makeCardFor(const Problem& problem) {
    QFrame* card = makeCard();
    QLabel* dot = makeLabel(problem.waiver ? "○" : "●");
    dot->setAccessibleName(toQt(severities.of(problem.severity)));
    dot->setToolTip(dot->accessibleName() + ": " + toQt(problem.rule));
    setTone(*dot,
            problem.waiver || problem.severity == Severity::Note ? "muted" : severities.of(problem.severity).c_str());
    auto* reason = new QLineEdit;
    reason->setPlaceholderText(tr("Why is this acceptable? Then Enter"));
    reason->setAccessibleName(tr("Reason"));
    reason->setProperty("role", "inset");

    auto* links = new QHBoxLayout;
    links->setSpacing(4);
    // Each button keeps the analysis that its problem belongs to alive.
    const auto addLink = [&](const QString& text, const QString& name, auto act) {
        QToolButton* button = makeButton(asPlainLabel(text), "link");
        button->setAccessibleName(name + " " + toQt(problem.rule));
        connect(button, &QToolButton::clicked, this, [act, checked = shown_] { act(*checked->fabric); });
        links->addWidget(button);
    };
    const auto show = [this, &problem](const Fabric& fabric) {
        Selection selection;
        for (const NodeIndex node : problem.devices) {
            selection.devices.insert(fabric.nodes[node].id);
        }
        document_->showNetwork(problem.network);
        document_->select(selection);
        Q_EMIT problemShown(isOfThePlan(problem));
    };
    if (!problem.devices.empty()) {
        addLink(tr("Show"), tr("Show"), show);
    }
    for (const Fix& fix : problem.fixes) {
        addLink(fontMetrics().elidedText(toQt(fix.label), Qt::ElideRight, 150), tr("Fix"),
                [this, &fix](const Fabric&) { answer(toQt(fix.label), fix.apply); });
    }
    if (problem.waiver) {
        addLink(tr("Withdraw the waiver"), tr("Withdraw"), [this, &problem](const Fabric& fabric) {
            answer(tr("Withdraw waiver"), [&](Draft& draft) { withdrawWaiver(draft, fabric, problem); });
        });
    } else {
        addLink(tr("Waive"), tr("Waive"), [reason](const Fabric&) {
            reason->setVisible(reason->isHidden());
            reason->setFocus();
        });
    }
    links->addStretch();
    connect(reason, &QLineEdit::returnPressed, this, [this, reason, &problem, checked = shown_] {
        answer(tr("Waive"),
               [&](Draft& draft) { waive(draft, *checked->fabric, problem, reason->text().toStdString()); });
    });

    auto* layout = new QGridLayout(card);
    layout->setContentsMargins(12, 9, 8, 8);
    layout->setVerticalSpacing(2);
    layout->setColumnStretch(1, 1);
    layout->addWidget(dot, 0, 0, Qt::AlignTop);
    layout->addWidget(makeWrappingLabel(toQt(problem.title)), 0, 1);
    auto* consequence = new GlossaryLabel("caption");
    consequence->setWords(problem.waiver ? tr("Waived: %1").arg(toQt(*problem.waiver)) : toQt(problem.consequence));
    layout->addWidget(consequence, 1, 1);
    std::vector<NodeIndex> first(problem.devices.begin(),
                                 problem.devices.begin() + std::min<std::ptrdiff_t>(2, std::ssize(problem.devices)));
    std::vector<std::string> names = shown_->fabric->namesOf(first);
    names.resize(problem.devices.size());
    if (!names.empty()) {
        layout->addWidget(makeWrappingLabel(toQt(listed(names, names.size() == 3 ? 2 : 3)), "caption"), 2, 1);
    }
    QLabel* cost = costLabels_[&problem] = makeWrappingLabel({}, "caption");
    cost->setAccessibleName(tr("Cost") + " " + toQt(problem.rule));
    setTone(*cost, "warning");
    layout->addWidget(cost, 3, 1);
    cost->hide();
    layout->addLayout(links, 4, 1);
    layout->addWidget(reason, 5, 1);
    reason->hide();
    return card;
}

} // namespace railyard
