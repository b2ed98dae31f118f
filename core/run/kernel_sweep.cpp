#include "core/model/shape.h"
#include "core/run/execute/rule_points.h"
#include "core/run/identity.h"
#include "core/run/shape_sweep.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// Builds of a kernel share one worker and its data. Each script is a worker of its own.
class MeasuringWorkers {
public:
    explicit MeasuringWorkers(Session& session)
        : first_(session.plan(), session.site, session.request.device, session.reporter) {
        if (session.paired() && session.plan().spec().backend == Backend::python)
            second_.emplace(*session.lanes[1].plan, session.site, session.request.device, session.reporter,
                            false);
        admit(session);
    }

    MeasuringWorker& of(const BuildVariant& lane) {
        return second_ && lane.side == side::second ? *second_ : first_;
    }

    void admit(const Session& session) {
        for (const BuildVariant& lane : session.lanes)
            of(lane).admit(*lane.plan);
    }

private:
    MeasuringWorker first_;
    std::optional<MeasuringWorker> second_;
};

/// The plans so far knew neither the device's properties nor where the rules of thumb land on it.
void fitToDevice(Session& session, MeasuringWorkers& rigs) {
    MeasuringWorker& rig = rigs.of(session.lanes.front());
    const auto replan = [&](const std::vector<Axis>& axes) {
        session.makePlans([&](Spec& spec) {
            spec.properties = rig.device().properties;
            spec.axes = axes;
        });
        rigs.admit(session);
    };
    if (std::ranges::any_of(session.lanes,
                            [](const BuildVariant& lane) { return lane.plan->usesProperties(); }))
        replan(std::vector(session.plan().spec().axes));
    if (const auto axes = session.request.again.empty() ? withRulePoints(session.plan(), rig) : std::nullopt)
        replan(*axes);
}

/// Two builds run on the same buffers, and are checked against the first one's reference.
void checkSameBuffers(const Session& session) {
    const auto alike = [](const Argument& a, const Argument& b) {
        return std::tie(a.type, a.role, a.count, a.fill.kind, a.fill.low, a.fill.high) ==
               std::tie(b.type, b.role, b.count, b.fill.kind, b.fill.low, b.fill.high);
    };
    for (std::size_t shape = 0; session.paired() && shape < session.plan().spec().shapes.size(); ++shape) {
        const auto first = session.plan().problem(shape).arguments;
        const auto second = session.lanes[1].plan->problem(shape).arguments;
        const auto [one, other] = std::ranges::mismatch(first, second, alike);
        if (one != first.end() || other != second.end())
            throw Error("the two builds run on the same data, but their argument {} ({}) differs in type, "
                        "role, size or fill; sweep each, and use `plateau compare`",
                        one - first.begin() + 1, (one != first.end() ? one : other)->name);
    }
}

std::vector<VariantOnShape> tracksOf(const Session& session, MeasuringWorkers& rigs,
                                     const std::vector<Build>& builds, std::size_t shape) {
    Plan& plan = session.plan();
    const Spec& spec = plan.spec();
    std::vector<VariantOnShape> tracks;
    for (const BuildVariant& lane : session.lanes) {
        const Group group{.build = builds[tracks.size()].hash,
                          .kernel = spec.name,
                          .shape = formatShape(spec.shapes[shape]),
                          .askedShape = formatShape(spec.shapes[shape]),
                          .dimensions = join(spec.dimensions, ","),
                          .device = rigs.of(lane).device().model,
                          .scope = std::string(timingScopeName(spec.timing.scope)),
                          .cache = std::string(cacheModeName(spec.timing.cache)),
                          .flops = plan.work(spec.flops, shape),
                          .bytes = plan.work(spec.bytes, shape)};
        tracks.push_back({&lane, &rigs.of(lane), tracks.size(), shape, lane.mark(group)});
    }
    return tracks;
}

