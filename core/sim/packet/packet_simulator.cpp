// The set-up of a packet simulation, its loop, and what it records.
#include "core/sim/packet/packet_simulator.h"

#include "core/base/random.h"

namespace railyard {
namespace {

double secondsOf(Picoseconds time) {
    return static_cast<double>(time) / picosecondsInASecond;
}

/// Keeps every other frame.
void thin(std::vector<PacketLog::Snapshot>& frames) {
    for (std::size_t kept = 1; 2 * kept < frames.size(); ++kept) {
        PacketLog::Snapshot& later = frames[2 * kept];
        for (std::size_t wire = 0; wire < later.ports.size(); ++wire) {
            later.ports[wire].queue = std::max(later.ports[wire].queue, frames[2 * kept - 1].ports[wire].queue);
        }
        frames[kept] = std::move(later);
    }
    frames.resize((frames.size() + 1) / 2);
}

} // namespace

PacketSimulator::PacketSimulator(const PacketNetwork& network, const PacketSettings& settings)
    : network_(&network), settings_(settings), fullBytes_(settings.payload + settings.headers),
      goesBackN_(settings.paths == PathChoice::HashOfFlow && settings.whenFull != WhenFull::Trim), routes_(network),
      draws_(scrambled(settings.seed)), lanes_(network.wires.size() * settings.lanes), buffers_(network.nodes.size()),
      peaks_(network.wires.size()) {
    settings_.seed = scrambled(draws_);
    for (int port = 0; port < std::ssize(lanes_); ++port) {
        Lane& lane = lanes_[port];
        lane.wire = port / settings.lanes;
        const PacketWire& wire = network.wires[lane.wire];
        lane.firstLane = lane.wire * settings.lanes;
        lane.to = wire.to;
        lane.delay = wire.delay + network.nodes[wire.to].delay;
        lane.byteTime = wire.bytesPerSecond > 0 ? picosecondsInASecond / wire.bytesPerSecond : 0;
        lane.isAtHost = !network.nodes[wire.from].forwards;
    }
    sizeBuffers();
}

void PacketSimulator::sizeBuffers() {
    constexpr double mostForHeadroom = 0.75;
    std::vector<double> headrooms(buffers_.size());
    std::vector<int> ports(buffers_.size());
    for (const PacketWire& wire : network_->wires) {
        headrooms[wire.to] += settings_.whenFull == WhenFull::Pause ? wire.headroom : 0;
        ++ports[wire.to];
    }
    for (Lane& lane : lanes_) {
        const PacketWire& wire = network_->wires[lane.wire];
        const double buffer = network_->nodes[lane.to].buffer;
        // A buffer that is too small gives each port less headroom than it needs.
        const double granted = std::min(1.0, mostForHeadroom * buffer / std::max(1.0, headrooms[lane.to]));
        buffers_[lane.to].pool = buffer - granted * headrooms[lane.to];
        lane.headroom = settings_.pauseAt > 0 ? INT32_MAX : static_cast<int>(granted * wire.headroom);
        if (settings_.whenFull == WhenFull::WithholdCredit && network_->nodes[lane.to].forwards) {
            lane.credit = std::max<std::int64_t>(
                fullBytes_,
                std::llround(settings_.credits > 0 ? settings_.credits : std::min(1e9, buffer / ports[lane.to])));
            lane.creditBatch = static_cast<int>(std::min(lane.credit / 32, lane.credit - fullBytes_));
        }
    }
}

void PacketSimulator::sizeQueues() {
    const bool trims = settings_.whenFull == WhenFull::Trim;
    for (Lane& lane : lanes_) {
        if (lane.isAtHost || lane.byteTime == 0) {
            continue;
        }
        const double product = std::max(scale_.roundTrip / lane.byteTime, 8.0 * fullBytes_);
        lane.limit = settings_.queue > 0 ? settings_.queue : (trims ? product : 0);
        if (settings_.markTo > 0) {
            lane.markFrom = settings_.markFrom;
            lane.markTo = settings_.markTo;
        } else if (trims || settings_.control == CongestionControl::Nscc) {
            lane.markFrom = 0.2 * (trims ? lane.limit : product);
            lane.markTo = 4 * lane.markFrom;
        }
    }
}

int PacketSimulator::connect(int first, int target, std::vector<int> path) {
    if (!path.empty()) {
        paths_.push_back(std::move(path));
    }
    routes_.prepare(target);
    routes_.prepare(first ^ 1);
    PacketConnection& own = connections_.emplace_back(
        PacketConnection{.first = first, .target = target, .entropy = static_cast<std::uint8_t>(draw() * 256)});
    for (const int wire : routes_.pathOf(first, target)) {
        const Lane& there = lanes_[wire * settings_.lanes];
        own.roundTrip += there.delay + lanes_[(wire ^ 1) * settings_.lanes].delay +
                         std::llround((fullBytes_ + controlBytes) * there.byteTime);
    }
    const auto roundTrip = static_cast<double>(own.roundTrip);
    const double byteTime = lanes_[first * settings_.lanes].byteTime;
    if (settings_.control == CongestionControl::Nscc) {
        own.nscc.start(roundTrip, fullBytes_ * byteTime);
    }
    if (roundTrip > scale_.roundTrip) {
        scale_ = {roundTrip, roundTrip / byteTime / 150e3};
    }
    return static_cast<int>(connections_.size()) - 1;
}

std::vector<int> PacketSimulator::pathOf(int connection, std::uint8_t entropy) {
    if (!paths_.empty()) {
        return paths_[connection];
    }
    // An ACK is hashed without moving any switch's turn.
    const Packet probe{
        .target = connections_[connection].target, .connection = connection, .entropy = entropy, .kind = Packet::Ack};
    std::vector<int> path = {connections_[connection].first};
    while (path.back() != probe.target) {
        path.push_back(wayOf(network_->wires[path.back()].to, probe, 0));
    }
    return path;
}

double PacketSimulator::draw() {
    return static_cast<double>(scrambled(draws_ += 0x9E3779B97F4A7C15ULL) >> 11U) * 0x1p-53;
}

void PacketSimulator::post(Packet::PacketKind kind, Picoseconds time, int port, int connection, int number) {
    Packet& event = calendar_.add(time, {});
    event.port = port;
    event.connection = connection;
    event.number = number;
    event.kind = kind;
}

void PacketSimulator::callAt(Picoseconds time, int token) {
    post(Packet::Timer, time, 0, 0, token);
}

[[gnu::flatten]] void PacketSimulator::handle(Packet& event) {
    now_ = event.time;
    // A timer has no port, and a job that stays on NVLink may have no wires at all.
    if (event.kind == Packet::Timer) {
        log_.seconds = std::max(log_.seconds, secondsOf(now_));
        return (*onDone_)(event.number);
    }
    Lane& lane = lanes_[event.port];
    if (event.kind < Packet::Wake) {
        lane.wire == event.target ? receive(event) : forward(event);
        return;
    }
    switch (event.kind) {
    case Packet::Wake:
        lane.isAwake = false;
        return serve(event.port);
    case Packet::Pause:
        // Pauses and resumptions alternate, so two that share a slot may come in either order.
        hold(lane, lane.isPaused = !lane.isPaused);
        return serve(event.port);
    case Packet::Credit:
        lane.credit += event.number;
        return serve(event.port);
    case Packet::Ready:
        connections_[event.connection].isWaiting = false;
        return offerTurn(event.connection);
    default:
        return timeOut(event);
    }
}

std::vector<PortTotals> PacketSimulator::takeTotals() {
    std::vector<PortTotals> totals(peaks_.size());
    for (Lane& lane : lanes_) {
        PortTotals& own = totals[lane.wire];
        own.bytes += lane.sent;
        own.pausedSeconds =
            std::max(own.pausedSeconds, secondsOf(lane.heldFor + (lane.heldSince < 0 ? 0 : now_ - lane.heldSince)));
        own.queue += static_cast<float>(std::exchange(lane.peak, lane.queued));
        own.marked += lane.marked;
        own.lost += lane.lost;
        peaks_[lane.wire] = std::max(peaks_[lane.wire], own.queue);
    }
    return totals;
}

void PacketSimulator::takeFrame(double seconds) {
    PacketLog::Snapshot& frame = log_.frames.emplace_back(PacketLog::Snapshot{seconds, takeTotals()});
    for (const int connection : watched_) {
        frame.delivered.push_back(static_cast<float>(connections_[connection].delivered));
    }
}

std::vector<int> PacketSimulator::findCycle() {
    // A lane waits for those in which its packets are stuck.
    std::map<int, int> waitsFor;
    for (int port = 0; port < std::ssize(lanes_); ++port) {
        for (int place = 0; place < lanes_[port].data.size() && !lanes_[port].isAtHost; ++place) {
            waitsFor.emplace(lanes_[port].data[place].port, port);
        }
    }
    std::vector<int> walk;
    for (int port = waitsFor.empty() ? -1 : waitsFor.begin()->first;; port = waitsFor.at(port)) {
        if (const auto seen = std::ranges::find(walk, port); seen != walk.end()) {
            walk.erase(walk.begin(), seen);
            break;
        }
        if (!waitsFor.contains(port)) {
            throw std::logic_error("the packets stopped, and no cycle of buffers explains it");
        }
        walk.push_back(port);
    }
    std::ranges::transform(walk, walk.begin(), [&](int port) { return lanes_[port].wire; });
    return walk;
}

void PacketSimulator::close() {
    calendar_.forEach([&](const Packet& event) { log_.counts.inFlight += event.kind == Packet::Data ? 1 : 0; });
    for (Lane& lane : lanes_) {
        for (int place = 0; place < lane.data.size(); ++place) {
            log_.counts.inFlight += lane.data[place].kind == Packet::Data ? 1 : 0;
        }
    }
    if (log_.ending == PacketLog::Finished &&
        std::ranges::any_of(connections_, [](const PacketConnection& own) { return own.acked < own.end; })) {
        log_.ending = PacketLog::Deadlocked;
        log_.cycle = findCycle();
    }
    // Timers and credits may outlast the traffic.
    log_.seconds = log_.ending == PacketLog::Finished ? log_.seconds : secondsOf(now_);
    if (settings_.records) {
        std::erase_if(log_.frames, [&](const PacketLog::Snapshot& frame) {
            return frame.seconds > 0 && frame.seconds >= log_.seconds;
        });
        takeFrame(log_.seconds);
    }
    log_.ports = takeTotals();
    for (std::size_t wire = 0; wire < peaks_.size(); ++wire) {
        log_.ports[wire].queue = peaks_[wire];
    }
}

PacketLog PacketSimulator::run(const std::function<void(int)>& onDone, double expectedPackets, const Context& context) {
    onDone_ = &onDone;
    sizeQueues();
    // When the frames run out, every other one goes, so their memory does not follow the length of the run.
    const std::size_t mostFrames = std::clamp<std::size_t>(1'000'000 / (peaks_.size() + 1), 8, 200) * 2 + 1;
    Picoseconds between = 250'000;
    Picoseconds nextFrame = settings_.records ? 0 : INT64_MAX;
    const auto take = [&](Packet& event) {
        for (; event.time >= nextFrame; nextFrame += between) {
            now_ = std::max(now_, nextFrame);
            takeFrame(secondsOf(nextFrame));
            if (log_.frames.size() == mostFrames) {
                thin(log_.frames);
                between *= 2;
            }
        }
        handle(event);
    };
    const auto foresee = [this](const Packet& near, const Packet& far) {
        if (connections_.empty()) {
            return;
        }
        __builtin_prefetch(&lanes_[far.port]);
        __builtin_prefetch(&lanes_[far.port].data);
        if (Lane& lane = lanes_[near.port]; near.kind == Packet::Wake && !lane.data.empty()) {
            __builtin_prefetch(&lane.data[0]);
        } else if (lane.wire == near.target) {
            __builtin_prefetch(&connections_[near.connection]);
        }
    };
    for (int slots = 1; log_.ending == PacketLog::Finished && calendar_.takeSlot(take, foresee);
         slots = (slots + 1) % 1024) {
        if (slots == 0) {
            context.report(std::min(1.0, static_cast<double>(log_.counts.delivered) / expectedPackets));
            log_.ending = context.isStopped()
                              ? PacketLog::Stopped
                              : (log_.counts.sent > settings_.mostPackets ? PacketLog::GaveUp : log_.ending);
        }
    }
    close();
    return std::move(log_);
}

} // namespace railyard
