#include "core/report/findings.h"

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
std::string changeAcross(const Grid& grid, const Cause& cause, CellFact fact) {
    const Resources resources(grid);
    const auto before = resources.fact(fact, *grid[cause.inside].configuration);
    const auto after = resources.fact(fact, *grid[cause.outside].configuration);
    return before && after ? factChange(fact, *before, *after) : "";
}

std::string residencyText(const Grid& grid, const Cause& cause) {
    const std::string occupancy = changeAcross(grid, cause, CellFact::occupancy);
    return "blocks per SM drop " + changeAcross(grid, cause, CellFact::blocksPerSm) +
           (occupancy.empty() ? "" : " (occupancy " + occupancy + ")");
}

std::string overheadText(const Grid& grid, const Cause& cause) {
    const std::string counts = factChange(CellFact::tiles, cause.before, cause.after);
    if (cause.detail.empty())
        return "per-tile overhead grows as the blocks launched go " + counts;
    if (cause.detail.size() == 1)
        return fmt::format("per-tile overhead grows as the tiles along {} go {}", cause.detail, counts);
    const auto before = grid.at(cause.inside);
    const auto after = grid.at(cause.outside);
    const auto axis = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    return fmt::format(
        "per-tile overhead grows as {} shrinks from {} to {}, making {:.3g} times as many tiles",
        grid.axes()[axis].name, before[axis].text(), after[axis].text(),
        before[axis].number() / after[axis].number());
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

std::string causeText(const Grid& grid, const Cause& cause) {
    switch (cause.kind) {
    case CauseKind::failure: return cause.detail;
    case CauseKind::spills:
        return fmt::format("{} (local memory {})", causeLabel(cause),
                           factChange(CellFact::spills, cause.before, cause.after));
    case CauseKind::sharedMemory:
        return fmt::format("a block's shared memory grows {} of an SM's {}, so {}",
                           factChange(CellFact::sharedMemory, cause.before, cause.after),
                           formatBytes(cause.limit), residencyText(grid, cause));
    case CauseKind::blocksPerSm: return residencyText(grid, cause);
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
                           formatExact(cause.after), changeAcross(grid, cause, CellFact::warpFill));
    case CauseKind::partialWave:
        return fmt::format("the {} wave is left {} empty ({} waves, against {})",
                           cause.after < 1 ? "only" : "last",
                           formatFact(CellFact::waveFill, std::ceil(cause.after) - cause.after),
                           formatFixed(cause.after, 2), formatFixed(cause.before, 2));
    case CauseKind::overhead: break;
    }
    return overheadText(grid, cause);
}

std::string edgeCauseText(const Grid& grid, const Edge& edge) {
    if (edge.kind == EdgeKind::open)
        return "";
    std::vector<std::string> texts;
    for (const Cause& cause : edgeCauses(grid, edge))
        texts.push_back(causeText(grid, cause));
    return texts.empty() ? "cause unknown" : join(texts, "; ");
}

std::string edgeSentence(const Grid& grid, const Edge& edge) {
    if (edge.kind == EdgeKind::open)
        return fmt::format("The {} side of {} is open: {}.", sideName(edge.side), grid.axes()[edge.axis].name,
                           edge.skippedBeyond  ? "the cells beyond were not run"
                           : edge.spansProblem ? "its largest tile spans the whole shape"
                                               : "the grid ends there");
    const std::string what = fmt::format("The {} at {}", edgeKindName(edge.kind), edgePlace(grid, edge));
    if (edgeCauses(grid, edge).empty())
        return edge.loss ? fmt::format("{} costs {}; its cause is unknown.", what, formatPercent(*edge.loss))
                         : fmt::format("{}: {}; its cause is unknown.", what, edgeDetail(grid, edge));
    const std::string causes = edgeCauseText(grid, edge);
    return fmt::format("{}{}: {}{}", what, edge.loss ? " costs " + formatPercent(*edge.loss) : "", causes,
                       causes.ends_with('.') ? "" : ".");
}

} // namespace plateau
