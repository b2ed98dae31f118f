#include "core/run/execute/launch_executor.h"

#include "core/run/execute/rule_points.h"
#include "core/run/identity.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/worker/machine_code.h"

#include <algorithm>

namespace plateau {
namespace {

/// A template error can run to megabytes, in every cell.
std::string shortLog(const std::string& log) {
    constexpr std::size_t mostBytes = 16'000;
    return log.size() <= mostBytes
               ? log
               : log.substr(0, log.rfind('\n', mostBytes) + 1) + "[the rest is left out]\n";
}

CodeKind codeKindOf(CompilerKind compiler) {
    if (compiler == CompilerKind::host)
        return CodeKind::hostLibrary;
    return compiler == CompilerKind::nvcc ? CodeKind::nvccLibrary : CodeKind::cubin;
}

TrialResult resultOf(const MeasuringWorker::Measured& measured) {
    const protocol::Outcome& outcome = measured.outcome;
    return {.status = outcome.status,
            .reason = outcome.reason,
            .log = measured.printed,
            .ms = outcome.ms,
            .conditions = outcome.conditions,
            .deviceShared = outcome.deviceShared};
}

} // namespace

void LaunchExecutor::addWorker(const WorkerKind& kind) {
    workers_.emplace_back(kind,
                          protocol::OpenDevice{context_.plan().spec().can().needsGpu,
                                               context_.options.request.device.value_or(0)},
                          context_.plan().spec().timing.timeout, context_.site, context_.reporter);
}

ExecutorFacts LaunchExecutor::setUp() {
    const auto& variants = context_.variants;
    for (std::size_t variant = 0; variant < variants.size(); ++variant)
        workerOf(variant).admit(context_.plan(variant));
    fitToDevice();
    checkSameBuffers();
    for (std::size_t variant = 0; variant < variants.size(); ++variant) {
        const Spec& spec = context_.plan(variant).spec();
        auto parts = buildParts(context_.plan(variant));
        parts["compiler"] = workerOf(variant).compilerVersion(spec);
        parts["target"] = workerOf(variant).target(spec);
        // Another scalar, such as a loop's count, makes another build of the very same code.
        if (variants.size() > 1 &&
            describeArguments(context_.plan(0).spec()) != describeArguments(context_.plan(1).spec()))
            parts["arguments"] = describeArguments(spec);
        builds_.push_back(makeBuild(spec, parts, variants[variant].label));
    }
    const protocol::DeviceFacts& device = workerOf(0).device();
    Sweep notes{.about = {{"device", device.model}, {"driver", device.driver}}};
    if (!device.reference.empty())
        notes.about["reference"] = device.reference;
    setDeviceProperties(notes, device.properties);
    return {builds_, notes.about};
}

/// The plans so far knew neither the device's properties nor where the rules of thumb land on it.
void LaunchExecutor::fitToDevice() {
    const auto replan = [&](const std::vector<Axis>& axes) {
        context_.variants = context_.builds.variants([&](Spec& spec) {
            spec.properties = workerOf(0).device().properties;
            spec.axes = axes;
        });
        for (std::size_t variant = 0; variant < context_.variants.size(); ++variant)
            workerOf(variant).admit(context_.plan(variant));
    };
    if (std::ranges::any_of(context_.variants, [](auto& variant) { return variant.plan->usesProperties(); }))
        replan(std::vector(context_.plan().spec().axes));
    if (const auto axes =
            context_.options.again.empty() ? withRulePoints(context_.plan(), workerOf(0)) : std::nullopt)
        replan(*axes);
}

/// Two builds run on the same buffers, and are checked against the first one's reference.
void LaunchExecutor::checkSameBuffers() const {
    const auto alike = [](const Argument& a, const Argument& b) {
        return std::tie(a.type, a.role, a.count, a.fill.kind, a.fill.low, a.fill.high) ==
               std::tie(b.type, b.role, b.count, b.fill.kind, b.fill.low, b.fill.high);
    };
    for (std::size_t shape = 0; context_.variants.size() > 1 && shape < context_.plan().spec().shapes.size();
         ++shape) {
        const auto first = context_.plan(0).problem(shape).arguments;
        const auto second = context_.plan(1).problem(shape).arguments;
        const auto [one, other] = std::ranges::mismatch(first, second, alike);
        if (one != first.end() || other != second.end())
            throw Error("the two builds run on the same data, but their argument {} ({}) differs in type, "
                        "role, size or fill; sweep each, and use `plateau compare`",
                        one - first.begin() + 1, (one != first.end() ? one : other)->name);
    }
}

Group LaunchExecutor::groupOf(std::size_t variant, std::size_t shape) {
    Plan& plan = context_.plan();
    const Spec& spec = plan.spec();
    Group group = context_.variants[variant].groupOn(shape, builds_.at(variant).hash);
    group.kernel = spec.name;
    group.shape = group.askedShape;
    group.device = workerOf(variant).device().model;
    group.scope = timingScopeName(spec.timing.scope);
    group.cache = cacheModeName(spec.timing.cache);
    group.flops = plan.work(spec.flops, shape);
    group.bytes = plan.work(spec.bytes, shape);
    return group;
}

void LaunchExecutor::beginShape(std::size_t shape) {
    context_.reporter.progress.activity = "preparing the data";
    for (std::size_t variant = 0; variant < workers_.size(); ++variant) {
        Problem problem = context_.plan(variant).problem(shape);
        problem.referenceLaunch.unit.target = workers_[variant].target(context_.plan(variant).spec());
        workers_[variant].prepare(std::move(problem));
    }
}

Launch LaunchExecutor::launchOf(const Trial& trial) {
    Plan& plan = context_.plan(trial.variant);
    Launch launch = trial.baseline ? baselineLaunch(trial) : plan.launch({trial.shape, trial.at});
    launch.unit.target = workerOf(trial.variant).target(plan.spec());
    launch.copy = static_cast<int>(trial.variant);
    return launch;
}

Trial LaunchExecutor::baselineTrial(std::size_t shape, std::size_t place, const std::string& name) const {
    return {.shape = shape,
            .at = Point(context_.plan().spec().axes.size(), noValue),
            .baseline = place,
            .facts = {.baseline = name}};
}

void LaunchExecutor::adopt(Trial& trial, const protocol::Compiled& compiled) {
    Facts& facts = trial.facts;
    facts.log = shortLog(compiled.log);
    facts.codeHash = compiled.codeHash;
    facts.buildVerified = compiled.ok;
    facts.reason = compiled.ok ? "" : firstError(facts.log.empty() ? "error: it did not compile" : facts.log);
    facts.measure(fact::compileMs, compiled.ms > 0 ? std::optional(compiled.ms) : std::nullopt);
    if (compiled.code.empty())
        return;
    trial.code = {codeKindOf(launchOf(trial).unit.compiler), fromHex(compiled.code), fromHex(compiled.ptx)};
    if (facts.codeHash.empty()) // A script leaves that to the runner.
        facts.codeHash = machineCodeHash(expandBytes(trial.code->binary));
}

TrialResult LaunchExecutor::check(Trial& trial) {
    Plan& plan = context_.plan(trial.variant);
    const PlannedCell cell{trial.shape, trial.at};
    if (const auto left = trial.baseline ? std::nullopt : plan.remainder(cell))
        return {.status = Status::pruned, .reason = left->reason, .coveredShape = left->coveredShape};
    MeasuringWorker& worker = workerOf(trial.variant);
    const protocol::Outcome prepared = worker.prepared();
    const Launch launch = launchOf(trial);
    Facts& facts = trial.facts;
    facts.deviceId = worker.device().id;
    facts.launch = plan.describeLaunch(launch);
    if (!facts.reason.empty())
        return {.status = Status::compileFailed, .reason = facts.reason};
    facts.buildVerified = true;
    if (prepared.status != Status::ok)
        return resultOf({prepared});

    const auto measured =
        worker.measure({protocol::Check{launch, context_.options.explain && !trial.baseline}}).front();
    const protocol::Outcome& checked = measured.outcome;
    if (checked.compiled)
        adopt(trial, *checked.compiled);
    if (!checked.launch.empty())
        facts.launch = checked.launch;
    facts.outputVerified = checked.verified;
    for (const auto* outcome : {&checked, &prepared})
        for (const auto& [name, number] : outcome->measurements)
            facts.measure(name, number);
    facts.measure(fact::workingSet, trial.baseline ? std::nullopt : plan.workingSet(cell));
    facts.measure(fact::elements, plan.work(plan.spec().elements, trial.shape));
    for (const auto& [name, text] : {std::pair("version", checked.version),
                                     {"tolerance", prepared.note},
                                     {"worst mismatch", checked.note}})
        if (!text.empty())
            facts.notes.emplace_back(name, text);
    return resultOf(measured);
}

std::vector<TrialResult> LaunchExecutor::sample(const std::vector<Trial*>& trials) {
    std::vector<protocol::Message> requests;
    requests.reserve(trials.size());
    for (const Trial* trial : trials)
        requests.emplace_back(protocol::Sample{launchOf(*trial)});
    std::vector<TrialResult> results;
    // Trials come several at a time only where the executor overlaps, and then one worker has them all.
    for (const auto& measured : workerOf(trials.front()->variant).measure(requests)) {
        TrialResult& result = results.emplace_back(resultOf(measured));
        if (result.status == Status::ok && result.ms <= 0)
            result = {.status = Status::launchFailed,
                      .reason = "it took no measurable time; did it launch anything?"};
    }
    return results;
}

bool LaunchExecutor::runsAlike(const Trial& one, const Trial& other) {
    return !one.facts.codeHash.empty() && one.facts.codeHash == other.facts.codeHash &&
           one.facts.launch == other.facts.launch && launchOf(one).values == launchOf(other).values;
}

} // namespace plateau
