// Carries work to the pool's threads, and what comes of it back to this one.
#pragma once

#include <QObject>

#include <functional>
#include <memory>

namespace railyard {

/// All that crosses between the threads passes under a std::mutex. ThreadSanitizer can follow that, but not the locks
/// inside a distribution's Qt.
class Worker : public QObject {
    Q_OBJECT

public:
    /// A delivery runs on the thread that owns the worker, unless the worker is gone by then.
    using Delivery = std::function<void()>;
    /// Work must not throw. It may return no delivery.
    using Work = std::function<Delivery()>;

    /// With one piece of work at a time, they are done in the order that they were added.
    explicit Worker(int mostAtOnce);
    /// The work goes on by itself. Only the end of the application waits for it.
    ~Worker() override;

    void add(Work work);
    /// Forgets the work that has not begun.
    void clear();
    void waitUntilIdle();

Q_SIGNALS:
    /// A thread of the pool emits this once for each delivery.
    void deliveryReady();

private:
    struct Queues;

    std::shared_ptr<Queues> queues_;
};

} // namespace railyard
