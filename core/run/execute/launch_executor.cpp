#include "core/run/execute/launch_executor.h"

#include "core/run/execute/cross_check.h"
#include "core/run/identity.h"
#include "core/run/kernel/rule_points.h"
#include "core/support/packing.h"
#include "core/support/text.h"
#include "core/worker/compile/machine_code.h"

#include <algorithm>

namespace plateau {
namespace {

constexpr const char* goesFurthest = "agrees with the others, as far as those write";

/// A template error can run to megabytes, in every cell.
std::string shortLog(const std::string& log) {
    constexpr std::size_t mostBytes = 16'000;
    return log.size() <= mostBytes
               ? log
               : log.substr(0, log.rfind('\n', mostBytes) + 1) + "[the rest is left out]\n";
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

MeasuringWorker& LaunchExecutor::addWorker(const WorkerKind& kind, MeasuringWorker::Greeting greeting) {
    return workers_.emplace_back(
        kind, std::move(greeting),
        protocol::OpenDevice{context_.plan().spec().can().needsGpu,
                             context_.options.request.device.value_or(0),
                             context_.options.compileOnly || context_.options.explain},
        context_.plan().spec().timing.timeout, context_.site, context_.reporter);
}

std::size_t LaunchExecutor::lookahead() const {
    if (!abilities().compiles && !firstWorker().device().compilesAhead)
        return 1;
    // Where compilers would disturb the timing, they work in bursts, so that cells still fill in all along.
    // Otherwise they have enough to do while the reference or a slow cell holds the driver up.
    return std::size_t{context_.compilers()} * (overlaps() ? 32 : 4);
}

std::size_t LaunchExecutor::width() const {
    const std::size_t jobs = std::min<std::size_t>(context_.compilers(), lookahead());
    // Some are being checked, and a compiler that is done must find its next.
    return overlaps() ? jobs + jobs / 8 + 1 : jobs;
}

ExecutorFacts LaunchExecutor::setUp() {
    const auto& variants = context_.variants;
    for (std::size_t variant = 0; variant < variants.size(); ++variant)
        workerOf(variant).admit(context_.plan(variant));
    fitToDevice();
    checkSameBuffers();
    const auto inputs = firstInputs();
    for (std::size_t variant = 0; variant < context_.builds.count(); ++variant) {
        const Spec& spec = context_.plan(variant).spec();
        auto parts = buildParts(context_.plan(variant), true);
        parts["compiler"] = compilerOf(variant);
        parts["target"] = workerOf(variant).target(spec);
        // Another scalar, such as a loop's count, makes another build of the very same code.
        if (variants.size() > 1 &&
            describeArguments(context_.plan(0).spec()) != describeArguments(context_.plan(1).spec()))
            parts["arguments"] = describeArguments(spec);
        records_.emplace_back(context_, variant, folderOf(variant), parts, inputs[variant]);
    }
    std::vector<Build> builds;
    for (const BuildRecord& record : records_)
        builds.push_back(record.build());
    const protocol::DeviceFacts& device = workerOf(0).device();
    Sweep notes{.about = {{"device", device.model}, {"driver", device.driver}}};
    if (!device.reference.empty())
        notes.about["reference"] = device.reference;
    setDeviceProperties(notes, device.properties);
    const Spec& spec = context_.plan().spec();
    return {.builds = builds,
            .about = notes.about,
            .setting = {.compiler = compilerOf(0),
                        .target = workerOf(0).target(spec),
                        .absence = device.absence,
                        .targetChosen = !spec.target.empty() || spec.needs}};
}

std::string LaunchExecutor::compilerOf(std::size_t variant) {
    return workerOf(variant).compilerVersion(context_.plan(variant).spec());
}

void LaunchExecutor::admitInputs(std::size_t variant) {
    Inputs inputs = workerOf(variant).takeInputs();
    // A worker for compiled code may have loaded either build's.
    if (records_.size() > 1 && abilities().compiles) {
        BuildRecord& other = recordOf(variant + 1);
        std::erase_if(inputs, [&](const auto& input) { return other.hashOf(input.first) == input.second; });
    }
    recordOf(variant).admit(inputs);
    recordOf(0).checkData();
}

/// The plans so far knew neither the device's properties nor where the rules of thumb land on it.
void LaunchExecutor::fitToDevice() {
    if (!workerOf(0).device().absence.empty())
        return;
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
    if (const auto axes = context_.options.again.empty() && !context_.options.once
                              ? withRulePoints(context_.plan(), workerOf(0))
                              : std::nullopt)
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
    Group group = context_.variants[variant].groupOn(shape, recordOf(variant).build().hash);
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
    shape_ = shape;
    agreement_ = dissent_ = {};
    for (std::size_t worker = 0; worker < workers_.size(); ++worker) {
        workers_[worker].prepare(problemFor(worker, shape));
        admitInputs(worker);
    }
}

Problem LaunchExecutor::problemFor(std::size_t worker, std::size_t shape) {
    // A script brings its own data and reference.
    Plan& plan = context_.plan(abilities().compiles ? 0 : worker);
    Problem problem = plan.problem(shape);
    problem.referenceLaunch.unit.target = workers_[worker].target(plan.spec());
    problem.run = run_;
    return problem;
}

std::vector<Launch> LaunchExecutor::panelFor(std::size_t worker, std::size_t shape) {
    std::vector<Launch> panel;
    if (abilities().compiles ? !context_.plan().spec().reference.where.empty()
                             : !workers_[worker].device().crossChecks)
        return panel;
    for (std::size_t variant = 0; variant < context_.builds.count(); ++variant) {
        for (Point& at : &workerOf(variant) == &workers_[worker] ? panelOf(context_.plan(variant), shape)
                                                                 : std::vector<Point>())
            panel.push_back(launchOf({variant, shape, std::move(at)}));
    }
    return panel;
}

void LaunchExecutor::crossCheck(std::size_t shape) {
    for (std::size_t worker = 0; worker < workers_.size(); ++worker) {
        if (const auto panel = panelFor(worker, shape);
            !panel.empty() && workers_[worker].prepared().status == Status::ok) {
            findPeer(worker, shape, panel);
            admitInputs(worker);
        }
    }
}

void LaunchExecutor::findPeer(std::size_t worker, std::size_t shape, const std::vector<Launch>& panel) {
    context_.reporter.progress.activity = "comparing the cells' outputs";
    hurry(panel, shape);
    // A script may compile within its time-out.
    const Majority majority = prepareWithMajority(workers_[worker], problemFor(worker, shape), panel,
                                                  abilities().compiles ? 1 : 15);
    dissent_.at(worker) = majority.dissent;
    if (majority.size > 0)
        agreement_.at(worker) = majority.size == 1
                                    ? goesFurthest
                                    : fmt::format("agrees with at least {} of {} that were compared",
                                                  majority.size, majority.voters);
}

Launch LaunchExecutor::launchOf(const Trial& trial) {
    Plan& plan = context_.plan(trial.variant);
    Launch launch = trial.baseline ? baselineLaunch(trial) : plan.launch({trial.shape, trial.at});
    launch.unit.target = workerOf(trial.variant).target(plan.spec());
    launch.copy = static_cast<int>(trial.variant);
    if (!abilities().compiles)
        launch.unit.sources = recordOf(trial.variant).build().hash;
    return launch;
}

Trial LaunchExecutor::baselineTrial(std::size_t shape, std::size_t place, const std::string& name) const {
    return {.shape = shape,
            .at = Point(context_.plan().spec().axes.size(), noValue),
            .baseline = place,
            .facts = {.baseline = name}};
}

void LaunchExecutor::adopt(Trial& trial, const protocol::Compiled& compiled) {
    recordOf(trial.variant).admit(compiled.inputs);
    Facts& facts = trial.facts;
    facts.log = shortLog(compiled.log);
    facts.codeHash = compiled.codeHash;
    facts.buildVerified = compiled.ok;
    facts.reason = compiled.ok ? "" : firstError(facts.log.empty() ? "error: it did not compile" : facts.log);
    facts.measure(fact::compileMs, compiled.ms > 0 ? std::optional(compiled.ms) : std::nullopt);
    trial.resources = compiled.resources;
    if (!compiled.compiler.empty() && compiled.compiler != compilerOf(trial.variant))
        facts.notes.emplace_back("compiler", compiled.compiler);
    if (compiled.code.empty())
        return;
    const CodeKind kind = compiled.isCubin || !abilities().compiles ? CodeKind::cubin
                          : abilities().needsGpu                    ? CodeKind::nvccLibrary
                                                                    : CodeKind::hostLibrary;
    trial.code = {kind, fromHex(compiled.code), fromHex(compiled.ptx)};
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

    const std::size_t place = &worker == &workers_.front() ? 0 : 1;
    std::string& agreement = agreement_.at(place);
    // A baseline has promised to match a reference, but not the cells.
    const protocol::Check request{launch, context_.options.explain && !trial.baseline,
                                  agreement.empty() || !trial.baseline};
    auto measured = worker.measure({request}).front();
    const bool overturns = measured.outcome.goesFurther;
    if (overturns) {
        worker.prepare(withPeer(problemFor(place, trial.shape), launch));
        agreement = goesFurthest;
        measured = worker.measure({request}).front();
    }
    admitInputs(trial.variant);
    if (!agreement.empty() && isOutvoted(measured.outcome))
        measured.outcome.reason = "it disagrees with most other configurations: " +
                                  replaceAll(measured.outcome.reason, "the reference", "theirs");
    const protocol::Outcome& checked = measured.outcome;
    if (checked.compiled)
        adopt(trial, *checked.compiled);
    if (!checked.launch.empty())
        facts.launch = checked.launch;
    facts.outputVerified = checked.verified && agreement.empty();
    for (const auto* outcome : {&checked, &prepared})
        for (const auto& [name, number] : outcome->measurements)
            facts.measure(name, number);
    facts.measure(fact::workingSet, trial.baseline ? std::nullopt : plan.workingSet(cell));
    facts.measure(fact::elements, plan.work(plan.spec().elements, trial.shape));
    for (const auto& [name, text] : {std::pair("version", checked.version),
                                     {crossCheckNote, checked.verified ? agreement : ""},
                                     {dissentNote, agreement.empty() ? dissent_.at(place) : ""},
                                     {preHookNote, checked.preHook},
                                     {"tolerance", prepared.note},
                                     {"worst mismatch", checked.note}})
        if (!text.empty())
            facts.notes.emplace_back(name, text);
    TrialResult result = resultOf(measured);
    result.overturns =
        overturns ? "it leaves the end of its output unwritten, which another configuration writes" : "";
    return result;
}

std::vector<TrialResult> LaunchExecutor::sample(const std::vector<Trial*>& trials) {
    std::vector<TrialResult> results;
    for (auto first = trials.begin();
         first != trials.end() && std::ssize(results) == first - trials.begin();) {
        const std::size_t variant = (*first)->variant;
        std::vector<protocol::Message> requests;
        for (; first != trials.end() && &workerOf((*first)->variant) == &workerOf(variant); ++first)
            requests.emplace_back(protocol::Sample{launchOf(**first)});
        for (const auto& measured : workerOf(variant).measure(requests)) {
            TrialResult& result = results.emplace_back(resultOf(measured));
            // Each of two workers sees the other.
            result.deviceShared = result.deviceShared && workers_.size() == 1;
            if (result.status == Status::ok && result.ms <= 0)
                result = {.status = Status::launchFailed,
                          .reason = "it took no measurable time; did it launch anything?"};
        }
        admitInputs(variant);
    }
    return results;
}

protocol::Outcome LaunchExecutor::ask(const Trial& trial, const protocol::Message& request) {
    protocol::Outcome outcome = workerOf(trial.variant).measure({request}).front().outcome;
    admitInputs(trial.variant);
    outcome.deviceShared = outcome.deviceShared && workers_.size() == 1;
    return outcome;
}

protocol::Outcome LaunchExecutor::profile(const Trial& trial, const std::vector<std::string>& names) {
    if (profiling_ != &workerOf(trial.variant))
        endProfile();
    profiling_ = &workerOf(trial.variant);
    return ask(trial, protocol::Profile{launchOf(trial), names});
}

void LaunchExecutor::endProfile() {
    if (MeasuringWorker* holder = std::exchange(profiling_, nullptr);
        holder != nullptr && holder->number() != 0)
        holder->worker().call<protocol::Done>(protocol::EndProfile{});
}

protocol::Outcome LaunchExecutor::burst(const Trial& trial, double seconds) {
    return ask(trial, protocol::Burst{launchOf(trial), seconds});
}

protocol::Outcome LaunchExecutor::trace(const Trial& trial) {
    return ask(trial, protocol::Trace{launchOf(trial)});
}

void LaunchExecutor::dropWorkers() {
    for (MeasuringWorker& worker : workers_)
        worker.drop();
}

bool LaunchExecutor::runsAlike(const Trial& one, const Trial& other) {
    return (workers_.size() == 1 || !abilities().compiles) && !one.facts.codeHash.empty() &&
           one.facts.codeHash == other.facts.codeHash && one.facts.launch == other.facts.launch &&
           launchOf(one).values == launchOf(other).values;
}

} // namespace plateau
