// Work in the background, of which only the latest matters: starting again cancels what is running.
#pragma once

#include <QObject>
#include <QThreadPool>

#include <functional>
#include <stop_token>

namespace railyard {

class Job : public QObject {
    Q_OBJECT

public:
    Job() = default;
    ~Job() override;

    /// `work` runs on another thread, so it captures values only. `done` gets its result on this one, unless a newer
    /// start or a cancel has come between.
    template <class Work, class Done>
    void start(Work work, Done done) {
        launch([work = std::move(work), done = std::move(done)](const std::stop_token& stop) -> std::function<void()> {
            auto result = std::make_shared<decltype(work(stop))>(work(stop));
            return [done, result] { done(std::move(*result)); };
        });
    }

    void cancel();
    bool isRunning() const { return running_; }

Q_SIGNALS:
    void failed(const QString& message);

private:
    void launch(std::function<std::function<void()>(const std::stop_token&)> task);

    QThreadPool pool_;
    std::stop_source current_;
    bool running_ = false;
};

} // namespace railyard
