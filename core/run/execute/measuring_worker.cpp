#include "core/run/execute/measuring_worker.h"

#include "core/spec/architecture.h"

#include <thread>

namespace plateau {

MeasuringWorker::MeasuringWorker(const Plan& plan, Site& site, int device, ProgressReporter& reporter,
                                 bool locks)
    : opening_{plan.spec().backend, device}, timeout_(plan.spec().timing.timeout), locks_(locks),
      reporter_(reporter), site_(site) {
    if (plan.spec().backend == Backend::python)
        kind_ = {site.placeScript(plan), plan.kernelSources().file};
    worker();
}

WorkerClient& MeasuringWorker::worker() {
    if (worker_)
        return *worker_;
    prepared_ = false;
    worker_.emplace([this] { reporter_.beat(); }, site_, kind_);
    for (const auto& entry : sources_)
        worker_->call<protocol::Done>(protocol::PutSources{entry.second});
    facts_ = worker_->call<protocol::DeviceFacts>(opening_);
    const std::string activity = reporter_.progress.activity;
    while (locks_ && !worker_->call<protocol::Locked>(protocol::LockDevice{}).locked) {
        reporter_.progress.activity = "waiting for another sweep on this device";
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    reporter_.progress.activity = activity;
    return *worker_;
}

void MeasuringWorker::admit(const Plan& plan) {
    checkArchitecture(plan.spec(), facts_.model, facts_.target);
    auto all = plan.baselineSources();
    all.insert(all.end(), {plan.kernelSources(), plan.referenceSources()});
    for (const KernelSources& sources : all)
        if (!sources.files.empty() && sources_.emplace(sources.hash, sources.files).second)
            worker().call<protocol::Done>(protocol::PutSources{sources.files});
}

std::string MeasuringWorker::compilerVersion(const Spec& spec) {
    return worker().call<protocol::CompilerFacts>(protocol::FindCompiler{spec.kernel.compiler}).version;
}

protocol::Outcome MeasuringWorker::prepare(Problem problem) {
    problem_ = std::move(problem);
    for (Argument& argument : problem_.arguments)
        for (std::string* file : {&argument.fill.file, &argument.expected})
            if (!file->empty())
                *file = site_.place(*file);
    return prepareWorker();
}

protocol::Outcome MeasuringWorker::prepareWorker() {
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

protocol::Outcome MeasuringWorker::describe(const Launch& launch) {
    worker().post(protocol::Describe{launch});
    return receive().outcome;
}

MeasuringWorker::Measured MeasuringWorker::receive() {
    Measured result;
    try {
        result.outcome = worker_->receive<protocol::Outcome>(timeout_);
    } catch (const WorkerLost& lost) {
        result = {{.status = lost.status, .reason = lost.what(), .spent = true}, lost.log};
    }
    if (result.outcome.spent)
        worker_.reset();
    return result;
}

std::vector<MeasuringWorker::Measured>
MeasuringWorker::measure(const std::vector<protocol::Message>& requests) {
    if (!worker_ || !prepared_)
        if (auto outcome = prepareWorker(); outcome.status != Status::ok)
            return {{outcome}};
    for (const auto& request : requests)
        worker_->post(request);
    std::vector<Measured> results;
    while (worker_ && results.size() < requests.size())
        results.push_back(receive());
    return results;
}

} // namespace plateau
