#include "core/report/tables.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"
#include "core/analysis/shapes/crossovers.h"
#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace plateau {
namespace {

constexpr std::size_t mostReasonsListed = 12;
/// In characters.
constexpr std::size_t usualEntryWidth = 18;
constexpr std::size_t widestSizeTable = 130;

std::string unitSuffix(const Scale& scale) {
    return scale.unit().empty() ? "" : " " + scale.unit();
}

std::string spreadEntry(const Summary& summary, const Scale& scale) {
    return summary.spread ? scale.bareSpread(*summary.spread) : "?";
}

std::string lossEntry(double loss) {
    return fmt::format("{:+.1f} %", loss * 100);
}

std::string andMore(std::size_t all, std::size_t listed) {
    return all > listed ? "and " + formatCount(all - listed) + " more" : "";
}

std::string cellNotes(const Grid& grid, const Reading& reading, std::size_t cell) {
    std::vector<std::string> notes;
    if (cell == reading.pick || reading.roles[cell] == Role::borderline || reading.roles[cell] == Role::spike)
        notes.push_back(cellStanding(grid, reading, cell));
    if (cell == reading.best)
        notes.emplace_back("fastest");
    else if (reading.tiesWithFastest(grid, cell))
        notes.emplace_back("ties with the fastest");
    if (reading.isNoisy(grid, cell))
        notes.emplace_back("noisy");
    if (grid[cell].configuration->failedOnce())
        notes.emplace_back("failed once");
    return join(notes, ", ");
}

std::string valuesOn(const Grid& grid, std::size_t cell, const std::vector<std::size_t>& axes) {
    const auto& at = grid.table().row(*grid[cell].configuration).at;
    std::vector<std::string> values;
    values.reserve(axes.size());
    for (const auto axis : axes)
        values.push_back(at[axis] == noValue ? "–" : grid.sweep().axes[axis].values[at[axis]].text());
    return join(values, ", ");
}

/// Without its numbers, decimal or hexadecimal.
std::string reasonPattern(const std::string& reason) {
    std::string pattern;
    bool inNumber = false;
    for (const char letter : reason) {
        inNumber = (letter >= '0' && letter <= '9') ||
                   (inNumber && (letter == 'x' || (letter >= 'a' && letter <= 'f')));
        if (!inNumber)
            pattern += letter;
    }
    return pattern;
}

/// As many as fit across a page: those that lead somewhere and the baselines first.
std::vector<const SizeCurve*> curvesToList(const SizeChart& chart) {
    std::vector<int> leads(chart.curves.size());
    for (std::size_t size = 0; size < chart.sizes.size(); ++size)
        if (const auto leader = leaderAt(chart, size))
            ++leads[*leader];
    std::vector<std::size_t> order(chart.curves.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::stable_sort(order, std::greater(), [&](auto curve) {
        return std::pair(leads[curve], chart.curves[curve].baseline);
    });
    std::vector<const SizeCurve*> curves;
    std::size_t width = 0;
    for (const auto curve : order) {
        width += std::max(chart.curves[curve].name.size(), usualEntryWidth);
        if (curves.size() < 2 || width <= widestSizeTable)
            curves.push_back(&chart.curves[curve]);
    }
    return curves;
}

} // namespace

doc::Table cellTable(const Grid& grid, const Reading& reading, std::vector<std::size_t> cells,
                     std::size_t limit) {
    std::ranges::stable_sort(cells, {}, [&](auto cell) { return grid[cell].cost; });
    const Scale scale = scaleOf(grid);
    doc::Table table;
    for (const auto& axis : grid.axes()) {
        table.header.push_back(axis.name);
        table.alignment += axis.numeric ? 'r' : 'l';
    }
    table.alignment += "rrrrll";
    auto hidden = grid.varyingAxes();
    std::erase_if(hidden,
                  [&](auto axis) { return std::ranges::count(grid.axes(), axis, &GridAxis::source) > 0; });
    std::vector<std::string> hiddenNames;
    hiddenNames.reserve(hidden.size());
    for (const auto axis : hidden)
        hiddenNames.push_back(grid.sweep().axes[axis].name);
    table.header.insert(table.header.end(), {"median" + unitSuffix(scale), "spread" + unitSuffix(scale),
                                             "reps", "loss", join(hiddenNames, ", "), ""});
    for (const auto cell : cells) {
        if (cell == reading.pick)
            table.marked.push_back(table.rows.size());
        else if (table.rows.size() >= limit)
            continue;
        auto& row = table.rows.emplace_back();
        for (const auto& value : grid.at(cell))
            row.push_back(value.text());
        const Summary summary = grid.summary(cell);
        row.insert(row.end(),
                   {scale.bare(summary.median), spreadEntry(summary, scale),
                    summary.reps > 0 ? formatCount(summary.reps) : "?", lossEntry(reading.loss(grid, cell)),
                    valuesOn(grid, cell, hidden), cellNotes(grid, reading, cell)});
    }
    if (cells.size() > table.rows.size())
        table.note = andMore(cells.size(), table.rows.size()) + "; `plateau report --json` lists them all";
    return doc::withoutEmptyColumns(table);
}

std::vector<std::size_t> cellsApart(const Reading& reading) {
    auto apart = reading.cellsWith(Role::stray);
    for (const auto& spike : reading.spikes)
        apart.push_back(spike.cell);
    return apart;
}

doc::Table edgeTable(const Grid& grid, const Reading& reading) {
    const Scale scale = scaleOf(grid);
    doc::Table table{.header = {"edge", "kind", "loss", "typical " + std::string(cellNoun(grid)) + " beyond",
                                "median" + unitSuffix(scale), "spread" + unitSuffix(scale), "cause"},
                     .alignment = "llrlrrl"};
    for (const Edge& edge : reading.edges) {
        auto& row = table.rows.emplace_back(table.header.size());
        row[0] = edgeName(grid, edge);
        row[1] = edgeKindName(edge.kind);
        row.back() = edgeCauseText(grid, edge);
        if (!edge.loss && !row.back().starts_with(edgeDetail(grid, edge)))
            row.back() = edgeDetail(grid, edge) + (row.back().empty() ? "" : "; " + row.back());
        if (edge.outside.empty())
            continue;
        auto beyond = edge.outside;
        // Failures have no middle, so the example is one where most walks end.
        if (const auto coordinate = edgeCoordinate(grid, edge); !edge.loss)
            std::erase_if(beyond, [&](auto cell) { return grid.coordinate(cell, edge.axis) != coordinate; });
        std::ranges::stable_sort(beyond, {}, [&](auto cell) { return grid[cell].cost; });
        const std::size_t typical = beyond[(beyond.size() - 1) / 2];
        row[3] = cellName(grid, typical);
        if (edge.loss) {
            row[2] = lossEntry(*edge.loss);
            row[4] = scale.bare(grid.summary(typical).median);
            row[5] = spreadEntry(grid.summary(typical), scale);
        }
    }
    return doc::withoutEmptyColumns(table);
}

std::vector<FailureTally> tallyFailures(const Grid& grid) {
    std::map<std::pair<Status, std::string>, FailureTally> byReason;
    for (const auto& configuration : grid.source().configurations) {
        if (configuration.status == Status::ok)
            continue;
        const std::string reason = oneLine(grid.table().reason(configuration), 300);
        FailureTally& tally =
            byReason
                .try_emplace(
                    {configuration.status, reasonPattern(reason)},
                    FailureTally{.status = configuration.status, .reason = reason, .first = &configuration})
                .first->second;
        ++tally.count;
        tally.reasonsDiffer = tally.reasonsDiffer || reason != tally.reason;
    }
    std::vector<FailureTally> tallies;
    tallies.reserve(byReason.size());
    for (const auto& entry : byReason)
        tallies.push_back(entry.second);
    for (const PrunedCount& pruned : grid.source().unlisted)
        tallies.push_back({.status = Status::pruned, .reason = pruned.reason, .count = pruned.count});
    std::ranges::stable_sort(tallies, std::greater(), &FailureTally::count);
    return tallies;
}

doc::Table failureTable(const Grid& grid) {
    const auto tallies = tallyFailures(grid);
    doc::Table table{.header = {"count", "status", "first", "reason"}, .alignment = "rlll"};
    for (const FailureTally& tally : std::span(tallies).first(std::min(tallies.size(), mostReasonsListed))) {
        const auto cell = tally.first != nullptr ? grid.cellOf(*tally.first) : std::nullopt;
        table.rows.push_back({formatCount(tally.count), std::string(statusName(tally.status)),
                              cell ? cellName(grid, *cell) : "",
                              (tally.reasonsDiffer ? "e.g. " : "") + tally.reason});
    }
    if (tallies.size() > mostReasonsListed)
        table.note = "and " + formatCount(tallies.size() - mostReasonsListed, "rarer reason");
    return doc::withoutEmptyColumns(table);
}

doc::Table tileTable(const AcrossShapes& across, std::size_t limit) {
    doc::Table table{.header = {std::string(cellNoun(*across.shapes.front().grid)), "on the plateau",
                                "ran in", "worst loss", "at", "there"},
                     .alignment = "lrrrll",
                     .note = andMore(across.tiles.size(), limit)};
    for (const TileRecord& tile : std::span(across.tiles).first(std::min(limit, across.tiles.size()))) {
        const Grid& worst = *across.shapes[tile.worstShape].grid;
        if (across.isAlwaysOnPlateau(tile))
            table.marked.push_back(table.rows.size());
        table.rows.push_back(
            {tileName(across, tile), fmt::format("{} of {}", tile.plateaus, across.shapes.size()),
             formatCount(tile.measured), lossEntry(tile.worstLoss), shapeText(worst.group()),
             medianWithSpread(worst.summary(tile.cells[tile.worstShape].value_or(0)), scaleOf(worst))});
    }
    return table;
}

doc::Table sizeTable(const SizeChart& chart, std::size_t limit) {
    const auto curves = curvesToList(chart);
    doc::Table table{.header = {chart.sizeName}, .alignment = std::string(curves.size() + 1, 'r')};
    for (const SizeCurve* curve : curves)
        table.header.push_back(curve->name);
    for (std::size_t size = 0; size < std::min(limit, chart.sizes.size()); ++size) {
        auto& row = table.rows.emplace_back(1, chart.sizes[size].label);
        std::optional<Scale> scale;
        for (const SizeCurve* curve : curves) {
            const SizePoint* point = curve->at(size);
            if (point == nullptr || point->status != Status::ok) {
                row.emplace_back(point == nullptr ? "" : statusName(point->status));
                continue;
            }
            scale = scale.value_or(Scale(point->summary.median, chart.metric.unit));
            row.push_back(fmt::format("{} ({})", scale->withUnit(point->summary.median),
                                      spreadEntry(point->summary, *scale)));
        }
    }
    table.note = joinKnown(
        {"median (spread)", chart.collapsed.empty() ? "" : "the fastest over " + joinAsList(chart.collapsed),
         chart.sizes.size() > limit ? formatCount(chart.sizes.size() - limit, "larger size") + " left out"
                                    : "",
         chart.curves.size() > curves.size()
             ? formatCount(chart.curves.size() - curves.size(), "curve") + " left out"
             : ""});
    return table;
}

} // namespace plateau
