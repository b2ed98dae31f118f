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

std::vector<Rig::Measured> Rig::measure(const std::vector<protocol::Message>& requests) {
    if (!worker_ || !prepared_)
        if (auto outcome = prepareWorker(); outcome.status != Status::ok)
            return {{outcome}};
    for (const auto& request : requests)
        worker_->post(request);
    std::vector<Measured> results;
    while (worker_ && results.size() < requests.size()) {
        try {
            results.push_back({worker_->receive<protocol::Outcome>(plan_.spec().timing.timeout)});
        } catch (const WorkerLost& lost) {
            results.push_back({{.status = lost.status, .reason = lost.what(), .spent = true}, lost.log});
        }
        if (results.back().outcome.spent)
            worker_.reset();
    }
    return results;
}

} // namespace plateau
