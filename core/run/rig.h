#pragma once

#include "core/run/monitor.h"
#include "core/run/worker_client.h"
#include "core/spec/plan.h"

namespace plateau {

/// The worker that measures. When a kernel takes it down, that becomes the cell's outcome, and the next
/// request gets a fresh worker with the same device, lock and data.
class Rig {
public:
    /// Opens the device and waits for its lock.
    Rig(const Plan& plan, int device, Monitor& monitor);

    const protocol::DeviceFacts& device() const { return facts_; }
    /// What units are compiled for.
    const std::string& target() const {
        return plan_.spec().target.empty() ? facts_.target : plan_.spec().target;
    }
    std::string compilerVersion();

    /// Throws Error if the reference cannot be worked out. Data that does not fit is a failed outcome.
    protocol::Outcome prepare(Problem problem);
    /// For a Check or a Sample. `log` gets what a lost worker printed last.
    protocol::Outcome measure(const protocol::Message& request, std::string& log);

private:
    WorkerClient& worker();
    protocol::Outcome prepareWorker();

    const Plan& plan_;
    int device_;
    Monitor& monitor_;
    std::optional<WorkerClient> worker_;
    protocol::DeviceFacts facts_;
    Problem problem_;
    bool prepared_ = false;
};

} // namespace plateau
