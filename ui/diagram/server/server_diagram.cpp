#include "ui/diagram/server/server_diagram.h"

#include "core/catalog/calibration.h"
#include "core/model/ports.h"
#include "ui/diagram/diagram.h"
#include "ui/theme/text.h"

#include <QRegularExpression>

#include <numbers>

namespace railyard {
namespace {

constexpr double nicTop = 92;
constexpr double pcieTop = 216;
constexpr double gpuTop = 360;
constexpr double scaleUpTop = 470;
constexpr double boxHeight = 58;
constexpr double pitch = 104;
constexpr double gap = 12;
/// Past this many, NICs are drawn narrow.
constexpr std::size_t mostWideSlots = 16;

/// A PCIe switch, a CPU or a GPU without a switch, with what stands above and below it.
struct Column {
    ServerPiece::PieceKind kind = ServerPiece::PcieSwitch;
    int index = 0;
    std::vector<int> slots;
    std::vector<int> gpus;
};

int cpuOfGpu(const ServerSpec& spec, int gpu) {
    return spec.nicsOnChip || spec.gpuPcieSwitches[gpu] < 0 ? gpu * spec.cpus / spec.gpus()
                                                            : spec.cpuOf(spec.gpuPcieSwitches[gpu]);
}

/// For each CPU its columns, with its own in the middle.
std::vector<std::vector<Column>> columnsOf(const ServerSpec& spec) {
    std::vector<std::vector<Column>> byCpu(spec.cpus);
    const auto columnFor = [&](int cpu, ServerPiece::PieceKind kind, int index) -> Column& {
        std::vector<Column>& own = byCpu[cpu];
        const auto found = std::ranges::find_if(
            own, [&](const Column& column) { return column.kind == kind && column.index == index; });
        return found != own.end() ? *found : own.emplace_back(Column{kind, index});
    };
    for (int gpu = 0; gpu < spec.gpus(); ++gpu) {
        const int above = spec.nicsOnChip ? -1 : spec.gpuPcieSwitches[gpu];
        columnFor(cpuOfGpu(spec, gpu), above < 0 ? ServerPiece::Gpu : ServerPiece::PcieSwitch, above < 0 ? gpu : above)
            .gpus.push_back(gpu);
    }
    std::vector<std::vector<int>> slotsOfCpus(spec.cpus);
    for (int slot = 0; slot < std::ssize(spec.slots); ++slot) {
        const int gpu = slot < spec.gpuSlots() && spec.gpus() > 0 ? spec.gpuNear(slot) : -1;
        if (gpu >= 0 && spec.nicsOnChip) {
            columnFor(cpuOfGpu(spec, gpu), ServerPiece::Gpu, gpu).slots.push_back(slot);
        } else if (const int below = spec.slots[slot].pcieSwitch; below >= 0) {
            columnFor(spec.cpuOf(below), ServerPiece::PcieSwitch, below).slots.push_back(slot);
        } else {
            slotsOfCpus[gpu >= 0 ? cpuOfGpu(spec, gpu) : slot % spec.cpus].push_back(slot);
        }
    }
    for (int cpu = 0; cpu < spec.cpus; ++cpu) {
        byCpu[cpu].insert(byCpu[cpu].begin() + (std::ssize(byCpu[cpu]) + 1) / 2,
                          {ServerPiece::Cpu, cpu, slotsOfCpus[cpu]});
    }
    return byCpu;
}

QPolygonF backwards(QPolygonF points) {
    std::ranges::reverse(points);
    return points;
}

class Draughtsman {
public:
    Draughtsman(const Design& design, DeviceId server)
        : design_(design), server_(server), spec_(design.partOf(server).server()),
          fittings_(fittingsOf(design, server)), links_(linksBySlot(design, server)),
          slotPitch_(spec_.slots.size() <= mostWideSlots ? 88 : 36) {}

    ServerDiagram draw() {
        for (const std::vector<Column>& columns : columnsOf(spec_)) {
            for (const Column& column : columns) {
                addColumn(column);
            }
            addUplinks(columns);
            left_ += 2 * gap;
        }
        addScaleUp();
        addWays();
        const double bottom = spec_.gpus() > 1 ? rectOf(ServerPiece::ScaleUp, 0).bottom() : gpuTop + boxHeight;
        drawn_.chassis = QRectF(QPointF(-gap, nicTop - 16), QPointF(left_ - gap, bottom + 20));
        drawn_.bounds = drawn_.chassis;
        drawn_.bounds.setTop(0);
        return std::move(drawn_);
    }

private:
    QRectF rectOf(ServerPiece::PieceKind kind, int index) const { return drawn_.find(kind, index)->rect; }

