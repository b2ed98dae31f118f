#pragma once

#include "ui/models/hand_off.h"

#include <atomic>
#include <functional>

namespace plateau::ui {

/// Runs work off the GUI thread, one job at a time. Jobs are numbered, and only the latest one's answer is
/// delivered, so a slow answer to an old question never replaces a newer one.
class Jobs {
public:
    using Failed = std::function<void(const QString&)>;

    Jobs() = default;
    Jobs(const Jobs&) = delete;
    Jobs& operator=(const Jobs&) = delete;
    ~Jobs() { cancel(); }

    /// `work` must own all that it uses. `done` gets its result, or `failed` what it threw, on the GUI
    /// thread.
    template <typename Work, typename Done>
    void start(Work work, Done done, const Failed& failed) {
        run(
            [work = std::move(work), done = std::move(done)]() -> Answer {
                auto result = std::make_shared<decltype(work())>(work());
                return [result, done] { done(std::move(*result)); };
            },
            failed);
    }

    /// Drops the answers of all jobs so far.
    void cancel();
    bool busy() const { return busy_; }

private:
    using Answer = std::function<void()>;
    void run(std::function<Answer()> work, Failed failed);

    std::atomic<std::uint64_t> latest_ = 0;
    bool busy_ = false;
    Mailbox mailbox_;
    /// Last, so that it waits for its thread before the rest is destroyed.
    WorkQueue queue_;
};

/// The one that `freedInBackground` uses.
WorkQueue& disposalQueue();

/// As make_shared, for what takes long to free: the last owner may be the GUI thread.
template <typename Large, typename... Arguments>
std::shared_ptr<Large> freedInBackground(Arguments&&... arguments) {
    return {new Large(std::forward<Arguments>(arguments)...),
            [](Large* large) { disposalQueue().post([large] { delete large; }); }};
}

} // namespace plateau::ui
