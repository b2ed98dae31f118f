#include "core/report/wording.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"

#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace plateau {
namespace {

/// ", all at bk = 32" where the plateau keeps to one value of some axes.
std::string commonGround(const Grid& grid, const std::vector<std::size_t>& cells) {
    std::vector<std::string> fixed;
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis) {
        const auto& values = grid.axes()[axis].values;
        const std::size_t first = grid.coordinate(cells.front(), axis);
        if (values.size() > 1 &&
            std::ranges::all_of(cells, [&](auto cell) { return grid.coordinate(cell, axis) == first; }))
            fixed.push_back(grid.axes()[axis].name + " = " + values[first].text());
    }
    return fixed.empty() ? "" : ", all at " + joinAsList(fixed);
}

std::string commonestFailure(const Grid& grid, const std::vector<std::size_t>& cells) {
    std::map<std::string, int> votes;
    for (const auto cell : cells)
        if (grid[cell].state != CellState::measured)
            ++votes[std::string(grid[cell].configuration != nullptr
                                    ? statusName(grid[cell].configuration->status)
                                    : "no row")];
    const auto most = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
    return most == votes.end() ? "" : most->first;
}

std::string cellWithFigures(const Grid& grid, std::size_t cell) {
    const std::string hidden = hiddenSettings(grid, cell);
    return fmt::format("{}{}: {}.", cellName(grid, cell), hidden.empty() ? "" : " with " + hidden,
                       medianWithSpread(grid.summary(cell), scaleOf(grid)));
}

std::string hardestEdge(const Grid& grid, const Reading& reading) {
    const auto hardness = [](const Edge& edge) {
        return edge.kind == EdgeKind::wall ? 1e9 : edge.loss.value_or(0);
    };
    const auto edge = std::ranges::max_element(reading.edges, {}, hardness);
    if (edge == reading.edges.end() || edge->kind == EdgeKind::open)
        return "";
    const std::string place = edgePlace(grid, *edge);
    if (edge->kind == EdgeKind::wall)
        return fmt::format(" The plateau ends at a wall at {} ({}).", place, edgeDetail(grid, *edge));
    return fmt::format(" The steepest edge is the {} at {} ({}).", edgeKindName(edge->kind), place,
                       edgeDetail(grid, *edge));
}

std::string strayCells(const Grid& grid, const Reading& reading) {
    auto strays = reading.cellsWith(Role::stray);
    std::ranges::stable_sort(strays, {}, [&](auto cell) { return grid[cell].cost; });
    return strays.empty() ? ""
                          : fmt::format(" As fast, but on no plateau: {}.",
                                        cellNames(grid, strays, strays.size() == 2 ? 2 : 1));
}

} // namespace

Scale scaleOf(const Grid& grid) {
    return {grid.ranking().empty() ? 1 : grid.summary(grid.ranking().front()).median, grid.metric().unit};
}

std::string headline(const Grid& grid, const Reading& reading) {
    const std::string_view noun = cellNoun(grid);
    const std::size_t measured = grid.count(CellState::measured);
    if (measured == 0) {
        const std::size_t tried = grid.size() - grid.count(CellState::untried);
        return tried == 0 || grid.sweep().state == SweepState::running
                   ? "Nothing is measured yet"
                   : fmt::format("Nothing was measured: of {}, none ran correctly", formatCount(tried, noun));
    }
    if (reading.verdict == Verdict::flat && reading.sawtooth)
        return fmt::format("Flat at the multiples of {} along {}: all are within {}",
                           reading.sawtooth->period, grid.axes()[reading.sawtooth->axis].name,
                           formatPercent(reading.level));
    if (reading.verdict == Verdict::flat)
        return fmt::format("Flat: all {} are within {}", formatCount(measured, noun),
                           formatPercent(reading.level));
    if (measured < 3)
        return fmt::format("Only {} measured: too few for a plateau", formatCount(measured, noun));
    if (reading.plateaus.empty())
        return fmt::format("No plateau: no three neighbouring {}s are within {} of the fastest", noun,
                           formatPercent(std::max(cliffLoss, reading.level)));

    const auto& cells = reading.plateaus.front();
    const auto borderline =
        std::ranges::count_if(cells, [&](auto cell) { return reading.roles[cell] == Role::borderline; });
    const std::size_t others = reading.plateaus.size() - 1;
    return fmt::format(
        "{} of {} within {}{}{}{}", reading.verdict == Verdict::narrow ? "Narrow plateau" : "Plateau",
        formatCount(cells.size(), noun), formatPercent(reading.level),
        borderline > 0 ? fmt::format(" ({} borderline)", borderline) : "", commonGround(grid, cells),
        others > 0 ? ", and " + formatCount(others, "other plateau") : "");
}

