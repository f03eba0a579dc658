#include "core/workloads/inference/inference.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/workloads/inference/deployment.h"
#include "core/workloads/inference/front_end.h"
#include "core/workloads/inference/replica.h"

namespace railyard {
namespace {

/// Fine enough for a timeline of 2,000 buckets, and coarse enough that a trace does not keep every token.
double traceResolution(const InferenceOptions& options) {
    if (!options.run.record) {
        return -1;
    }
    return std::max(0.002, options.concurrency ? 0 : options.requests.back().arrival.seconds() / 4000);
}

class Service {
public:
    Service(const Fabric& fabric, const InferenceOptions& options)
        : options_(options), placed_(placeReplicas(fabric, options)), constants_(placed_.front().engine.constants),
          simulator_(traceResolution(options)),
          // Its own stream of numbers, apart from that of the arrivals.
          gateway_(options.policy, static_cast<int>(placed_.size()), constants_.metricsInterval, ~options.run.seed),
          busy_(placed_.size()), progress_(options.requests.size()) {
        std::vector<NodeIndex> servers;
        for (const PlacedReplica& replica : placed_) {
            replicas_.emplace_back(replica.engine);
            run_.replicas.push_back({replica.server, replica.firstGpu});
            if (replica.firstGpu == 0) {
                servers.push_back(replica.server);
            }
        }
        for (const double capacity : arcCapacities(fabric, options.run)) {
            simulator_.addResource(capacity);
        }
        frontEnd_ = connectFrontEnd(simulator_, fabric, servers, options.run);
    }

    InferenceRun run(const std::stop_token& stop) {
        if (options_.concurrency) {
            for (int user = 0; user < std::min<double>(*options_.concurrency, progress_.size()); ++user) {
                sendNext();
            }
        } else {
            scheduleArrival();
        }
        simulator_.run(stop);
        summarise();
        return std::move(run_);
    }

private:
    struct Progress {
        Duration sent;
        Duration firstToken;
        std::optional<Duration> lastToken;
    };

    Duration now() const { return Duration::fromSeconds(simulator_.now()); }
    const FrontEnd::Connection& connectionOf(int replica) const {
        return frontEnd_.connections.at(placed_[replica].server);
    }
    Duration wireDelay(int replica) const { return constants_.perHop * connectionOf(replica).hops; }

    void scheduleArrival() {
        if (next_ == std::ssize(progress_)) {
            return;
        }
        simulator_.after(std::max(0.0, (options_.requests[next_].arrival - now()).seconds()), [this] {
            sendNext();
            scheduleArrival();
        });
    }

    void sendNext() {
        if (next_ == std::ssize(progress_)) {
            return;
        }
        const int index = next_++;
        const Request& request = options_.requests[index];
        const int replica = gateway_.pick(now());
        progress_[index].sent = now();
        simulator_.startFlow(connectionOf(replica).requests, request.inputTokens * constants_.promptBytesPerToken,
                             [this, replica, index] {
                                 simulator_.after((wireDelay(replica) + constants_.perRequest).seconds(),
                                                  [this, replica, index] { receive(replica, index); });
                             });
    }

    void receive(int replica, int index) {
        if (!replicas_[replica].canEverServe(options_.requests[index])) {
            ++run_.rejected;
            close(replica);
            return;
        }
        replicas_[replica].enqueue(index, options_.requests[index]);
        if (busy_[replica]) {
            publish(replica);
        } else {
            iterate(replica);
        }
    }

    void iterate(int replica) {
        busy_[replica] = replicas_[replica].hasWork();
        if (busy_[replica]) {
            simulator_.after(replicas_[replica].beginIteration().seconds(), [this, replica] {
                streamBack(replica, replicas_[replica].endIteration());
                iterate(replica);
            });
        }
        publish(replica);
    }

