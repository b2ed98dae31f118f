#include "core/report/tables.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/counter_causes.h"
#include "core/analysis/plateau/edges.h"
#include "core/analysis/shapes/crossovers.h"
#include "core/report/cell_facts.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace plateau {
namespace {

constexpr std::size_t mostReasonsListed = 12;
constexpr std::size_t mostStepsListed = 40;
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

std::string notesOn(const Reading& reading, const Configuration& one) {
    std::vector<std::string> notes;
    if (&one == reading.pick || reading.role(one) == Role::borderline || reading.role(one) == Role::spike)
        notes.push_back(standingOf(reading, one));
    if (&one == reading.best)
        notes.emplace_back("fastest");
    else if (reading.tiesWithFastest(one))
        notes.emplace_back("ties with the fastest");
    if (reading.isNoisy(one))
        notes.emplace_back("noisy");
    if (one.failedOnce())
        notes.emplace_back("failed once");
    return join(notes, ", ");
}

/// Failures have no middle, so of those it is one where most walks end.
Crossing typicalCrossing(const Terrain& terrain, const Edge& edge) {
    auto beyond = edge.crossings;
    if (const auto coordinate = edgeCoordinate(edge); !edge.loss)
        std::erase_if(beyond, [&](const Crossing& one) { return one.outside.coordinate != coordinate; });
    std::ranges::stable_sort(beyond, {}, [&](const Crossing& one) { return dangerOf(terrain, one.outside); });
    return beyond[(beyond.size() - 1) / 2];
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

doc::Table configurationTable(const Grid& grid, const Reading& reading, const Configurations& listed,
                              std::size_t limit) {
    const Terrain& terrain = grid.terrain();
    const Scale scale = scaleOf(terrain);
    std::vector<std::size_t> axes;
    for (const auto& axis : grid.axes())
        axes.push_back(axis.source);
    std::vector<std::string> shared;
    for (const auto axis : grid.hiddenAxes()) {
        if (listed.empty() || terrain.fitsOneMap() || !terrain.agreeOn(listed, axis))
            axes.push_back(axis);
        else
            shared.push_back(terrain.axis(axis).name + " = " + terrain.value(*listed.front(), axis).text());
    }
    doc::Table table{.header = axisNames(terrain, axes)};
    for (const auto axis : axes)
        table.alignment += terrain.axis(axis).numeric ? 'r' : 'l';
    table.alignment += "rrrrl";
    table.header.insert(table.header.end(),
                        {"median" + unitSuffix(scale), "spread" + unitSuffix(scale), "reps", "loss", ""});
    for (const Configuration* one : listed) {
        if (one == reading.pick)
            table.marked.push_back(table.rows.size());
        else if (table.rows.size() >= limit)
            continue;
        auto& row = table.rows.emplace_back();
        for (const auto axis : axes)
            row.push_back(terrain.value(*one, axis).text());
        const Summary summary = terrain.summary(*one);
        row.insert(row.end(), {scale.bare(summary.median), spreadEntry(summary, scale),
                               summary.reps > 0 ? formatCount(summary.reps) : "?",
                               lossEntry(reading.loss(*one)), notesOn(reading, *one)});
    }
    table.note =
        joinKnown({shared.empty() ? "" : (listed.size() > 1 ? "all with " : "with ") + joinAsList(shared),
                   listed.size() > table.rows.size()
                       ? andMore(listed.size(), table.rows.size()) +
                             (grid.hiddenAxes().empty() ? "; `plateau report --json` lists them all" : "")
                       : ""});
    return doc::withoutEmptyColumns(table);
}

Configurations configurationsApart(const Reading& reading) {
    auto apart = reading.withRole(Role::spike);
    std::ranges::copy(reading.withRole(Role::stray), std::back_inserter(apart));
    return apart;
}

doc::Table stepTable(const Reading& reading) {
    const Terrain& terrain = *reading.terrain;
    const Scale scale = scaleOf(terrain);
    doc::Table table{.header = {"step to", "costs", "median" + unitSuffix(scale),
                                "spread" + unitSuffix(scale), "only with", ""},
                     .alignment = "lrrrll",
                     .note = andMore(reading.steps.size(), mostStepsListed)};
    for (const Neighbour& step :
         std::span(reading.steps).first(std::min(reading.steps.size(), mostStepsListed))) {
        const Configuration& from = *reading.focus();
        const auto summary =
            step.measured() ? std::optional(terrain.summary(*step.configuration)) : std::nullopt;
        table.rows.push_back({stepName(terrain, step), stepOutcome(terrain, from, step),
                              summary ? scale.bare(summary->median) : "",
                              summary ? spreadEntry(*summary, scale) : "",
                              formatPins(alsoMoved(terrain, terrain.pointOf(from), step)),
                              summary && ties(*summary, terrain.summary(from)) ? "a tie" : ""});
    }
    return doc::withoutEmptyColumns(table);
}

doc::Table counterTable(const Grid& grid, const ProfiledPair& pair, std::size_t limit) {
    const Terrain& terrain = grid.terrain();
    const auto [first, second] = pairNames(grid, pair);
    doc::Table table{.header = {"counter", first, second, "change"}, .alignment = "lrrr"};
    for (const CounterChange& one :
         leadingChanges(profileOf(terrain, *pair.first), profileOf(terrain, *pair.second), limit))
        table.rows.push_back({std::string(knownAs(one.name).label), formatCounter(one.name, one.before),
                              formatCounter(one.name, one.after), formatChange(one)});
    return table;
}

doc::Table energyTable(const Grid& grid, const EnergyReading& energy) {
    const Scale time = scaleOf(grid);
    const Scale scale(energy.cells.front().energy.median, energyUnit);
    doc::Table table{.header = {std::string(wholeNoun(grid)), "energy" + unitSuffix(scale),
                                "spread" + unitSuffix(scale), "median" + unitSuffix(time),
                                "spread" + unitSuffix(time)},
                     .alignment = "lrrrr"};
    for (const CellEnergy& cell : energy.cells) {
        const Summary own = grid.terrain().summary(*cell.configuration);
        if (&cell == energy.winner())
            table.marked.push_back(table.rows.size());
        table.rows.push_back({wholeName(grid, *cell.configuration), scale.bare(cell.energy.median),
                              spreadEntry(cell.energy, scale), time.bare(own.median),
                              spreadEntry(own, time)});
    }
    return table;
}

doc::Table edgeTable(const Grid& grid, const Reading& reading) {
    const Terrain& terrain = grid.terrain();
    const Scale scale = scaleOf(terrain);
    doc::Table table{
        .header = {"edge", "kind", "loss",
                   terrain.fitsOneMap() ? "typical " + std::string(cellNoun(grid)) + " beyond" : "at",
                   "median" + unitSuffix(scale), "spread" + unitSuffix(scale), "cause"},
        .alignment = "llrlrrl"};
    for (const Edge* edge : tellingEdges(reading)) {
        auto& row = table.rows.emplace_back(table.header.size());
        row[0] = edgeName(terrain, *edge);
        row[1] = edgeKindName(edge->kind);
        row.back() = edgeCauseText(reading, *edge);
        if (!edge->loss && !row.back().starts_with(edgeDetail(*edge)))
            row.back() = edgeDetail(*edge) + (row.back().empty() ? "" : "; " + row.back());
        if (edge->crossings.empty())
            continue;
        const Crossing* profiled = profiledCrossing(reading, *edge);
        const auto [inside, outside] = profiled != nullptr ? *profiled : typicalCrossing(terrain, *edge);
        Point at = terrain.pointOf(outside.configuration != nullptr ? *outside.configuration : *inside);
        at[edge->axis] = terrain.axis(edge->axis).indices[outside.coordinate];
        row[3] = terrain.fitsOneMap() ? wholeName(grid, at) : stepName(terrain, outside);
        if (edge->loss) {
            row[2] = lossEntry(*edge->loss);
            row[4] = scale.bare(terrain.summary(*outside.configuration).median);
            row[5] = spreadEntry(terrain.summary(*outside.configuration), scale);
        }
    }
    return doc::withoutEmptyColumns(table);
}

std::vector<FailureTally> tallyFailures(const Grid& grid) {
    std::map<std::pair<Status, std::string>, FailureTally> byReason;
    for (const auto& configuration : grid.terrain().source().configurations) {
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
    for (const PrunedCount& pruned : grid.terrain().source().unlisted)
        tallies.push_back({.status = Status::pruned, .reason = pruned.reason, .count = pruned.count});
    std::ranges::stable_sort(tallies, std::greater(), &FailureTally::count);
    return tallies;
}

doc::Table failureTable(const Grid& grid) {
    const auto tallies = tallyFailures(grid);
    doc::Table table{.header = {"count", "status", "first", "reason"}, .alignment = "rlll"};
    for (const FailureTally& tally : std::span(tallies).first(std::min(tallies.size(), mostReasonsListed))) {

        table.rows.push_back({formatCount(tally.count), std::string(statusName(tally.status)),
                              tally.first != nullptr ? wholeName(grid, *tally.first) : "",
                              (tally.reasonsDiffer ? "e.g. " : "") + tally.reason});
    }
    if (tallies.size() > mostReasonsListed)
        table.note = "and " + formatCount(tallies.size() - mostReasonsListed, "rarer reason");
    return doc::withoutEmptyColumns(table);
}

doc::Table shapeTable(const AcrossShapes& across, std::size_t limit) {
    doc::Table table{.header = {std::string(wholeNoun(*across.shapes.front().grid)), "on the plateau",
                                "ran in", "worst loss", "at", "there"},
                     .alignment = "lrrrll",
                     .note = andMore(across.records.size(), limit)};
    for (const ShapeRecord& record :
         std::span(across.records).first(std::min(limit, across.records.size()))) {
        const Terrain& worst = across.shapes[record.worstShape].grid->terrain();
        if (across.isAlwaysOnPlateau(record))
            table.marked.push_back(table.rows.size());
        table.rows.push_back(
            {recordName(across, record), fmt::format("{} of {}", record.plateaus, across.shapes.size()),
             formatCount(record.measured), lossEntry(record.worstLoss), shapeText(worst.group()),
             medianWithSpread(worst.summary(record.worst()), scaleOf(worst))});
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
