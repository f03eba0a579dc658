#include "ui/canvas/playback.h"

namespace railyard {

Playback::Playback() {
    timer_.setInterval(16);
    connect(&timer_, &QTimer::timeout, this, &Playback::tick);
}

void Playback::setReplay(std::optional<Replay> replay) {
    replay_ = std::move(replay);
    if (!replay_) {
        stop();
    }
    Q_EMIT replayChanged();
    Q_EMIT moved();
}

void Playback::togglePlaying() {
    if (isPlaying() || !replay_) {
        timer_.stop();
        Q_EMIT moved();
        return;
    }
    clock_.start();
    timer_.start();
    seek(progress_ < 1 ? progress_ : 0);
}

void Playback::stop() {
    timer_.stop();
    showing_ = false;
    progress_ = 0;
    Q_EMIT moved();
}

void Playback::seek(double progress) {
    showing_ = replay_.has_value();
    progress_ = std::clamp(progress, 0.0, 1.0);
    Q_EMIT moved();
}

void Playback::step(int steps) {
    if (!replay_) {
        return;
    }
    timer_.stop();
    seek((std::floor(progress_ * replay_->steps + 1e-6) + steps) / replay_->steps);
}

void Playback::setSpeed(double speed) {
    speed_ = speed;
    Q_EMIT moved();
}

void Playback::tick() {
    const double next = progress_ + static_cast<double>(clock_.restart()) / 1000 * speed_ / replay_->playSeconds;
    if (next >= 1 && !looping_) {
        timer_.stop();
    }
    seek(looping_ ? std::fmod(next, 1) : next);
}

} // namespace railyard
