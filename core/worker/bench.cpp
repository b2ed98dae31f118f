#include "core/worker/bench.h"

#include "core/support/clock.h"
#include "core/support/text.h"

namespace plateau {

Bench::Bench(Device& device, CodeSource obtain, Announcer announce)
    : device_(device), obtain_(std::move(obtain)), announce_(std::move(announce)) {}

protocol::Outcome Bench::prepare(const Problem& problem) {
    buffers_.reset();
    problem_ = problem;
    device_.start(problem.reference);
    buffers_.emplace(device_, problem.arguments, problem.scope == TimingScope::endToEnd);
    protocol::Outcome outcome;
    outcome.measure(fact::allocateMs, buffers_->allocateMs());
    outcome.measure(fact::copyMs, buffers_->copyMs());
    if (problem.reference != ReferenceKind::none) {
        runReference();
        outcome.note = buffers_->adoptReference();
    }
    if (problem.scope == TimingScope::endToEnd)
        buffers_->downloadOutputs(); // So that no sample pays for the host's pages.
    return outcome;
}

void Bench::runReference() {
    buffers_->poisonOutputs();
    if (problem_.reference == ReferenceKind::npy)
        return;
    try {
        runOnce(load(problem_.referenceLaunch), problem_.referenceLaunch);
        buffers_->checkBounds();
    } catch (const CellFailure& failure) {
        throw Error("the {} failed ({}): {}",
                    problem_.reference == ReferenceKind::cublas ? "cuBLAS reference" : "reference kernel",
                    statusName(failure.status), failure.what());
    }
}

protocol::Outcome Bench::describe(const Launch& launch) {
    device_.start(ReferenceKind::none);
    protocol::Outcome outcome;
    load(launch).kernel->describe(launch, outcome);
    return outcome;
}

protocol::Outcome Bench::check(const Launch& launch, bool explain) {
    Loaded& loaded = load(launch);
    protocol::Outcome outcome{.verified = problem_.reference != ReferenceKind::none};
    loaded.kernel->describe(launch, outcome);
    try {
        buffers().poisonOutputs();
        runOnce(loaded, launch);
        buffers_->checkBounds();
        outcome.note = buffers_->checkOutputs(explain);
    } catch (const CellFailure& failure) { // The resources often explain it, so they are kept.
        outcome.status = failure.status;
        outcome.reason = failure.what();
        outcome.spent = failure.spent;
        outcome.verified = false;
    }
    return outcome;
}

protocol::Outcome Bench::sample(const Launch& launch) {
    Loaded& loaded = load(launch);
    if (!loaded.warmedUp || problem_.cache == CacheMode::warm)
        runOnce(loaded, launch);
    // An idle processor takes a moment to reach its working clock.
    for (const Stopwatch stopwatch; !clocksAreUp_; clocksAreUp_ = stopwatch.milliseconds() > 50)
        runOnce(loaded, launch);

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
    announce_(true);
    loaded.kernel->run(launch, arguments);
    announce_(false);
    loaded.warmedUp = true;
}

std::optional<double> Bench::timeOnce(Kernel& kernel, const Launch& launch) {
    announce_(true); // Well before the launch, so that the runner is asleep again by then.
    void** arguments = buffers().bind(launch);
    buffers_->reset();
    if (problem_.cache == CacheMode::cold)
        device_.evict(buffers_->ranges());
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