    QPolygonF laneOf(ServerLane::LaneKind kind, int index) const {
        const auto found = std::ranges::find_if(
            drawn_.lanes, [&](const ServerLane& lane) { return lane.kind == kind && lane.index == index; });
        return found == drawn_.lanes.end() ? QPolygonF() : found->points;
    }

    /// One of `count` boxes side by side, about `middle`.
    static QRectF boxAt(double middle, double each, std::size_t place, std::size_t count, double top) {
        const double space = std::min(gap, each / 8);
        return {middle + each * (static_cast<double>(place) - static_cast<double>(count) / 2) + space / 2, top,
                each - space, boxHeight};
    }

    void addSlot(int slot, const QRectF& rect, const QRectF& below) {
        const Fitting& fitting = fittings_[slot];
        const NetworkRole network = spec_.slots[slot].network;
        ServerPiece nic{.kind = ServerPiece::Nic,
                        .index = slot,
                        .rect = rect,
                        .titles = {toQt(fitting.port), QString::number(slot)},
                        .details = {Words::tr("empty")},
                        .rail = network == NetworkRole::Gpu && spec_.gpuSlots() > 1 ? slot : -1,
                        .isEmpty = fitting.nic.empty()};
        if (!nic.isEmpty) {
            const Part& part = design_.parts().at(fitting.nic);
            const QString speed = toQt(formatSpeed(part.nic().speed));
            nic.details = {toQt(part.name), toQt(part.name).section(',', 0, 0), speed};
            nic.titles.prepend(toQt(fitting.port) + " · " + speed);
        }
        if (spec_.slots.size() > mostWideSlots && network == NetworkRole::Gpu) {
            nic.titles = {QString::number(slot)};
        }
        const double x = rect.center().x();
        if (network != NetworkRole::Management) {
            const QPointF foot(std::clamp(x, below.left() + gap, below.right() - gap), below.top());
            drawn_.lanes.push_back({ServerLane::Slot, slot, curveBetween(foot, {x, rect.bottom()}), nic.rail});
        }
        if (links_[slot]) {
            const Endpoint& far = design_.link(links_[slot]).endOpposite(server_);
            const QString name = toQt(design_.device(far.device).name);
            const QRectF place(rect.left(), 0, rect.width(), 36);
            drawn_.pieces.push_back({ServerPiece::FarEnd,
                                     slot,
                                     place,
                                     {name, name.mid(name.lastIndexOf(QRegularExpression("\\D")) + 1)},
                                     {toQt(far.port)},
                                     nic.rail});
            drawn_.lanes.push_back(
                {ServerLane::Cable, slot, QPolygonF(QList<QPointF>{{x, rect.top()}, {x, place.bottom()}}), nic.rail});
        }
        drawn_.pieces.push_back(std::move(nic));
    }

    void addColumn(const Column& column) {
        const double width = std::max({pitch, slotPitch_ * static_cast<double>(column.slots.size()),
                                       pitch * static_cast<double>(column.gpus.size())});
        const double middle = left_ + width / 2;
        left_ += width;
        QRectF hub(middle - width / 2 + gap / 2, pcieTop, width - gap, boxHeight);
        if (column.kind == ServerPiece::Cpu) {
            const QRectF memory = boxAt(middle, pitch, 0, 1, gpuTop);
            drawn_.pieces.push_back({ServerPiece::Cpu, column.index, hub, {Words::tr("CPU %1").arg(column.index)}});
            drawn_.pieces.push_back({ServerPiece::Memory,
                                     column.index,
                                     memory,
                                     {Words::tr("Host memory"), Words::tr("Memory"), Words::tr("RAM")},
                                     {toQt(formatByteRate(builtInCalibration().hostMemoryOf(spec_) / spec_.cpus))}});
            drawn_.lanes.push_back({ServerLane::Memory, column.index,
                                    QPolygonF(QList<QPointF>{{middle, gpuTop}, {middle, hub.bottom()}})});
        } else if (column.kind == ServerPiece::PcieSwitch) {
            drawn_.pieces.push_back(
                {ServerPiece::PcieSwitch,
                 column.index,
                 hub,
                 {Words::tr("PCIe switch %1").arg(column.index), Words::tr("PCIe %1").arg(column.index)},
                 {toQt(formatByteRate(spec_.pcie))}});
        }
        for (std::size_t place = 0; place < column.gpus.size(); ++place) {
            const int gpu = column.gpus[place];
            const QRectF rect = boxAt(middle, pitch, place, column.gpus.size(), gpuTop);
            const QString name = toQt(spec_.gpu.name);
            drawn_.pieces.push_back({ServerPiece::Gpu,
                                     gpu,
                                     rect,
                                     {Words::tr("GPU %1").arg(gpu), QString::number(gpu)},
                                     {name, name.section(' ', 0, 0)}});
            if (column.kind == ServerPiece::Gpu) {
                hub = rect;
            } else {
                drawn_.lanes.push_back(
                    {ServerLane::Gpu, gpu,
                     QPolygonF(QList<QPointF>{{rect.center().x(), gpuTop}, {rect.center().x(), hub.bottom()}})});
            }
        }
        for (std::size_t place = 0; place < column.slots.size(); ++place) {
            addSlot(column.slots[place], boxAt(middle, slotPitch_, place, column.slots.size(), nicTop), hub);
        }
    }

