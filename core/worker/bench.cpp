#include "core/worker/bench.h"

#include "core/support/clock.h"
#include "core/support/text.h"
#include "core/worker/python_reference.h"

namespace plateau {

Bench::Bench(Device& device, CodeSource obtain, Announcer announce)
    : device_(device), obtain_(std::move(obtain)), announce_(std::move(announce)) {}

protocol::Outcome Bench::prepare(const Problem& problem) {
    // Trying one peer after another needs no new data.
    if (problem.shape != problem_.shape)
        buffers_.reset();
    timedInCheck_.reset();
    problem_ = problem;
    device_.start(problem.reference);
    if (!buffers_)
        buffers_.emplace(device_, problem.arguments, problem.scope == TimingScope::endToEnd);
    protocol::Outcome outcome;
    outcome.measure(fact::allocateMs, buffers_->allocateMs());
    outcome.measure(fact::copyMs, buffers_->copyMs());
    try {
        outcome.note = adoptReferences();
    } catch (const CellFailure& failure) {
        if (problem.reference == ReferenceKind::peer || problem.reference == ReferenceKind::npy)
            throw;
        throw Error("the {} failed ({}): {}",
                    problem.reference == ReferenceKind::cublas ? "cuBLAS reference" : "reference kernel",
                    statusName(failure.status), failure.what());
    }
    if (problem.scope == TimingScope::endToEnd)
        buffers_->downloadOutputs(); // So that no sample pays for the host's pages.
    return outcome;
}

std::string Bench::adoptReferences() {
    buffers_->dropReference(false);
    buffers_->dropReference(true);
    if (problem_.reference == ReferenceKind::none)
        return "";
    std::string tolerances = runReference(false);
    // Last, so that the first cell finds the second input's leftovers while it is given the first.
    if (problem_.reference != ReferenceKind::npy && buffers_->hasSecondInput())
        runReference(true);
    return tolerances;
}

std::string Bench::runReference(bool second) {
    const bool isPeer = problem_.reference == ReferenceKind::peer;
    buffers_->useInput(second);
    buffers_->poisonOutputs();
    if (isPython(problem_.reference)) {
        buffers_->reset();
        runPythonReference(problem_, second, *buffers_);
    } else if (problem_.reference != ReferenceKind::npy) {
        buffers_->reset();
        const auto before = isPeer ? buffers_->outputChecksum() : 0;
        runOnce(load(problem_.referenceLaunch), problem_.referenceLaunch);
        buffers_->checkBounds();
        if (isPeer && buffers_->outputChecksum() == before)
            throw CellFailure(Status::wrongResult, "it wrote nothing");
    }
    return adoptOutputs(second);
}

std::string Bench::adoptOutputs(bool second) {
    try {
        return buffers_->adoptReference();
    } catch (const CellFailure&) {
        throw;
    } catch (const Error& useless) {
        buffers_->dropReference(second);
        if (second)
            return "";
        if (problem_.reference == ReferenceKind::peer)
            throw CellFailure(Status::wrongResult, useless.what());
        throw;
    }
}

void Bench::checkSecondInput(Loaded& loaded, const Launch& launch) {
    // Files give the right values of the first input only, so the first cell to match those sets the others.
    const bool setsThem = problem_.reference == ReferenceKind::npy && !buffers_->hasReference(true);
    if (!buffers_->hasReference(true) && !(setsThem && buffers_->hasSecondInput()))
        return;
    buffers_->useInput(true);
    buffers_->poisonOutputs();
    // Other random values time as the first do. Builds that are compared must take their samples in turns,
    // though.
    const bool isSample = clocksAreUp_ && launch.copy == 0 && problem_.cache == CacheMode::cold &&
                          problem_.scope == TimingScope::kernel && buffers_->hasRandomInput();
    try {
        if (isSample) {
            timedInCheck_.emplace(launch, measure(loaded, launch));
            announce_(false);
        } else {
            runOnce(loaded, launch);
        }
        buffers_->checkBounds();
        if (setsThem)
            adoptOutputs(true);
        else
            buffers_->checkOutputs(false);
    } catch (const CellFailure& failure) {
        throw CellFailure(failure.status, fmt::format("on a second input, {}", failure.what()),
                          failure.spent);
    }
}

protocol::Outcome Bench::describe(const Launch& launch) {
    device_.start(ReferenceKind::none);
    protocol::Outcome outcome;
    load(launch).kernel->describe(launch, outcome);
    return outcome;
}

protocol::Outcome Bench::check(const protocol::Check& request) {
    const Launch& launch = request.launch;
    timedInCheck_.reset();
    Loaded& loaded = load(launch);
    protocol::Outcome outcome{.verified = request.compare && problem_.reference != ReferenceKind::none};
    loaded.kernel->describe(launch, outcome);
    try {
        buffers().useInput(false);
        buffers_->poisonOutputs();
        runOnce(loaded, launch);
        buffers_->checkBounds();
        outcome.note = buffers_->checkOutputs(request.explain, request.compare);
        if (request.compare)
            checkSecondInput(loaded, launch);
    } catch (const CellFailure& failure) { // The resources often explain it, so they are kept.
        outcome.status = failure.status;
        outcome.reason = failure.what();
        outcome.spent = failure.spent;
        outcome.verified = false;
    }
    return outcome;
}

protocol::Outcome Bench::sample(const Launch& launch) {
    if (const auto timed = std::exchange(timedInCheck_, std::nullopt);
        timed &&
        protocol::encode(protocol::Sample{timed->first}) == protocol::encode(protocol::Sample{launch}))
        return timed->second;
    Loaded& loaded = warmedUp(launch);
    // An idle processor takes a moment to reach its working clock.
    for (const Stopwatch stopwatch; !clocksAreUp_; clocksAreUp_ = stopwatch.milliseconds() > 50)
        runOnce(loaded, launch);