    void streamBack(int replica, Tokens tokens) {
        if (tokens.count == 0) {
            return;
        }
        const double bytes = tokens.count * constants_.replyBytesPerToken;
        Simulator::Action deliver;
        if (!tokens.firstOf.empty() || !tokens.lastOf.empty()) {
            deliver = [this, replica, arrived = std::move(tokens)] {
                for (const int index : arrived.firstOf) {
                    progress_[index].firstToken = now() + wireDelay(replica);
                }
                for (const int index : arrived.lastOf) {
                    progress_[index].lastToken = now() + wireDelay(replica);
                    close(replica);
                }
            };
        }
        simulator_.startFlow(connectionOf(replica).replies, bytes, std::move(deliver));
    }

    void close(int replica) {
        gateway_.requestEnded(replica);
        if (options_.concurrency) {
            sendNext();
        }
    }

    void publish(int replica) {
        const QueueState state{simulator_.now(), replicas_[replica].waiting(), replicas_[replica].running()};
        gateway_.queueChanged(replica, state.waiting, now());
        std::vector<QueueState>& changes = run_.replicas[replica].changes;
        if (options_.run.record &&
            (changes.empty() || changes.back().waiting != state.waiting || changes.back().running != state.running)) {
            changes.push_back(state);
        }
    }

    void summarise() {
        run_.duration = now();
        double outputTokens = 0;
        for (std::size_t index = 0; index < progress_.size(); ++index) {
            const Progress& request = progress_[index];
            if (!request.lastToken) {
                continue;
            }
            // On a full link a short chunk can overtake a long one; the stream still delivers them in order.
            const Duration end = std::max(*request.lastToken, request.firstToken);
            const int tokens = options_.requests[index].outputTokens;
            outputTokens += tokens;
            run_.duration = std::max(run_.duration, end);
            run_.finishSeconds.push_back(end.seconds());
            run_.timeToFirstToken.sorted.push_back(request.firstToken - request.sent);
            if (tokens > 1) {
                run_.timeBetweenTokens.sorted.push_back((end - request.firstToken) / (tokens - 1));
            }
        }
        std::ranges::sort(run_.finishSeconds);
        std::ranges::sort(run_.timeToFirstToken.sorted);
        std::ranges::sort(run_.timeBetweenTokens.sorted);
        run_.completed = static_cast<int>(run_.finishSeconds.size());
        run_.tensorParallel = placed_.front().engine.tensorParallel;
        run_.outputTokensPerSecond = outputTokens / run_.duration.seconds();
        run_.notes = std::move(frontEnd_.notes);
        if (run_.rejected > 0) {
            run_.notes.push_back(fmt::format("{} rejected as longer than the model's context or a replica's KV cache.",
                                             counted(run_.rejected, "request was", "requests were")));
        }
        if (options_.run.record) {
            run_.recording = {simulator_.takeTrace(), run_.duration, std::move(frontEnd_.streams)};
        }
    }

    const InferenceOptions& options_;
    std::vector<PlacedReplica> placed_;
    ServingEngine constants_;
    Simulator simulator_;
    Gateway gateway_;
    std::vector<bool> busy_;
    std::vector<Progress> progress_;
    std::vector<Replica> replicas_;
    FrontEnd frontEnd_;
    InferenceRun run_;
    int next_ = 0;
};

} // namespace

InferenceRun simulateInference(const Fabric& fabric, const InferenceOptions& options, const std::stop_token& stop) {
    if (options.requests.empty()) {
        fail("there are no requests to serve");
    }
    if (options.concurrency && *options.concurrency < 1) {
        fail("the concurrency must be at least 1, not {}", *options.concurrency);
    }
    double tokens = 0;
    for (const Request& request : options.requests) {
        tokens += request.outputTokens;
    }
    if (tokens > limits::outputTokens) {
        fail("the requests ask for {}, and the limit is {}", counted(tokens, "output token"),
             formatNumber(limits::outputTokens));
    }
    return Service(fabric, options).run(stop);
}

} // namespace railyard
