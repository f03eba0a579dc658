#include "core/workloads/collectives/chunk_walk.h"

#include "core/base/text.h"
#include "core/workloads/collectives/shown_channel.h"

#include <fmt/ranges.h>

#include <bit>

namespace railyard {
namespace {

class ChunkWalker {
public:
    ChunkWalker(const Fabric& fabric, const CollectiveOptions& options)
        : fabric_(fabric), shown_(fabric, options, mostGpusShown), channel_(shown_.channel), noun_(shown_.noun) {
        nameHolders(shown_.holders);
        addNote(options.algorithm == Algorithm::Auto);
    }

    ChunkWalk run() {
        start();
        addInside(shown_.startsInside(), true);
        for (const Step& step : channel_.steps) {
            for (int repeat = 0; repeat < step.repeats; ++repeat) {
                take(step, repeat);
            }
        }
        addInside(shown_.endsInside(), false);
        return std::move(walk_);
    }

private:
    void addNote(bool wasChosen) {
        std::vector<std::string> lines;
        if (wasChosen && !walk_.transposes) {
            lines.push_back(fmt::format("The algorithm that NCCL would choose is {}.", titleOf(shown_.algorithm)));
        }
        if (walk_.gpus * shown_.gpusEach < shown_.ranks) {
            lines.push_back(fmt::format("The first {} stand for all {}.", counted(walk_.gpus, noun_),
                                        counted(shown_.ranks, "GPU")));
        }
        if (shown_.gpusEach > 1 && shown_.algorithm == Algorithm::Ring) {
            lines.push_back(fmt::format("The hops over NVLink within a {} are left out.", noun_));
        }
        if (shown_.channels > 1) {
            lines.push_back(fmt::format("This is one of {} that run at once, each with its share of the buffer.",
                                        counted(shown_.channels, "channel")));
        }
        if (walk_.transposes) {
            lines.emplace_back("NCCL starts all of these sends at once.");
        } else {
            lines.emplace_back("The fabric traces the marked row.");
        }
        walk_.note = fmt::format("{}", fmt::join(lines, " "));
    }

    void addInside(bool isWanted, bool isFirst) {
        if (isWanted) {
            walk_.inside = shown_.joinInside();
            walk_.frames.push_back(
                {shown_.phaseOf(isFirst), shown_.describeInside(isFirst), {}, isFirst, walk_.frames.back().cells});
        }
    }

    void nameHolders(const Communicator& communicator) {
        walk_.gpus = communicator.ranks();
        walk_.gpusEach = shown_.gpusEach;
        walk_.sums = shown_.sums();
        walk_.transposes = shown_.algorithm == Algorithm::Direct;
        walk_.followed = shown_.followedChunk();
        for (int rank = 0; rank < communicator.ranks(); ++rank) {
            const std::string& server = fabric_.nameOf(communicator.members[rank].server);
            walk_.holders.push_back(shown_.gpusEach > 1
                                        ? ChunkWalk::Holder{server, counted(shown_.gpusEach, "GPU")}
                                        : ChunkWalk::Holder{fmt::format("GPU {}", rank), "in " + server});
        }
        for (const Hub& hub : channel_.hubs) {
            walk_.holders.push_back({hub.kind == Hub::Nic ? "NIC" : "NVSwitch"});
        }
        for (const Hub& hub : channel_.hubs) {
            if (hub.parent >= 0) {
                walk_.holders[hub.parent].name = fabric_.nameOf(fabric_.to(hub.up));
            }
        }

        for (const Step& step : channel_.steps) {
            for (const Send& send : step.reduces ? std::span(step.sends) : std::span<const Send>()) {
                if (int& level = walk_.holders[send.to].level; send.to >= walk_.gpus) {
                    const bool isNic = channel_.hubs[send.to - walk_.gpus].kind == Hub::Nic;
                    level = std::max(level, isNic && channel_.hubs.front().kind == Hub::NvSwitch
                                                ? 2
                                                : walk_.holders[send.from].level + 1);
                }
            }
        }
    }

    void start() {
        ChunkWalk::ChunkFrame frame{
            "Before the " + collectives.of(shown_.collective),
            {},
            {},
            false,
            std::vector(walk_.holders.size(), std::vector<ChunkWalk::Contributors>(channel_.chunks))};
        for (int rank = 0; rank < walk_.gpus; ++rank) {
            for (int chunk = 0; chunk < channel_.chunks; ++chunk) {
                const bool has = walk_.sums || walk_.transposes ||
                                 rank == (shown_.collective == Collective::Broadcast ? 0 : channel_.owners[chunk]);
                frame.cells[rank][chunk] = has ? 1U << rank : 0;
            }
        }
        static const std::map<Collective, const char*> aims = {
            {Collective::AllReduce, "Each {0} has numbers of its own, in its own colour. Every {0} must end with their "
                                    "sum: every cell, in all the colours."},
            {Collective::ReduceScatter,
             "Each {0} has numbers of its own, in its own colour. Each must end with the sum of one chunk."},
            {Collective::AllGather, "Each {0} has one chunk. Every {0} must end with all of them."},
            {Collective::AllToAll,
             "Each {0} has a different part for every other. Each must end with one part in every colour."},
            {Collective::Broadcast, "{1} has the data. Every {0} must end with a copy."}};
        frame.sentence = fmt::format(fmt::runtime(aims.at(shown_.collective)), noun_, walk_.holders.front().name);
        walk_.frames.push_back(std::move(frame));
    }