    return measure(loaded, launch);
}

protocol::Outcome Bench::profile(const protocol::Profile& request) {
    const Launch& launch = request.launch;
    if (!profiler_)
        profiler_ = device_.profiler(request.counters);
    void** arguments = nullptr;
    Kernel* kernel = nullptr;
    const auto before = [&] {
        kernel = warmedUp(launch).kernel.get();
        arguments = restore(*kernel, launch);
        device_.wait();
    };
    const auto run = [&] {
        announce_(true);
        kernel->run(launch, arguments);
        announce_(false);
    };
    return {.measurements = profiler_->count(before, run)};
}

protocol::Outcome Bench::trace(const Launch& launch) {
    Kernel& kernel = *warmedUp(launch).kernel;
    void** arguments = restore(kernel, launch);
    device_.wait();
    device_.trace(true); // With no time-out, since the profiler replays it many times.
    kernel.run(launch, arguments);
    device_.trace(false);
    return {};
}

protocol::Outcome Bench::burst(const protocol::Burst& request) {
    constexpr double batchSeconds = 0.01;
    const Launch& launch = request.launch;
    Kernel& kernel = *warmedUp(launch).kernel;
    void** arguments = buffers().bind(launch);
    const double began = monotonicSeconds();
    double ended = began;
    std::size_t launches = 0;
    for (std::size_t batch = 1; ended < began + request.seconds;) {
        announce_(true);
        for (std::size_t i = 0; i < batch; ++i, ++launches) {
            buffers_->reset();
            kernel.setUp(launch, arguments);
            kernel.enqueue(launch, arguments);
        }
        device_.wait();
        const double before = std::exchange(ended, monotonicSeconds());
        batch *= ended - before < batchSeconds ? 2 : 1;
    }
    std::optional<double> ms;
    while (!ms) {
        buffers_->reset();
        ms = kernel.time(launch, arguments);
    }
    protocol::Outcome outcome{.ms = *ms,
                              .measurements = {{"began", began}, {"ended", ended}, {"launches", launches}}};
    device_.observe(outcome);
    return outcome;
}

Bench::Loaded& Bench::warmedUp(const Launch& launch) {
    Loaded& loaded = load(launch);
    buffers().useInput(false);
    if (!loaded.warmedUp || problem_.cache == CacheMode::warm)
        runOnce(loaded, launch);
    return loaded;
}

void** Bench::restore(Kernel& kernel, const Launch& launch) {
    void** arguments = buffers().bind(launch);
    buffers_->reset();
    kernel.setUp(launch, arguments);
    if (problem_.cache == CacheMode::cold)
        device_.evict(buffers_->ranges());
    return arguments;
}

protocol::Outcome Bench::measure(Loaded& loaded, const Launch& launch) {
    std::optional<double> ms;
    while (!ms)
        ms = timeOnce(*loaded.kernel, launch);
    protocol::Outcome outcome{.ms = *ms, .conditions = {.takenAt = timestamp()}};
    device_.observe(outcome);
    return outcome;
}

ArgumentBuffers& Bench::buffers() {
    if (!buffers_)
        throw Error("no shape is prepared");
    return *buffers_;
}

Bench::Loaded& Bench::load(const Launch& launch) {
    constexpr std::size_t mostLoaded = 4096;
    const CompileUnit& unit = launch.unit;
    const std::pair key(unit, launch.copy);
    if (const auto known = loaded_.find(key); known != loaded_.end())
        return known->second;
    if (loaded_.size() >= mostLoaded)
        loaded_.clear();
    const bool isLibrary = unit.compiler == CompilerKind::library;
    const CachedBinary binary = isLibrary ? CachedBinary{} : obtain_(unit);
    for (const auto& [path, hash] : binary.inputs)
        inputs_[path] = hash;
    if (!isLibrary && binary.binary.code.empty())
        throw CellFailure(Status::compileFailed, firstError(binary.binary.log));
    try {
        return loaded_[key] = {isLibrary ? device_.loadLibrary(unit) : device_.load(binary, unit.compiler)};
    } catch (const CellFailure&) {
        throw;
    } catch (const Error& problem) {
        throw CellFailure(Status::launchFailed, problem.what());
    }
}

void Bench::runOnce(Loaded& loaded, const Launch& launch) {
    void** arguments = buffers().bind(launch);
    buffers_->reset();
    loaded.kernel->setUp(launch, arguments);
    announce_(true);
    loaded.kernel->run(launch, arguments);
    announce_(false);
    loaded.warmedUp = true;
}

std::optional<double> Bench::timeOnce(Kernel& kernel, const Launch& launch) {
    announce_(true); // Well before the launch, so that the runner is asleep again by then.
    void** arguments = restore(kernel, launch);
    if (problem_.scope == TimingScope::kernel)
        return kernel.time(launch, arguments);

    device_.wait();
    const Stopwatch stopwatch;
    buffers_->uploadInputs();
    kernel.run(launch, arguments);
    buffers_->downloadOutputs();
    return stopwatch.milliseconds();
}

} // namespace plateau
