#include "core/run/rig.h"

#include <thread>

namespace plateau {

Rig::Rig(const Plan& plan, int device, Monitor& monitor) : plan_(plan), device_(device), monitor_(monitor) {
    worker().call<protocol::Done>(protocol::PutSources{plan.kernelSources().files});
    if (!plan.referenceSources().files.empty())
        worker().call<protocol::Done>(protocol::PutSources{plan.referenceSources().files});
}

WorkerClient& Rig::worker() {
    if (worker_)
        return *worker_;
    prepared_ = false;
    worker_.emplace([this] { monitor_.beat(); });
    facts_ = worker_->call<protocol::DeviceFacts>(protocol::OpenDevice{plan_.spec().backend, device_});
    const std::string activity = monitor_.progress.activity;
    while (!worker_->call<protocol::Locked>(protocol::LockDevice{}).locked) {
        monitor_.progress.activity = "waiting for another sweep on this device";
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    monitor_.progress.activity = activity;
    return *worker_;
}

std::string Rig::compilerVersion() {
    return worker()
        .call<protocol::CompilerFacts>(protocol::FindCompiler{plan_.spec().kernel.compiler})
        .version;
}

protocol::Outcome Rig::prepare(Problem problem) {
    problem_ = std::move(problem);
    problem_.referenceLaunch.unit.target = target();
    return prepareWorker();
}

protocol::Outcome Rig::prepareWorker() {
    try {
        // A reference is often far slower than the kernel, so it does not get the kernel's time-out.
        auto outcome = worker().call<protocol::Outcome>(protocol::Prepare{problem_});
        prepared_ = outcome.status == Status::ok;
        if (outcome.spent)
            worker_.reset();
        return outcome;
    } catch (const WorkerLost& lost) {
        worker_.reset();
        throw Error("the arguments or the reference could not be set up: {}", lost.what());
    }
}

protocol::Outcome Rig::measure(const protocol::Message& request, std::string& log) {
    if (!worker_ || !prepared_)
        if (auto outcome = prepareWorker(); outcome.status != Status::ok)
            return outcome;
    try {
        auto outcome = worker_->call<protocol::Outcome>(request, plan_.spec().timing.timeout);
        if (outcome.spent)
            worker_.reset();
        return outcome;
    } catch (const WorkerLost& lost) {
        worker_.reset();
        log += lost.log;
        return {.status = lost.status, .reason = lost.what()};
    }
}

} // namespace plateau