std::string subline(const Grid& grid, const Reading& reading) {
    if (reading.pick)
        return "Steadiest pick " + cellWithFigures(grid, *reading.pick) + hardestEdge(grid, reading) +
               strayCells(grid, reading);
    if (reading.best)
        return fmt::format("The fastest{} is {}", reading.spikes.empty() ? "" : ", a spike,",
                           cellWithFigures(grid, *reading.best));
    for (const CellState state : {CellState::failed, CellState::skipped}) {
        for (std::size_t cell = 0; cell < grid.size(); ++cell) {
            if (grid[cell].state != state)
                continue;
            const std::string reason = oneLine(grid.table().reason(*grid[cell].configuration));
            return fmt::format("For example {}: {}{}", cellName(grid, cell),
                               statusName(grid[cell].configuration->status),
                               reason.empty() ? "." : ": " + reason);
        }
    }
    return "";
}

std::string medianWithSpread(const Summary& summary, const Scale& scale) {
    return fmt::format("{}, spread {}", scale.withUnit(summary.median),
                       summary.spread ? scale.spreadWithUnit(*summary.spread) : "unknown");
}

std::string countsText(const ConfigurationTable& table) {
    return fmt::format("{}, {} measured", formatCount(table.configurations(), "configuration"),
                       formatCount(table.configurations() - table.failed()));
}

std::string edgeName(const Grid& grid, const Edge& edge) {
    return fmt::format("{} {}", grid.axes()[edge.axis].name, sideName(edge.side));
}

std::string edgePlace(const Grid& grid, const Edge& edge) {
    const GridAxis& axis = grid.axes()[edge.axis];
    const std::size_t coordinate = edgeCoordinate(grid, edge).value_or(0);
    // Along a ridge the edge lies at another value for every cell.
    const auto there = std::ranges::count_if(
        edge.outside, [&](auto cell) { return grid.coordinate(cell, edge.axis) == coordinate; });
    return 2 * there > std::ssize(edge.outside)
               ? axis.name + " = " + axis.values[coordinate].text()
               : fmt::format("the {} side of {}", sideName(edge.side), axis.name);
}

std::string edgeDetail(const Grid& grid, const Edge& edge) {
    if (edge.loss)
        return formatLoss(*edge.loss);
    if (edge.kind == EdgeKind::wall)
        return commonestFailure(grid, edge.outside);
    return edge.skippedBeyond ? "not run beyond" : edge.spansProblem ? "spans the shape" : "end of grid";
}

std::string repeatsText(const std::vector<Summary>& summaries) {
    std::set<std::uint32_t> reps;
    std::set<SpreadKind> kinds;
    for (const Summary& summary : summaries) {
        reps.insert(summary.reps);
        if (summary.spread)
            kinds.insert(summary.kind);
    }
    if (reps.empty())
        return "";
    if (kinds.empty())
        return "no spread in the data";
    std::vector<std::string> figures{"median"};
    for (const SpreadKind kind : kinds)
        figures.emplace_back(kind == SpreadKind::asGiven ? "spread as given" : spreadKindName(kind));
    reps.erase(0);
    if (reps.empty())
        return joinAsList(figures);
    const std::string range = reps.size() > 1 ? fmt::format("{} to {}", *reps.begin(), *reps.rbegin())
                                              : std::to_string(*reps.begin());
    return fmt::format("{} of {} samples", joinAsList(figures), range);
}

std::string caption(const Grid& grid) {
    const Group& group = grid.group();
    std::vector<Summary> summaries;
    for (std::size_t cell = 0; cell < grid.size(); ++cell)
        if (grid[cell].state == CellState::measured)
            summaries.push_back(grid[cell].configuration->summary);
    std::vector<std::string> pieces{group.device, shapeText(group), buildText(grid.sweep(), group),
                                    timingText(group), repeatsText(summaries)};
    for (const auto& pin : grid.pins())
        pieces.push_back(pin.name + " = " + pin.value.text());
    std::vector<std::string> collapsed;
    for (const auto axis : grid.collapsedAxes())
        collapsed.push_back(grid.sweep().axes[axis].name);
    if (!collapsed.empty())
        pieces.push_back(fmt::format("{} row over {}", collapseName(grid.collapse()), joinAsList(collapsed)));

    bool buildUnverified = false;
    bool outputUnverified = false;
    bool allAgree = true;
    for (std::size_t cell = 0; cell < grid.size() && grid.sweep().statesVerification(); ++cell) {
        if (grid[cell].state == CellState::measured) {
            const Facts& facts = grid.table().row(*grid[cell].configuration).facts();
            buildUnverified = buildUnverified || !facts.buildVerified;
            outputUnverified = outputUnverified || !facts.outputVerified;
            allAgree = allAgree && facts.outputAgreed();
        }
    }
    pieces.emplace_back(buildUnverified ? "build unverified" : "");
    pieces.emplace_back(!outputUnverified ? ""
                        : allAgree        ? "outputs agree with each other"
                                          : "output unverified");
    return joinKnown(pieces);
}

} // namespace plateau
