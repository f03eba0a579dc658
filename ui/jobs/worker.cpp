#include "ui/jobs/worker.h"

#include "core/base/parallel.h"

#include <QCoreApplication>

#include <condition_variable>
#include <deque>
#include <mutex>

namespace railyard {

struct Worker::Queues {
    Queues(Worker* worker, int mostAtOnce) : owner(worker), room(mostAtOnce) {}

    void work() {
        std::unique_lock lock(mutex);
        while (!waiting.empty()) {
            Work next = std::move(waiting.front());
            waiting.pop_front();
            lock.unlock();
            Delivery delivery = std::exchange(next, {})();
            lock.lock();
            if (delivery && owner != nullptr) {
                done.push_back(std::exchange(delivery, {}));
                Q_EMIT owner->deliveryReady();
            }
        }
        --running;
        rested.notify_all();
    }

    void deliver() {
        std::unique_lock lock(mutex);
        const Delivery delivery = std::move(done.front());
        done.pop_front();
        lock.unlock();
        delivery();
    }

    std::mutex mutex;
    std::condition_variable rested;
    Worker* owner;
    int room;
    int running = 0;
    std::deque<Work> waiting;
    std::deque<Delivery> done;
};

Worker::Worker(int mostAtOnce) : queues_(std::make_shared<Queues>(this, mostAtOnce)) {
    connect(
        this, &Worker::deliveryReady, this, [this] { queues_->deliver(); }, Qt::QueuedConnection);
    // Work may use fonts, which go with the application.
    [[maybe_unused]] static const bool waitsAtTheEnd = (qAddPostRoutine(waitForBackgroundWork), true);
}

Worker::~Worker() {
    const std::scoped_lock lock(queues_->mutex);
    queues_->owner = nullptr;
}

void Worker::add(Work work) {
    const std::scoped_lock lock(queues_->mutex);
    queues_->waiting.push_back(std::move(work));
    if (queues_->running < queues_->room) {
        ++queues_->running;
        runInBackground([queues = queues_] { queues->work(); });
    }
}

void Worker::clear() {
    std::deque<Work> dropped;
    const std::scoped_lock lock(queues_->mutex);
    dropped.swap(queues_->waiting);
}

void Worker::waitUntilIdle() {
    std::unique_lock lock(queues_->mutex);
    queues_->rested.wait(lock, [this] { return queues_->running == 0; });
}

} // namespace railyard
