#include "ui/models/hand_off.h"

#include <QCoreApplication>

namespace plateau::ui {
namespace {

std::function<void()> takeFirstCall(std::deque<std::function<void()>>& calls) {
    auto call = std::move(calls.front());
    calls.pop_front();
    return call;
}

} // namespace

void WorkQueue::post(std::function<void()> call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(std::move(call));
    if (!thread_.joinable())
        thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
    posted_.notify_one();
}

void WorkQueue::serve(const std::stop_token& stop) {
    while (true) {
        std::unique_lock lock(mutex_);
        if (!posted_.wait(lock, stop, [this] { return !calls_.empty(); }))
            return;
        const auto call = takeFirstCall(calls_);
        lock.unlock();
        call();
    }
}

void Mailbox::post(std::function<void()> call) {
    const std::scoped_lock lock(mutex_);
    calls_.push_back(std::move(call));
    QCoreApplication::postEvent(this, new QEvent(QEvent::User));
}

void Mailbox::customEvent(QEvent* /*event*/) {
    std::unique_lock lock(mutex_);
    const auto call = takeFirstCall(calls_);
    lock.unlock();
    call();
}

} // namespace plateau::ui
