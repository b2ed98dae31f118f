#include "core/worker/perf_events.h"

#include "core/support/files.h"

#include <cstring>
#include <linux/perf_event.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace plateau {
namespace {

/// Threads that are started later count with the one that starts them. Empty, with errno set, where the event
/// cannot be counted.
std::vector<Descriptor> openOnEveryThread(const std::string& event) {
    perf_event_attr settings{.type = static_cast<std::uint32_t>(std::stoul(event)),
                             .size = sizeof(perf_event_attr),
                             .config = std::stoull(event.substr(event.find(':') + 1))};
    settings.disabled = settings.inherit = settings.exclude_kernel = settings.exclude_hv = 1;
    std::vector<Descriptor> open;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
        const auto opened = syscall(SYS_perf_event_open, &settings, std::stoi(thread.path().filename()), -1,
                                    -1, PERF_FLAG_FD_CLOEXEC);
        if (opened >= 0)
            open.emplace_back(static_cast<int>(opened));
        else if (errno != ESRCH)
            return {};
    }
    return open;
}

class PerfEvents final : public Profiler {
public:
    explicit PerfEvents(std::vector<std::string> events) : events_(std::move(events)) {}

    /// Each event has a pass of its own, so that none must share a counter and be estimated.
    std::map<std::string, double> count(const Step& restore, const Step& run) override {
        std::map<std::string, double> counts;
        for (const std::string& event : events_) {
            restore();
            const auto threads = openOnEveryThread(event);
            if (threads.empty() && counts.empty())
                throw Error("perf_event_open gave '{}'", std::strerror(errno));
            if (threads.empty())
                continue;
            prctl(PR_TASK_PERF_EVENTS_ENABLE);
            run();
            prctl(PR_TASK_PERF_EVENTS_DISABLE);
            for (const Descriptor& thread : threads)
                if (std::uint64_t own = 0; read(thread.get(), &own, sizeof own) == sizeof own)
                    counts[event] += static_cast<double>(own);
        }
        return counts;
    }

private:
    std::vector<std::string> events_;
};

} // namespace

std::unique_ptr<Profiler> perfEvents(const std::vector<std::string>& events) {
    return std::make_unique<PerfEvents>(events);
}

} // namespace plateau
