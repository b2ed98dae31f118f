#include "core/report/findings.h"

#include "core/analysis/explain/resources.h"
#include "core/report/counter_wording.h"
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
std::string changeAcross(const Terrain& terrain, const FactCause& cause, CellFact fact) {
    const Resources resources(terrain);
    const auto before = resources.fact(fact, *cause.inside);
    const auto after = resources.fact(fact, *cause.outside);
    return before && after ? factChange(fact, *before, *after) : "";
}

std::string residencyText(const Terrain& terrain, const FactCause& cause) {
    const std::string occupancy = changeAcross(terrain, cause, CellFact::occupancy);
    return "blocks per SM drop " + changeAcross(terrain, cause, CellFact::blocksPerSm) +
           (occupancy.empty() ? "" : " (occupancy " + occupancy + ")");
}

std::string factLabel(const FactCause& cause) {
    switch (cause.kind) {
    case CauseKind::failure: return cause.detail.substr(0, cause.detail.find(':'));
    case CauseKind::spills: return cause.before > 0 ? "spills grow" : "spills begin";
    case CauseKind::sharedMemory: return "shared memory outgrown";
    case CauseKind::blocksPerSm: return "blocks per SM drop";
    case CauseKind::occupancy: return "occupancy falls";
    case CauseKind::idleSms: return "SMs left idle";
    case CauseKind::cache: return cause.detail + " outgrown";
    case CauseKind::partialWarp: return "warp partly empty";
    default: return "last wave partly empty";
    }
}

std::string factText(const Terrain& terrain, const FactCause& cause) {
    switch (cause.kind) {
    case CauseKind::failure: return cause.detail;
    case CauseKind::spills:
        return fmt::format("{} (local memory {})", factLabel(cause),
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
    default:
        return fmt::format("the {} wave is left {} empty ({} waves, against {})",
                           cause.after < 1 ? "only" : "last",
                           formatFact(CellFact::waveFill, std::ceil(cause.after) - cause.after),
                           formatFixed(cause.after, 2), formatFixed(cause.before, 2));
    }
}

} // namespace

std::string causeLabel(const Cause& cause) {
    return cause.measured && cause.kind() == cause.measured->kind ? measuredCauseLabel(*cause.measured)
                                                                  : factLabel(cause.fact.value());
}

std::string causeText(const Terrain& terrain, const Cause& cause) {
    if (!cause.measured)
        return factText(terrain, cause.fact.value());
    // The counter has given the occupancy.
    const std::string behind = cause.fact ? factText(terrain, *cause.fact) : "";
    return measuredCauseText(*cause.measured) +
           (behind.empty() ? "" : ", since " + behind.substr(0, behind.find(" (occupancy")));
}

std::string noCauseText(const Reading& reading, const Edge& edge) {
    const Terrain& terrain = *reading.terrain;
    return edge.tie                                     ? "a tie within the spreads"
           : awaitsSamples(terrain, edge)               ? "too few samples for a cause yet"
           : profiledCrossing(reading, edge) != nullptr ? "cause unknown; no counter accounts for it"
                                                        : "cause unknown";
}

std::string edgeCauseText(const Reading& reading, const Edge& edge) {
    if (edge.kind == EdgeKind::open)
        return "";
    std::vector<std::string> texts;
    for (const Cause& cause : edgeCauses(reading, edge))
        texts.push_back(causeText(*reading.terrain, cause));
    return texts.empty() ? noCauseText(reading, edge) : join(texts, "; ");
}

std::string edgeSentence(const Reading& reading, const Edge& edge) {
    const Terrain& terrain = *reading.terrain;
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
    if (edgeCauses(reading, edge).empty() && !edge.tie && !awaitsSamples(terrain, edge))
        return edge.loss ? fmt::format("{} costs {}; its cause is unknown.", what, formatPercent(*edge.loss))
                         : fmt::format("{}: {}; its cause is unknown.", what, edgeDetail(edge));
    const std::string causes = edgeCauseText(reading, edge);
    return fmt::format("{}{}: {}{}", what, edge.loss ? " costs " + formatPercent(*edge.loss) : "", causes,
                       causes.ends_with('.') ? "" : ".");
}

} // namespace plateau