void measureShapes(Session& session, MeasuringWorkers& rigs, CompilePool& pool) {
    checkSameBuffers(session);
    std::vector<Build> builds;
    for (const BuildVariant& lane : session.lanes) {
        const Spec& spec = lane.plan->spec();
        auto parts = buildParts(*lane.plan);
        parts["compiler"] = rigs.of(lane).compilerVersion(spec);
        parts["target"] = rigs.of(lane).target(spec);
        // Another scalar, such as a loop's count, makes another build of the very same code.
        if (session.paired() &&
            describeArguments(session.plan().spec()) != describeArguments(session.lanes[1].plan->spec()))
            parts["arguments"] = describeArguments(spec);
        builds.push_back(makeBuild(spec, parts, lane.label));
    }
    const std::size_t shapes = session.plan().spec().shapes.size();
    std::vector<Group> groups;
    for (std::size_t shape = 0; shape < shapes; ++shape)
        for (const VariantOnShape& track : tracksOf(session, rigs, builds, shape))
            groups.push_back(track.group);

    const protocol::DeviceFacts& device = rigs.of(session.lanes.front()).device();
    Sweep notes{.about = {{"device", device.model}, {"driver", device.driver}}};
    if (!device.reference.empty())
        notes.about["reference"] = device.reference;
    setDeviceProperties(notes, device.properties);
    const Sweep header = session.makeHeader(builds, groups, notes.about);

    const auto cellsPerShape =
        static_cast<double>(std::min(session.plan().runnable(), session.reporter.progress.total)) /
        static_cast<double>(shapes);
    for (std::size_t shape = 0; shape < shapes; ++shape) {
        ShapeSweep sweep(session, pool, tracksOf(session, rigs, builds, shape));
        const double cellsLater = static_cast<double>(shapes - shape - 1) * cellsPerShape;
        session.reporter.estimate = [&]() -> std::optional<double> {
            const auto left = sweep.secondsLeft();
            return left ? std::optional(*left + cellsLater * sweep.secondsPerCell()) : std::nullopt;
        };
        sweep.prepare();
        // Only now, so that a reference that fails leaves no empty sweep behind.
        if (shape == 0)
            session.begin(header);
        sweep.run();
        session.reporter.estimate = nullptr;
    }
}

void compileEveryCell(Session& session, MeasuringWorkers& rigs, CompilePool& pool) {
    Progress& progress = session.reporter.progress;
    progress.activity = "compiling";
    progress.total = session.plan().cells().size() * session.lanes.size();
    for (const BuildVariant& lane : session.lanes) {
        for (const auto& cell : lane.plan->cells()) {
            if (!cell.skipped.empty()) {
                session.count(true);
                continue;
            }
            CompileUnit unit = lane.plan->launch(cell).unit;
            unit.target = rigs.of(lane).target(lane.plan->spec());
            pool.submit(0, unit);
        }
    }
    while (progress.done < progress.total) {
        progress.fraction = static_cast<double>(progress.done) / static_cast<double>(progress.total);
        session.reporter.beat();
        if (const auto result = pool.take(std::chrono::milliseconds(20)))
            session.count(!result->compiled.ok);
    }
}

void trimCache(Site& site) {
    WorkerClient([] {}, site).call<protocol::Done>(protocol::TrimCache{});
}

} // namespace

void runKernelSweep(Session& session) {
    if (session.request.compileOnly && session.request.spec.backend == Backend::python)
        throw Error("--compile-only fills Plateau's own cache, which a script does not use");
    MeasuringWorkers rigs(session);
    // Before as well as after, or sweeps that are always stopped early would never trim it.
    trimCache(session.site);
    fitToDevice(session, rigs);
    CompilePool pool(session.site,
                     std::max((session.request.jobs > 0 ? session.request.jobs : session.site.cores()) /
                                  session.request.sharers,
                              1U));
    (session.request.compileOnly ? compileEveryCell : measureShapes)(session, rigs, pool);
    trimCache(session.site);
    session.result.compiled = pool.tally().compiled;
    session.result.cached = pool.tally().cached;
}

} // namespace plateau
