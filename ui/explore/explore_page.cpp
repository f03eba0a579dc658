#include "ui/explore/explore_page.h"

#include "core/explore/findings.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

#include <QBoxLayout>
#include <QKeyEvent>

#include <mutex>

namespace railyard {

struct ExplorePage::Progress {
    std::mutex mutex;
    std::optional<Exploration> latest;
};

ExplorePage::ExplorePage(Document& document, std::function<Scenario()> workload)
    : document_(&document), workload_(std::move(workload)), form_(new OptionForm(tr("Limits and prices"))),
      summary_(makeWrappingLabel()), notes_(makeWrappingLabel({}, "caption")), chart_(new Chart),
      card_(new CandidateCard) {
    // The stages share one least size, which this page must not raise.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    makeForm();
    summary_->setAccessibleName(tr("Recommendation"));
    chart_->setFocusPolicy(Qt::StrongFocus);
    chart_->setObjectName("options");
    setFocusProxy(chart_);
    card_->hide();
    auto* row = new QHBoxLayout;
    row->addWidget(chart_, 1);
    row->addWidget(card_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 8, 16, 6);
    layout->setSpacing(6);
    layout->addWidget(form_);
    layout->addWidget(summary_);
    layout->addLayout(row, 1);
    layout->addWidget(notes_);
    polling_.setInterval(200);
    connect(&polling_, &QTimer::timeout, this, &ExplorePage::takeProgress);
    connect(form_, &OptionForm::changed, this, &ExplorePage::search);
    connect(&document, &Document::replaced, this, [this] { followsDesign_ = true; });
    connect(&document, &Document::fabricChanged, this, &ExplorePage::search);
    connect(chart_, &Chart::dotHovered, this, [this](int dot) {
        if (dot != dot_) {
            hovered_ = plottedOf(*found_).at(dot)->recipe;
            showDot(dot);
        }
    });
    connect(chart_, &Chart::dotClicked, this, [this](int dot, Qt::KeyboardModifiers keys) {
        showDot(dot);
        keys == Qt::NoModifier ? open() : pick();
    });
    connect(card_, &CandidateCard::openRequested, this, &ExplorePage::open);
    connect(card_, &CandidateCard::pickRequested, this, &ExplorePage::pick);
    connect(&searching_, &BackgroundTask::started, &polling_, qOverload<>(&QTimer::start));
    connect(&searching_, &BackgroundTask::interrupted, this, [this] {
        takeProgress();
        polling_.stop();
        notes_->setText(tr("The search was stopped, so a better design may not have been weighed."));
    });
    connect(&searching_, &BackgroundTask::failed, this, [this](const QString& message) {
        polling_.stop();
        present({});
        summary_->setText(asSentence(message));
    });
}

void ExplorePage::makeForm() {
    for (OptionSpec spec : briefOptions().specs()) {
        if (spec.id == "server") {
            for (const Part& part : document_->catalog()->parts) {
                if (part.kind == PartKind::Server && !part.plain && part.server().gpus() > 0 &&
                    part.server().scaleUp != ScaleUp::Torus) {
                    spec.choices.push_back({part.id, part.name});
                }
            }
        } else if (spec.id == "max-kw") {
            form_->startPopup();
        }
        if (auto* count = qobject_cast<QSpinBox*>(form_->add(spec)); spec.id == "gpus") {
            count->setSuffix(tr(" GPUs"));
        }
    }
    form_->finish();
}

void ExplorePage::followDesign() {
    const Fabric& fabric = *document_->fabric();
    if (std::exchange(followsDesign_, false) && fabric.gpuServers().size() > 1) {
        const FabricNode& first = fabric.nodes[fabric.gpuServers().front()];
        const QSignalBlocker quiet(form_);
        form_->set("gpus", std::to_string(first.gpus() * fabric.gpuServers().size()));
        if (document_->catalog()->findPart(first.part->id) != nullptr && !first.part->plain) {
            form_->set("server", first.part->id);
        }
    }
}

void ExplorePage::search() {
    if (!isVisible() || !document_->fabric()) {
        return;
    }
    followDesign();
    std::shared_ptr<const Brief> brief;
    try {
        brief = std::make_shared<const Brief>(form_->values(), workload_(), document_->catalog(),
                                              document_->design().settings);
    } catch (const Error& error) {
        searching_.cancel();
        polling_.stop();
        brief_.reset();
        present({});
        summary_->setText(asSentence(error.what()));
        return;
    }
    if (brief_ && own_ == document_->fabric() && brief_->options == brief->options &&
        brief_->scenario == brief->scenario && brief_->settings == brief->settings) {
        return;
    }
    brief_ = brief;
    own_ = document_->fabric();
    hovered_.reset();
    present({});
    searching_.start(
        [brief, own = own_, progress = progress_ = std::make_shared<Progress>()](const Context& context) {
            const auto handOver = [&](const Exploration& found) {
                const std::scoped_lock lock(progress->mutex);
                progress->latest = found;
            };
            return explore({*brief, own.get(), {}, handOver}, context);
        },
        [this](Exploration found) {
            polling_.stop();
            present(std::move(found));
        });
}

void ExplorePage::takeProgress() {
    std::unique_lock lock(progress_->mutex);
    if (std::optional<Exploration> found = std::exchange(progress_->latest, std::nullopt)) {
        lock.unlock();
        present(std::move(*found));
    }
}

void ExplorePage::present(Exploration found) {
    found_ = std::make_shared<const Exploration>(std::move(found));
    const bool isFinal = found_->sketched > 0 && found_->isComplete();
    summary_->setText(isFinal || found_->recommended() != nullptr ? toQt(summaryOf(*found_)) : tr("Searching…"));
    setTone(*summary_, isFinal ? "" : "muted");
    notes_->setText(isFinal ? (toQt(found_->notes) << toQt(assumptionsOf(*brief_))).join(' ') : QString());
    const std::vector<const Candidate*> plotted = plottedOf(*found_);
    chart_->present(plotted.empty() ? Plot() : plotOptions(*found_));
    const auto inView = std::ranges::find_if(plotted, [&](const Candidate* own) {
        return hovered_ ? own->recipe == *hovered_ : own == found_->recommended();
    });
    showDot(plotted.empty() ? -1 : static_cast<int>(inView == plotted.end() ? 0 : inView - plotted.begin()));
}

void ExplorePage::showDot(int dot) {
    dot_ = dot;
    chart_->ringDot(dot);
    card_->setVisible(dot >= 0);
    if (dot >= 0) {
        card_->present(brief_, *found_, *plottedOf(*found_).at(dot), own_);
    }
}

ExplorePage::ChosenDesign ExplorePage::choiceInView() const {
    const Candidate* candidate = plottedOf(*found_).at(dot_);
    ChosenDesign choice{toQt(candidate->title)};
    if (!candidate->recipe.empty()) {
        choice.source = [brief = brief_, found = found_, candidate](const Context& context) {
            return adopt(*brief, *found, *candidate, context);
        };
    }
    return choice;
}

void ExplorePage::open() {
    if (const ChosenDesign choice = choiceInView(); choice.source) {
        Q_EMIT chosen(choice);
    }
}

void ExplorePage::pick() {
    const ChosenDesign choice = choiceInView();
    const std::optional<ChosenDesign> first = std::exchange(picked_, std::nullopt);
    picked_ = first ? picked_ : choice;
    card_->showPicked(picked_ ? picked_->title : QString());
    if (first && first->title != choice.title) {
        Q_EMIT paired(*first, choice);
    }
}

void ExplorePage::showEvent(QShowEvent* /*event*/) {
    search();
}

void ExplorePage::hideEvent(QHideEvent* /*event*/) {
    if (searching_.isRunning()) {
        searching_.cancel();
        polling_.stop();
        own_.reset();
    }
}

void ExplorePage::keyPressEvent(QKeyEvent* event) {
    const int step = event->key() == Qt::Key_Right ? 1 : (event->key() == Qt::Key_Left ? -1 : 0);
    if (dot_ >= 0 && step != 0) {
        const std::vector<const Candidate*> plotted = plottedOf(*found_);
        showDot(static_cast<int>((dot_ + step + plotted.size()) % plotted.size()));
        hovered_ = plotted[dot_]->recipe;
    } else if (dot_ >= 0 && event->key() == Qt::Key_Return && chart_->hasFocus()) {
        open();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace railyard
