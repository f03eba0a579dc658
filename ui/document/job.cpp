#include "ui/document/job.h"

#include "core/base/error.h"

namespace railyard {

Job::~Job() {
    cancel();
    pool_.waitForDone();
}

void Job::cancel() {
    current_.request_stop();
    pool_.clear();
    running_ = false;
}

void Job::launch(std::function<std::function<void()>(const std::stop_token&)> task) {
    cancel();
    current_ = {};
    running_ = true;
    pool_.start([this, task = std::move(task), stop = current_.get_token()] {
        std::function<void()> deliver;
        try {
            deliver = task(stop);
        } catch (const Cancelled&) {
            return;
        } catch (const std::bad_alloc&) {
            deliver = [this] { Q_EMIT failed(tr("There is not enough memory for this job.")); };
        } catch (const std::exception& error) {
            deliver = [this, message = QString::fromUtf8(error.what())] { Q_EMIT failed(message); };
        }
        QMetaObject::invokeMethod(
            this,
            [this, deliver, stop] {
                if (stop.stop_requested()) {
                    return;
                }
                running_ = false;
                deliver();
            },
            Qt::QueuedConnection);
    });
}

} // namespace railyard
