#include "ui/explore/candidate_card.h"

#include "core/explore/findings.h"
#include "ui/pictures/pictures.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QGridLayout>
#include <QScrollArea>

namespace railyard {
namespace {

constexpr QSize previewSize(264, 110);

} // namespace

CandidateCard::CandidateCard()
    : title_(makeWrappingLabel({}, "strong")), picture_(makeLabel({}, "caption")), facts_(new QGridLayout),
      verdict_(makeWrappingLabel({}, "caption")), open_(makeButton(tr("Open"), "field")),
      pick_(makeButton({}, "link")) {
    setProperty("role", "card");
    setFixedWidth(previewSize.width() + 36);
    title_->setAccessibleName(tr("Design in view"));
    verdict_->setAccessibleName(tr("Verdict"));
    open_->setAccessibleName(tr("Open as a design"));
    open_->setToolTip(tr("Open it as a design, as a click on its dot does"));
    pick_->setAccessibleName(tr("Pick to compare"));
    picture_->setFixedSize(previewSize);
    facts_->setVerticalSpacing(1);
    facts_->setColumnStretch(1, 1);
    auto* page = new QWidget;
    auto* column = new QVBoxLayout(page);
    column->setContentsMargins(0, 0, 0, 0);
    column->setSpacing(5);
    column->addWidget(title_);
    column->addLayout(facts_);
    column->addWidget(verdict_);
    column->addWidget(picture_);
    column->addStretch();
    QScrollArea* area = makeScrolling(page);
    area->setAccessibleName(tr("Figures of the design in view"));
    area->setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent }");
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(12, 8, 8, 8);
    layout->addWidget(area, 0, 0, 1, 2);
    layout->addWidget(open_, 1, 0, Qt::AlignLeft);
    layout->addWidget(pick_, 1, 1, Qt::AlignRight);
    showPicked({});
    connect(open_, &QToolButton::clicked, this, &CandidateCard::openRequested);
    connect(pick_, &QToolButton::clicked, this, &CandidateCard::pickRequested);
}

void CandidateCard::showPicked(const QString& title) {
    pick_->setText(title.isEmpty() ? tr("Pick to compare") : tr("Compare with the pick"));
    pick_->setToolTip(title.isEmpty() ? tr("Pick two, here or with Ctrl and a click")
                                      : tr("Compare it with %1").arg(title).toHtmlEscaped());
}

void CandidateCard::showFacts(const std::vector<std::pair<std::string, std::string>>& facts) {
    // A search reports five times a second, and new labels would flicker.
    if (std::exchange(shownFacts_, facts) == facts) {
        return;
    }
    clearLayout(*facts_);
    int row = 0;
    for (const auto& [title, text] : facts) {
        QLabel* value = makeWrappingLabel(text.empty() ? "…" : toQt(text));
        value->setAlignment(Qt::AlignRight);
        facts_->addWidget(makeLabel(toQt(title), "caption"), row, 0, Qt::AlignTop);
        facts_->addWidget(value, row++, 1);
    }
}

void CandidateCard::present(const std::shared_ptr<const Brief>& brief, const Exploration& found,
                            const Candidate& candidate, const std::shared_ptr<const Fabric>& own) {
    const bool hasLayout = candidate.leftOut == LeftOut::No && !candidate.remark.empty();
    title_->setText(toQt(candidate.title));
    verdict_->setText(toQt(verdictOn(found, candidate)) +
                      (hasLayout ? " " + tr("Its layout is %1.").arg(toQt(candidate.remark)) : ""));
    open_->setEnabled(!candidate.recipe.empty());
    std::vector<std::pair<std::string, std::string>> facts = factsOf(found, candidate);
    // The bisection and the worst failure are the last two facts.
    const auto complete = [this](std::vector<std::pair<std::string, std::string>> all) {
        all[all.size() - 2].second = examined_->bisection;
        all.back().second = examined_->worstFailure;
        showFacts(all);
    };
    if (examined_ && !candidate.recipe.empty() && examined_->recipe == candidate.recipe) {
        complete(facts);
        return;
    }
    showFacts(facts);
    examined_.reset();
    picture_->clear();
    previewing_.start(
        [brief, candidate, own, ratio = devicePixelRatioF()](const Context& context) {
            const std::shared_ptr<const Fabric> fabric =
                candidate.recipe.empty()
                    ? own
                    : std::make_shared<const Fabric>(compileFabric(brief->build(candidate.recipe, context), context));
            std::pair preview(candidate,
                              drawThumbnail(*fabric, previewSize * 3, context)
                                  .scaled(previewSize * ratio, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
            preview.second.setDevicePixelRatio(ratio);
            if (candidate.bisection.empty()) {
                examine(preview.first, *fabric, context);
            }
            return preview;
        },
        [this, facts, complete](const std::pair<Candidate, QImage>& preview) {
            examined_ = preview.first;
            picture_->setPixmap(QPixmap::fromImage(preview.second));
            complete(facts);
        });
}

} // namespace railyard
