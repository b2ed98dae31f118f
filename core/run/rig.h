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

    struct Measured {
        protocol::Outcome outcome;
        /// What a lost worker printed last.
        std::string printed;
    };
    /// Runs Checks or Samples back to back, so that the device need not wait for this process in between. If
    /// one costs the worker, those after it are not run and get no result.
    std::vector<Measured> measure(const std::vector<protocol::Message>& requests);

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
