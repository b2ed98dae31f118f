#pragma once

#include "core/run/execute/worker_client.h"
#include "core/run/progress_reporter.h"
#include "core/spec/plan.h"

#include <cmath>
#include <utility>

namespace plateau {

/// The worker that measures. When a kernel takes it down, that becomes the cell's outcome, and the next
/// request gets a fresh worker with the same device and data.
class MeasuringWorker {
public:
    /// Brings a new worker to where it can open its device.
    using Greeting = std::function<void(WorkerClient&)>;

    /// `timeout` is in seconds, for one launch.
    MeasuringWorker(WorkerKind kind, Greeting greeting, protocol::OpenDevice opening, double timeout,
                    Site& site, ProgressReporter& reporter);

    /// Starts the worker unless it runs, and opens the device. It comes first, and again once a program has
    /// gone on to another launch.
    void open();
    /// The process, which is started if there is none. Its number tells it from earlier ones, and is zero
    /// meanwhile.
    WorkerClient& worker();
    std::size_t number() const { return worker_ ? started_ : 0; }
    void drop() { worker_.reset(); }

    const protocol::DeviceFacts& device() const { return facts_; }
    /// Makes the plan's sources known, and throws Error where the device lacks what it requires.
    void admit(const Plan& plan);
    /// What the spec's units are compiled for.
    std::string target(const Spec& spec) const;
    std::string compilerVersion(const Spec& spec);

    /// Throws Error if the reference cannot be worked out.
    void prepare(Problem problem);
    /// What came of that. Data that does not fit, or a peer that fails, is a failed outcome.
    const protocol::Outcome& prepared() const { return preparing_; }
    /// Cuts the time-out down to this, until it is called again.
    void hasten(double seconds) { patience_ = seconds; }
    /// These two need no prepared shape.
    protocol::Outcome describe(const Launch& launch);
    protocol::Outcome rehearse(const protocol::Rehearse& request) {
        return tryOnce(request, request.launch, request.shape).outcome;
    }

    struct Measured {
        protocol::Outcome outcome;
        /// What a lost worker printed last.
        std::string printed;
    };
    /// Runs requests such as Samples back to back, so that the device need not wait for this process in
    /// between. If one costs the worker, those after it are not run and get no result.
    std::vector<Measured> measure(const std::vector<protocol::Message>& requests);

    /// What it has loaded since the last call, as its replies told.
    Inputs takeInputs() { return std::exchange(inputs_, {}); }

private:
    using Sizes = std::map<std::string, double>;

    void note(const Inputs& inputs);
    void openDevice();
    protocol::Outcome prepareWorker();
    Measured receive();
    /// The outcome of a request that runs this cell of a script, unless that has cost a worker before.
    Measured tryOnce(const protocol::Message& request, const Launch& launch, const Sizes& shape);

    protocol::OpenDevice opening_;
    double timeout_;
    double patience_ = HUGE_VAL;

    ProgressReporter& reporter_;
    Site& site_;
    WorkerKind kind_;
    Greeting greeting_;
    std::size_t started_ = 0;
    /// An interpreter takes seconds to start.
    std::map<std::pair<Sizes, CompileUnit>, Measured> fatal_;
    /// By hash.
    std::map<std::string, SourceFiles> sources_;
    std::optional<WorkerClient> worker_;
    protocol::DeviceFacts facts_;
    Problem problem_;
    protocol::Outcome preparing_;
    Inputs inputs_;
    bool prepared_ = false;
};

} // namespace plateau