    /// A neighbour of the CPU is joined straight across. The others go underneath, the farthest lowest.
    void addUplinks(const std::vector<Column>& columns) {
        const auto own = std::ranges::find(columns, ServerPiece::Cpu, &Column::kind);
        const QRectF cpu = rectOf(ServerPiece::Cpu, own->index);
        const double step = std::min(12.0, 64.0 / static_cast<double>(columns.size()));
        for (auto column = columns.begin(); column != columns.end(); ++column) {
            if (column == own) {
                continue;
            }
            const QRectF from = rectOf(column->kind, column->index);
            const double towards = column < own ? 1 : -1;
            const auto distance = static_cast<double>(std::abs(column - own));
            const bool isGpu = column->kind == ServerPiece::Gpu;
            const double start = from.center().x() + towards * (from.width() / 2 - (isGpu ? 6 : gap));
            const double end = cpu.center().x() - towards * (44 - step * distance);
            const double y = cpu.bottom() + 6 + step * distance;
            QPolygonF points({{start, isGpu ? from.top() : from.bottom()}, {start, y}, {end, y}, {end, cpu.bottom()}});
            if (!isGpu && distance == 1) {
                points = QPolygonF(QList<QPointF>{{start + towards * gap, cpu.center().y()},
                                                  {cpu.center().x() - towards * cpu.width() / 2, cpu.center().y()}});
            }
            drawn_.lanes.push_back({isGpu ? ServerLane::Direct : ServerLane::Uplink, column->index, points});
        }
    }

    QPointF footOf(int gpu) const { return {rectOf(ServerPiece::Gpu, gpu).center().x(), gpuTop + boxHeight}; }

    QPolygonF arcBetween(int from, int to) const {
        constexpr int points = 24;
        const double depth = 14 + 76 * std::abs(footOf(to).x() - footOf(from).x()) / left_;
        QPolygonF arc;
        for (int i = 0; i <= points; ++i) {
            const double angle = std::numbers::pi * i / points;
            arc.append(footOf(from) + (footOf(to) - footOf(from)) * (1 - std::cos(angle)) / 2 +
                       QPointF(0, depth * std::sin(angle)));
        }
        return arc;
    }

