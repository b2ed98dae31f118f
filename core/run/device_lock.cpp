#include "core/run/device_lock.h"

#include <thread>

namespace plateau {

DeviceLock::DeviceLock(const protocol::Lock& locks, Site& site, ProgressReporter& reporter)
    : holder_([&reporter] { reporter.beat(); }, site) {
    const std::string activity = reporter.progress.activity;
    while (!holder_.call<protocol::Locked>(locks).locked) {
        reporter.progress.activity = locks.exclusive.size() + locks.shared.size() > 1
                                         ? "waiting for another sweep on this device or in this folder"
                                         : "waiting for another sweep on this device";
        reporter.beat();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    reporter.progress.activity = activity;
}

} // namespace plateau
