#include "core/report/findings.h"

#include "core/analysis/data/axis_roles.h"
#include "core/analysis/explain/resources.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

std::string factChange(CellFact fact, double before, double after) {
    return fmt::format("from {} to {}", formatFact(fact, before), formatFact(fact, after));
}

/// " from 4 to 2" where the cause's two cells both have the fact.
std::string changeAcross(const Terrain& terrain, const Cause& cause, CellFact fact) {
    const Resources resources(terrain);
    const auto before = resources.fact(fact, *cause.inside);
    const auto after = resources.fact(fact, *cause.outside);
    return before && after ? factChange(fact, *before, *after) : "";
}

std::string residencyText(const Terrain& terrain, const Cause& cause) {
    const std::string occupancy = changeAcross(terrain, cause, CellFact::occupancy);
    return "blocks per SM drop " + changeAcross(terrain, cause, CellFact::blocksPerSm) +
           (occupancy.empty() ? "" : " (occupancy " + occupancy + ")");
}

std::string overheadText(const Terrain& terrain, const Cause& cause) {
    const std::string counts = factChange(CellFact::tiles, cause.before, cause.after);
    if (cause.detail.empty())
        return "per-tile overhead grows as the blocks launched go " + counts;
    if (cause.detail.size() == 1)
        return fmt::format("per-tile overhead grows as the tiles along {} go {}", cause.detail, counts);
    const auto& axes = terrain.varyingAxes();
    const std::size_t axis = *std::ranges::find_if(axes, [&](auto one) {
        return tileDimension(terrain.axis(one).name) &&
               terrain.value(*cause.outside, one) < terrain.value(*cause.inside, one);
    });
    const Value& before = terrain.value(*cause.inside, axis);
    const Value& after = terrain.value(*cause.outside, axis);
    return fmt::format(
        "per-tile overhead grows as {} shrinks from {} to {}, making {:.3g} times as many tiles",
        terrain.axis(axis).name, before.text(), after.text(), before.number() / after.number());
}

} // namespace

std::string causeLabel(const Cause& cause) {
    switch (cause.kind) {
    case CauseKind::failure: return cause.detail.substr(0, cause.detail.find(':'));
    case CauseKind::spills: return cause.before > 0 ? "spills grow" : "spills begin";
    case CauseKind::sharedMemory: return "shared memory outgrown";
    case CauseKind::blocksPerSm: return "blocks per SM drop";
    case CauseKind::occupancy: return "occupancy falls";
    case CauseKind::idleSms: return "SMs left idle";
    case CauseKind::cache: return cause.detail + " outgrown";
    case CauseKind::partialWarp: return "warp partly empty";
    case CauseKind::partialWave: return "last wave partly empty";
    case CauseKind::overhead: break;
    }
    return "per-tile overhead";
}

std::string causeText(const Terrain& terrain, const Cause& cause) {
    switch (cause.kind) {
    case CauseKind::failure: return cause.detail;
    case CauseKind::spills:
        return fmt::format("{} (local memory {})", causeLabel(cause),
                           factChange(CellFact::spills, cause.before, cause.after));
    case CauseKind::sharedMemory:
        return fmt::format("a block's shared memory grows {} of an SM's {}, so {}",
                           factChange(CellFact::sharedMemory, cause.before, cause.after),
                           formatBytes(cause.limit), residencyText(terrain, cause));
    case CauseKind::blocksPerSm: return residencyText(terrain, cause);
    case CauseKind::occupancy:
        return fmt::format("occupancy falls {}, as an SM holds too few of the smaller blocks",
                           factChange(CellFact::occupancy, cause.before, cause.after));
    case CauseKind::idleSms:
        return fmt::format("the only wave is left emptier, as the blocks launched go {} on {} SMs",
                           factChange(CellFact::tiles, cause.before, cause.after), formatExact(cause.limit));
    case CauseKind::cache:
        return fmt::format("the working set grows {} and outgrows the {} of {}",
                           factChange(CellFact::workingSet, cause.before, cause.after),
                           formatBytes(cause.limit),
                           cause.detail.size() == 2 ? cause.detail + " cache" : cause.detail);
    case CauseKind::partialWarp:
        return fmt::format("a block of {} threads leaves a warp partly empty (lanes in use {})",
                           formatExact(cause.after), changeAcross(terrain, cause, CellFact::warpFill));
    case CauseKind::partialWave:
        return fmt::format("the {} wave is left {} empty ({} waves, against {})",
                           cause.after < 1 ? "only" : "last",
                           formatFact(CellFact::waveFill, std::ceil(cause.after) - cause.after),
                           formatFixed(cause.after, 2), formatFixed(cause.before, 2));
    case CauseKind::overhead: break;
    }
    return overheadText(terrain, cause);
}

std::string noCauseText(const Terrain& terrain, const Edge& edge) {
    return edge.tie                       ? "a tie within the spreads"
           : awaitsSamples(terrain, edge) ? "too few samples for a cause yet"
                                          : "cause unknown";
}

std::string edgeCauseText(const Terrain& terrain, const Edge& edge) {
    if (edge.kind == EdgeKind::open)
        return "";
    std::vector<std::string> texts;
    for (const Cause& cause : edgeCauses(terrain, edge))
        texts.push_back(causeText(terrain, cause));
    return texts.empty() ? noCauseText(terrain, edge) : join(texts, "; ");
}

std::string edgeSentence(const Terrain& terrain, const Edge& edge) {
    if (edge.kind == EdgeKind::open && edge.side == Side::other)
        return fmt::format("Most other values of {} {}.", terrain.axis(edge.axis).name,
                           edge.skippedBeyond ? "were not run" : "are as fast");
    if (edge.kind == EdgeKind::open)
        return fmt::format("The {} side of {} is open: {}.", sideName(edge.side),
                           terrain.axis(edge.axis).name,
                           edge.skippedBeyond  ? "the cells beyond were not run"
                           : edge.spansProblem ? "its largest tile spans the whole shape"
                                               : "the grid ends there");
    const std::string what = fmt::format("The {} at {}", edgeKindName(edge.kind), edgePlace(terrain, edge));
    if (edgeCauses(terrain, edge).empty() && !edge.tie && !awaitsSamples(terrain, edge))
        return edge.loss ? fmt::format("{} costs {}; its cause is unknown.", what, formatPercent(*edge.loss))
                         : fmt::format("{}: {}; its cause is unknown.", what, edgeDetail(edge));
    const std::string causes = edgeCauseText(terrain, edge);
    return fmt::format("{}{}: {}{}", what, edge.loss ? " costs " + formatPercent(*edge.loss) : "", causes,
                       causes.ends_with('.') ? "" : ".");
}

} // namespace plateau