    void addScaleUp() {
        constexpr int mostMeshed = 16;
        if (spec_.gpus() < 2) {
            return;
        }
        const bool drawsMesh = spec_.scaleUp == ScaleUp::Mesh && spec_.gpus() <= mostMeshed;
        QRectF bar;
        for (int gpu = 0; gpu < spec_.gpus(); ++gpu) {
            bar |= rectOf(ServerPiece::Gpu, gpu);
            const int next = (gpu + 1) % spec_.gpus();
            const QPolygonF down(QList<QPointF>{footOf(gpu), {footOf(gpu).x(), scaleUpTop}});
            Track& track = drawn_.toNextGpu.emplace_back();
            track.append(drawsMesh ? arcBetween(gpu, next)
                                   : down + QPolygonF(QList<QPointF>{{footOf(next).x(), scaleUpTop}, footOf(next)}));
            for (int other = gpu + 1; other < spec_.gpus() && drawsMesh; ++other) {
                drawn_.lanes.push_back({ServerLane::ScaleUp, gpu, arcBetween(gpu, other)});
            }
            if (!drawsMesh) {
                drawn_.lanes.push_back({ServerLane::ScaleUp, gpu, down});
            }
        }
        const QString name = toQt(spec_.scaleUpName);
        QString rate = Words::tr("%1 per GPU, one way").arg(toQt(formatByteRate(spec_.nvlink)));
        if (spec_.scaleUp != ScaleUp::Switched) {
            rate += Words::tr(" · a %1 with no switch, %2 to each neighbour")
                        .arg(toQt(scaleUps.of(spec_.scaleUp)), toQt(formatByteRate(spec_.betweenTwoGpus())));
        } else if (design_.device(server_).domain != 0) {
            rate += Words::tr(" · shared with the other servers of its domain");
        }
        drawn_.pieces.push_back({.kind = ServerPiece::ScaleUp,
                                 .rect = {bar.left(), scaleUpTop + (drawsMesh ? 44 : 0), bar.width(), boxHeight},
                                 .titles = {name},
                                 .details = {rate, toQt(formatByteRate(spec_.nvlink))},
                                 .isEmpty = spec_.scaleUp != ScaleUp::Switched});
    }

    /// From a GPU to its CPU.
    void appendWayUp(Track& track, int gpu) const {
        for (const QPolygonF& piece : {laneOf(ServerLane::Gpu, gpu), laneOf(ServerLane::Direct, gpu),
                                       laneOf(ServerLane::Uplink, spec_.gpuPcieSwitches[gpu])}) {
            track.append(piece);
        }
    }

    void addWays() {
        for (int slot = 0; slot < std::ssize(spec_.slots); ++slot) {
            ServerDiagram::Ways& ways = drawn_.ways.emplace_back();
            const int own = spec_.slots[slot].pcieSwitch;
            const bool hasGpu = slot < spec_.gpuSlots() && spec_.gpus() > 0;
            if (!hasGpu) {
                const int cpu = own >= 0 ? spec_.cpuOf(own) : slot % spec_.cpus;
                // A file goes to all GPUs alike, and is shown going to the first of its CPU.
                for (int gpu = 0; gpu < spec_.gpus() && ways.straight.length() == 0; ++gpu) {
                    if (cpuOfGpu(spec_, gpu) == cpu) {
                        appendWayUp(ways.straight, gpu);
                    }
                }
                ways.throughHost.append(laneOf(ServerLane::Memory, cpu));
                ways.straight.append(backwards(laneOf(ServerLane::Uplink, own)));
                ways.throughHost.append(backwards(laneOf(ServerLane::Uplink, own)));
            } else if (!spec_.nicsOnChip) {
                const int gpu = spec_.gpuNear(slot);
                const QPolygonF fromMemory = laneOf(ServerLane::Memory, cpuOfGpu(spec_, gpu));
                ways.straight.append(laneOf(ServerLane::Gpu, gpu));
                appendWayUp(ways.throughHost, gpu);
                for (const QPolygonF& piece :
                     {backwards(fromMemory), fromMemory, backwards(laneOf(ServerLane::Uplink, own))}) {
                    ways.throughHost.append(piece);
                }
            }
            for (Track* track : {&ways.straight, &ways.throughHost}) {
                track->append(laneOf(ServerLane::Slot, slot));
                track->append(laneOf(ServerLane::Cable, slot));
            }
        }
    }

    const Design& design_;
    DeviceId server_;
    const ServerSpec& spec_;
    std::vector<Fitting> fittings_;
    std::vector<LinkId> links_;
    double slotPitch_;
    double left_ = 0;
    ServerDiagram drawn_;
};

} // namespace

const ServerPiece* ServerDiagram::find(ServerPiece::PieceKind kind, int index) const {
    const auto found = std::ranges::find_if(
        pieces, [&](const ServerPiece& piece) { return piece.kind == kind && piece.index == index; });
    return found == pieces.end() ? nullptr : &*found;
}

const ServerPiece* ServerDiagram::pieceAt(QPointF point) const {
    const auto found = std::ranges::find_if(
        pieces, [&](const ServerPiece& piece) { return piece.rect.adjusted(-2, -2, 2, 2).contains(point); });
    return found == pieces.end() ? nullptr : &*found;
}

ServerDiagram drawServer(const Design& design, DeviceId server) {
    return Draughtsman(design, server).draw();
}

} // namespace railyard
