#pragma once

// How work gets to another thread and back. Qt's own ways lock inside its library, where ThreadSanitizer
// cannot see it, so every hand-off would be reported as a race and bury the real ones.

#include <QObject>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace plateau::ui {

/// Makes calls in order on a thread of its own. Destroying it waits for those that it has.
class WorkQueue {
public:
    void post(std::function<void()> call);

private:
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any posted_;
    std::deque<std::function<void()>> calls_;
    /// Last, so that it ends before the rest is destroyed.
    std::jthread thread_;
};

/// Makes calls in order on the thread that created it, from its event loop. Destroying it drops those left.
class Mailbox : private QObject {
public:
    void post(std::function<void()> call);

private:
    void customEvent(QEvent* event) override;

    std::mutex mutex_;
    std::deque<std::function<void()>> calls_;
};

} // namespace plateau::ui
