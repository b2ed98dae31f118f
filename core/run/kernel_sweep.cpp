#include "core/model/shape.h"
#include "core/run/identity.h"
#include "core/run/shape_sweep.h"
#include "core/support/system.h"
#include "core/support/text.h"

namespace plateau {
namespace {

Sweep kernelHeader(Session& session, Rig& rig) {
    Plan& plan = session.plan;
    const Spec& spec = plan.spec();
    auto parts = buildParts(plan);
    parts["compiler"] = rig.compilerVersion();
    parts["target"] = rig.target();

    Sweep header = makeHeader(plan, session.request);
    header.about["device"] = rig.device().model;
    header.about["driver"] = rig.device().driver;
    header.builds = {makeBuild(spec, parts, session.request.label)};
    for (std::size_t shape = 0; shape < spec.shapes.size(); ++shape)
        header.groups.push_back({.build = header.builds.front().hash,
                                 .kernel = spec.name,
                                 .shape = formatShape(spec.shapes[shape]),
                                 .askedShape = formatShape(spec.shapes[shape]),
                                 .dimensions = join(spec.dimensions, ","),
                                 .device = rig.device().model,
                                 .scope = std::string(timingScopeName(spec.timing.scope)),
                                 .cache = std::string(cacheModeName(spec.timing.cache)),
                                 .flops = plan.work(spec.flops, shape),
                                 .bytes = plan.work(spec.bytes, shape)});
    return header;
}

void measureShapes(Session& session, Rig& rig, CompilePool& pool) {
    const Sweep header = kernelHeader(session, rig);
    session.begin(header);
    const auto cellsPerShape =
        static_cast<double>(session.plan.runnable()) / static_cast<double>(header.groups.size());
    for (std::size_t shape = 0; shape < header.groups.size(); ++shape) {
        ShapeSweep sweep(session, rig, pool, shape, header.groups[shape]);
        session.monitor.estimate = [&]() -> std::optional<double> {
            const auto left = sweep.secondsLeft();
            if (!left)
                return std::nullopt;
            return *left + static_cast<double>(header.groups.size() - shape - 1) * cellsPerShape *
                               sweep.secondsPerCell();
        };
        sweep.run();
        session.monitor.estimate = nullptr;
    }
}

void compileEveryCell(Session& session, Rig& rig, CompilePool& pool) {
    Progress& progress = session.monitor.progress;
    progress.activity = "compiling";
    for (const auto& cell : session.plan.cells()) {
        if (!cell.skipped.empty()) {
            session.count(true);
            continue;
        }
        Unit unit = session.plan.launch(cell).unit;
        unit.target = rig.target();
        pool.submit(0, unit);
    }
    while (progress.done < progress.total) {
        progress.fraction = static_cast<double>(progress.done) / static_cast<double>(progress.total);
        session.monitor.beat();
        if (const auto result = pool.take(std::chrono::milliseconds(20)))
            session.count(!result->compiled.ok);
    }
}

void trimCache() {
    WorkerClient([] {}).call<protocol::Done>(protocol::TrimCache{});
}

} // namespace

void runKernelSweep(Session& session) {
    Rig rig(session.plan, session.request.device, session.monitor);
    CompilePool pool(session.request.jobs > 0 ? session.request.jobs : usableCores());
    // Before as well as after, or sweeps that are always stopped early would never trim it.
    trimCache();
    (session.request.compileOnly ? compileEveryCell : measureShapes)(session, rig, pool);
    trimCache();
    session.result.compiled = pool.tally().compiled;
    session.result.cached = pool.tally().cached;
}

} // namespace plateau
