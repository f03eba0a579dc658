#include "ui/canvas/server_view.h"

#include "core/model/device_edits.h"
#include "ui/canvas/traffic_painter.h"
#include "ui/diagram/legend.h"
#include "ui/diagram/server_painter.h"
#include "ui/panels/widgets.h"
#include "ui/theme/text.h"
#include "ui/theme/theme.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QPainter>
#include <QShowEvent>
#include <QToolButton>

namespace railyard {
namespace {

constexpr QMarginsF margins(20, 56, 20, 36);
/// In the diagram's units: how far a particle goes in a second, and how close they follow on a full lane.
constexpr double pace = 110;
constexpr double closest = 44;

void addParticles(std::vector<Particle>& particles, const Track& track, double load, double seconds, int rail,
                  bool inwards) {
    if (load <= 0 || track.length() <= 0) {
        return;
    }
    const int count = static_cast<int>(std::ceil(track.length() / closest * std::min(1.0, load)));
    for (int i = 0; i < count; ++i) {
        // Rails are out of step, or those that share a lane would hide each other.
        const double along = std::fmod(seconds * pace / track.length() + (i + 0.37 * (rail + 1)) / count, 1);
        particles.push_back(
            {track.at(inwards ? 1 - along : along) + QPointF(3, 3) * (inwards ? 1 : -1), StreamKind::Collective, rail});
    }
}

} // namespace

ServerView::ServerView(Document& document, const Playback& playback, const LoadMeter& loads,
                       const Preferences& preferences)
    : document_(&document), playback_(&playback), loads_(&loads), preferences_(&preferences),
      header_(new QWidget(this)), title_(makeLabel({}, "strong")), gpuDirect_(new QCheckBox(tr("GPUDirect RDMA"))) {
    setAccessibleName(tr("Inside of the server"));
    setAcceptDrops(true);
    setFocusPolicy(Qt::StrongFocus);
    auto* row = new QHBoxLayout(header_);
    row->setContentsMargins(12, 8, 0, 0);
    row->setSpacing(4);
    row->setSizeConstraint(QLayout::SetFixedSize);
    for (const int step : {-1, 1}) {
        QToolButton* button = makeButton(step < 0 ? "‹" : "›", "field");
        button->setAccessibleName(step < 0 ? tr("Previous server") : tr("Next server"));
        button->setToolTip(step < 0 ? tr("Previous server (Page Up)") : tr("Next server (Page Down)"));
        connect(button, &QToolButton::clicked, this, [this, step] { stepBy(step); });
        row->addWidget(button);
    }
    row->addSpacing(8);
    row->addWidget(title_);
    row->addSpacing(20);
    row->addWidget(gpuDirect_);
    gpuDirect_->setAccessibleName(gpuDirect_->text());
    gpuDirect_->setToolTip(tr("Without it, data goes round through host memory"));
    connect(gpuDirect_, &QCheckBox::clicked, this, [this](bool enabled) {
        document_->edit(tr("Change GPUDirect RDMA"), [&](Draft& draft) {
            for (const DeviceId id : servers()) {
                setGpuDirect(draft, id, enabled);
            }
        });
    });
    connect(&document, &Document::replaced, this, [this] { server_ = {}; });
    connect(&document, &Document::selectionChanged, this, &ServerView::follow);
    connect(&document, &Document::designChanged, this, &ServerView::follow);
    connect(&playback, &Playback::moved, this, qOverload<>(&QWidget::update));
    connect(&loads, &LoadMeter::changed, this, qOverload<>(&QWidget::update));
}

bool ServerView::isServer(DeviceId id) const {
    const Design& design = document_->design();
    return design.devices().find(id) != nullptr && design.partOf(id).kind == PartKind::Server;
}

std::vector<DeviceId> ServerView::servers() const {
    const std::set<DeviceId>& selected = document_->selection().devices;
    if (!selected.contains(server_)) {
        return {server_};
    }
    std::vector<DeviceId> ids;
    std::ranges::copy_if(selected, std::back_inserter(ids), [this](DeviceId id) { return isServer(id); });
    return ids;
}

void ServerView::follow() {
    if (!isVisible()) {
        return;
    }
    const Design& design = document_->design();
    const std::set<DeviceId>& selected = document_->selection().devices;
    if (const auto first = std::ranges::find_if(selected, [this](DeviceId id) { return isServer(id); });
        first != selected.end() && !selected.contains(server_)) {
        server_ = *first;
    }
    for (auto device = design.devices().begin(); device != design.devices().end() && !isServer(server_); ++device) {
        server_ = (*device).id;
    }
    server_ = isServer(server_) ? server_ : DeviceId();
    diagram_ = server_ ? drawServer(design, server_) : ServerDiagram();
    header_->setVisible(static_cast<bool>(server_));
    if (server_) {
        const Part& part = design.partOf(server_);
        const std::size_t others = servers().size() - 1;
        title_->setText(toQt(design.device(server_).name + " · " + part.name) +
                        (others > 0 ? tr(", and %1 more selected").arg(others) : QString()));
        gpuDirect_->setChecked(design.device(server_).gpuDirect);
        gpuDirect_->setVisible(part.server().gpus() > 0 && !part.server().nicsOnChip);
        slot_ = std::max(0, std::min<int>(slot_, std::ssize(part.server().slots) - 1));
    }
    fit();
}

void ServerView::stepBy(int servers) {
    const int ids = document_->design().devices().nextId().value;
    for (int step = 1; step <= ids && server_; ++step) {
        if (const DeviceId id{((server_.value + step * servers) % ids + ids) % ids}; isServer(id)) {
            document_->select({.devices = {id}});
            return;
        }
    }
}

void ServerView::showEvent(QShowEvent* /*event*/) {
    follow();
    if (server_ && !document_->selection().devices.contains(server_)) {
        document_->select({.devices = {server_}});
    }
}

void ServerView::resizeEvent(QResizeEvent* /*event*/) {
    fit();
}

void ServerView::fit() {
    const QRectF room = QRectF(rect()).marginsRemoved(margins);
    const QRectF& bounds = diagram_.bounds;
    view_ = {.viewport = rect()};
    if (!bounds.isEmpty() && !room.isEmpty()) {
        view_.scale = std::min({1.5, room.width() / bounds.width(), room.height() / bounds.height()});
        view_.offset = room.center() - bounds.center() * view_.scale;
    }
    update();
}

std::vector<Particle> ServerView::particles() const {
    const std::optional<InsideLoads> loads = loads_->inside(server_);
    std::vector<Particle> particles;
    if (!loads) {
        return particles;
    }
    const double seconds = playback_->progress() * playback_->replay()->playSeconds;
    // The run may be of the server as it was a moment ago.
    for (int slot = 0; slot < std::min(std::ssize(loads->links), std::ssize(diagram_.ways)); ++slot) {
        const bool passesHost = slot < std::ssize(loads->passesHost) && loads->passesHost[slot];
        const Track& track = passesHost ? diagram_.ways[slot].throughHost : diagram_.ways[slot].straight;
        for (const int way : {0, 1}) {
            addParticles(particles, track, loads->links[slot][way] / (passesHost ? 2 : 1), seconds,
                         diagram_.find(ServerPiece::Nic, slot)->rail, way == 1);
        }
    }
    for (int gpu = 0; gpu < std::min(std::ssize(loads->nvlink), std::ssize(diagram_.toNextGpu)); ++gpu) {
        addParticles(particles, diagram_.toNextGpu[gpu], loads->nvlink[gpu][0], seconds, -1, false);
    }
    return particles;
}

void ServerView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().canvas);
    painter.setPen(theme().muted);
    painter.setFont(interfaceFont(server_ ? 12 : 15));
    if (!server_) {
        painter.drawText(rect(), Qt::AlignCenter,
                         tr("There is no server to look into yet. Add one in the Fabric view."));
        return;
    }
    painter.drawText(rect().adjusted(0, 0, 0, -10), Qt::AlignHCenter | Qt::AlignBottom,
                     tr("Drop a NIC on a slot, or click any part to change it."));
    const std::optional<InsideLoads> loads = loads_->inside(server_);
    paintServer(painter, diagram_, loads, view_);
    if (loads) {
        paintLegend(painter, {}, ColourBy::Load, view_.viewport.topRight() + QPointF(-8, 8));
    }
    if (!preferences_->has(Preference::ReducedMotion)) {
        paintParticles(painter, particles(), view_);
    }
    if (const ServerPiece* current = diagram_.find(ServerPiece::Nic, slot_);
        current != nullptr && hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)) {
        paintFeedback(painter, {.targets = {current->rect}}, view_);
    }
    paintFeedback(painter, feedback_, view_);
}

} // namespace railyard