    void take(const Step& step, int repeat) {
        const auto& before = walk_.frames.back().cells;
        ChunkWalk::ChunkFrame frame{.sends = step.sends, .reduces = step.reduces, .cells = before};
        for (Send& send : frame.sends) {
            send.firstChunk = send.firstChunkAt(repeat);
            for (int chunk = send.firstChunk; chunk < send.firstChunk + send.chunks; ++chunk) {
                ChunkWalk::Contributors& cell = frame.cells[send.to][walk_.transposes ? send.from : chunk];
                cell = (step.reduces ? cell : 0) | before[send.from][chunk];
            }
        }
        frame.title = shown_.phaseOf(step.reduces);
        frame.sentence = describe(frame) + (walk_.transposes ? "" : " " + describeResult(frame));
        walk_.frames.push_back(std::move(frame));
    }

    std::string describe(const ChunkWalk::ChunkFrame& frame) const {
        const Send& first = frame.sends.front();
        const std::string chunks = counted(first.chunks, "chunk");
        const char* use = frame.reduces ? "adds it to its own" : "keeps a copy";
        const std::string& from = walk_.holders[first.from].name;
        const std::string& to = walk_.holders[first.to].name;
        if (walk_.transposes) {
            return fmt::format("Each {} swaps a part with a partner, as {} does with {}. Nothing is added or passed "
                               "on, so every part crosses the whole way by itself.",
                               noun_, from, to);
        }
        if (first.from >= walk_.gpus || first.to >= walk_.gpus) {
            return describeHubs(frame);
        }
        if (shown_.algorithm == Algorithm::HalvingDoubling &&
            std::ranges::count(frame.sends, first.from, &Send::to) > 0) {
            return fmt::format("Each {} trades {} with a partner, as {} does with {}, and {}.", noun_, chunks, from, to,
                               frame.reduces ? "adds what it gets to its own" : "keeps what it gets");
        }

        if ((shown_.algorithm == Algorithm::Ring || shown_.algorithm == Algorithm::Torus) && frame.sends.size() > 1) {
            return fmt::format("Every {} sends {} to the next in the ring, which {}.", noun_, chunks, use);
        }
        if (frame.sends.size() == 1) {
            return fmt::format("{} sends its data to {}, which {}.", from, to, use);
        }
        return frame.reduces
                   ? fmt::format(
                         "Partial sums go one level up, as from {} to {}, and each parent adds them to its own.", from,
                         to)
                   : fmt::format("The result goes one level down, as from {} to {}.", from, to);
    }

    std::string describeHubs(const ChunkWalk::ChunkFrame& frame) const {
        const Send& first = frame.sends.front();
        const auto isA = [&](int holder, Hub::HubKind kind) {
            return holder >= walk_.gpus && channel_.hubs[holder - walk_.gpus].kind == kind;
        };
        if (isA(first.to, Hub::NvSwitch)) {
            return frame.reduces ? "Each GPU sends its data to its NVSwitch, which adds it all up."
                                 : "The result goes back to each NVSwitch.";
        }
        if (isA(first.from, Hub::NvSwitch)) {
            return frame.reduces ? "The NVSwitch hands its sum to one GPU."
                                 : "Each NVSwitch copies what it holds to the GPUs that need it.";
        }
        if (first.from < walk_.gpus || first.to < walk_.gpus) {
            return frame.reduces ? "Each GPU hands its data to its NIC, once."
                                 : "Each NIC writes the result into its GPU.";
        }
        return frame.reduces ? fmt::format("A switch such as {} adds up what arrives on its ports. No GPU takes part.",
                                           walk_.holders[first.to].name)
                             : fmt::format("A switch such as {} copies the result down every port.",
                                           walk_.holders[first.from].name);
    }

    std::string describeResult(const ChunkWalk::ChunkFrame& frame) const {
        int whole = 0;
        int fullest = 0;
        for (int holder = 0; holder < std::ssize(frame.cells); ++holder) {
            for (const ChunkWalk::Contributors cell : frame.cells[holder]) {
                whole += holder < walk_.gpus && walk_.isWhole(cell) ? 1 : 0;
                fullest = std::max(fullest, std::popcount(cell));
            }
        }
        const int all = walk_.gpus * channel_.chunks;
        if (whole == all) {
            return fmt::format("Every {} now has the whole result.", noun_);
        }
        return whole == 0 ? fmt::format("The fullest sum now has {} of the {} colours.", fullest, walk_.gpus)
                          : fmt::format("The {}s have {} of {} cells finished.", noun_, whole, all);
    }

    const Fabric& fabric_;
    ShownChannel shown_;
    const Channel& channel_;
    const std::string& noun_;
    ChunkWalk walk_;
};

} // namespace

ChunkWalk walkChunks(const Fabric& fabric, const CollectiveOptions& options) {
    return ChunkWalker(fabric, options).run();
}

} // namespace railyard
