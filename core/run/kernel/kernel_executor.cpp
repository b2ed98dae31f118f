#include "core/run/kernel/kernel_executor.h"

#include "core/run/kernel/signature.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <algorithm>
#include <csignal>

namespace plateau {
namespace {

/// A process loads one library of each name, and its threads keep the floating-point mode of whoever started
/// them.
bool interfere(const std::vector<BuildVariant>& variants, std::vector<Inputs> inputs) {
    for (Inputs& own : inputs)
        std::erase_if(own, [](const auto& input) { return input.first.find(".so") == std::string::npos; });
    const auto flushesToZero = [&](std::size_t variant) {
        return containsAny(join(variants[variant].plan->spec().kernel.flags, " "),
                           "-ffast-math -Ofast -funsafe-math -mdaz-ftz");
    };
    return inputs[0] != inputs[1] || flushesToZero(0) != flushesToZero(1);
}

} // namespace

KernelExecutor::KernelExecutor(const ExecutorContext& context)
    : LaunchExecutor(context), pool_(context.site, context.compilers()) {
    addWorker({}).open();
    // Before as well as after, or sweeps that are always stopped early would never trim it.
    trimCache();
}

bool KernelExecutor::overlaps() const {
    return context_.options.compileOnly ||
           (abilities().needsGpu && context_.plan().spec().timing.scope == TimingScope::kernel);
}

std::vector<Trial> KernelExecutor::baselines(std::size_t shape, std::vector<Warning>& warnings) {
    std::vector<Trial> trials;
    const auto& given = context_.plan().spec().baselines;
    for (std::size_t place = 0; place < given.size(); ++place) {
        const std::string& name = given[place].name;
        Trial trial = baselineTrial(shape, place, name);
        const auto loaded = given[place].kind == BaselineKind::kernel ? protocol::Outcome()
                                                                      : workerOf(0).describe(launchOf(trial));
        if (loaded.status != Status::ok) {
            warnings.push_back(
                {"no_baseline", fmt::format("The baseline {} was left out, since it cannot be loaded: "
                                            "{}. Install it to see the cells against it.",
                                            name, loaded.reason)});
            continue;
        }
        trials.push_back(std::move(trial));
    }
    return trials;
}

Launch KernelExecutor::baselineLaunch(const Trial& trial) {
    return context_.plan().baselineLaunch(*trial.baseline, trial.shape);
}

std::vector<Inputs> KernelExecutor::firstInputs() {
    context_.reporter.progress.activity = "compiling";
    std::vector<Inputs> inputs;
    while (inputs.size() < context_.builds.count())
        inputs.push_back(probe(inputs.size()));
    if (inputs.size() > 1 && interfere(context_.variants, inputs)) {
        addWorker({}).open();
        for (const std::size_t variant : {0, 1})
            workerOf(1).admit(context_.plan(variant));
    }
    return inputs;
}

/// What the first cell that compiles is built from. What only other cells read is added as they come.
Inputs KernelExecutor::probe(std::size_t variant) {
    Plan& plan = context_.plan(variant);
    std::vector<Point> cells;
    std::ranges::copy_if(plan.allowed(0), std::back_inserter(cells), [&](const Point& at) {
        return !plan.remainder({0, at});
    });
    compilers_.at(variant) = LaunchExecutor::compilerOf(variant);
    protocol::Compiled compiled;
    for (std::size_t tried = 0; tried < std::min<std::size_t>(cells.size(), 3) && !compiled.ok; ++tried) {
        const CompileUnit unit = launchOf({variant, 0, cells[tried]}).unit;
        pool_.hurry(unit);
        if (tried == 0)
            checkArguments(variant, {cells.front(), cells.back()});
        compiled = pool_.await(unit, [this] { context_.reporter.beat(); });
    }
    if (!compiled.compiler.empty())
        compilers_.at(variant) = compiled.compiler;
    // The call of a host function is compiled with it.
    argumentsMatch_ = argumentsMatch_ || (compiled.ok && plan.spec().kernel.launches.empty());
    return compiled.inputs;
}

/// A type may depend on the cell, so a mismatch ends the sweep only where each of these has one.
void KernelExecutor::checkArguments(std::size_t variant, const std::vector<Point>& cells) {
    Plan& plan = context_.plan(variant);
    const Spec& spec = plan.spec();
    if (spec.kernel.launches.empty())
        return;
    SignatureCheck check;
    for (const Point& at : cells) {
        check = checkSignature(spec, spec.kernel, plan.kernelSources().files, launchOf({variant, 0, at}),
                               workerOf(0).worker());
        addMissing(doubts_, check.doubts);
        argumentsMatch_ = check.done;
        if (check.mismatches.empty())
            return;
    }
    throw Error("the arguments do not match the kernel's signature, so nothing was run:\n{}",
                join(check.mismatches, "\n"));
}

ExecutorFacts KernelExecutor::setUp() {
    ExecutorFacts facts = LaunchExecutor::setUp();
    facts.setting.argumentsMatch = argumentsMatch_;
    facts.setting.doubts = doubts_;
    return facts;
}

void KernelExecutor::hurry(const std::vector<Launch>& launches, std::size_t /*shape*/) {
    for (const Launch& launch : launches)
        pool_.hurry(launch.unit);
    for (const Launch& launch : launches)
        pool_.await(launch.unit, [this] { context_.reporter.beat(); });
}

void KernelExecutor::prepare(Trial& trial) {
    if (context_.plan(trial.variant).remainder({trial.shape, trial.at}))
        return Executor::prepare(trial);
    pool_.submit(submitted_.size(), launchOf(trial).unit);
    submitted_.push_back(&trial);
}

Trial* KernelExecutor::nextPrepared(std::chrono::milliseconds wait) {
    ProgressReporter& reporter = context_.reporter;
    while (!overlaps() && !pool_.waitUntilIdle(std::chrono::milliseconds(20))) {
        reporter.progress.activity = "compiling";
        reporter.beat();
    }
    if (Trial* skipped = Executor::nextPrepared(wait))
        return skipped;
    const auto ready = pool_.take(wait);
    if (!ready)
        return nullptr;
    if (!ready->compiled.ok && ready->compiled.log.find("Terminated") != std::string::npos)
        waitIfTerminated({.signal = SIGTERM}, [&] { reporter.beat(); });
    Trial* trial = submitted_.at(ready->ticket);
    adopt(*trial, ready->compiled);
    for (const KernelCall& call : trial->resources ? launchOf(*trial).calls : std::vector<KernelCall>())
        trial->resources->shared += call.symbol == 0 ? call.sharedBytes : 0;
    return trial;
}

double KernelExecutor::secondsToPrepare(std::size_t more) const {
    const CompilePool::Tally tally = pool_.tally();
    const double perUnit =
        tally.seconds / static_cast<double>(std::max<std::size_t>(tally.compiled + tally.cached, 1));
    const std::size_t units = tally.unfinished + more * context_.builds.count();
    return static_cast<double>(units) * perUnit / pool_.jobs();
}

Executor::Tally KernelExecutor::finish() {
    trimCache();
    return {pool_.tally().compiled, pool_.tally().cached};
}

void KernelExecutor::trimCache() {
    WorkerClient([] {}, context_.site).call<protocol::Done>(protocol::TrimCache{run_});
}

} // namespace plateau
