#include "core/report/report.h"

#include "core/analysis/cell_names.h"
#include "core/report/cell_facts.h"
#include "core/report/text_table.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau {
namespace {

constexpr std::size_t mostCellsListed = 24;
constexpr std::size_t mostPlateausListed = 3;

std::string printable(std::string_view text) {
    return oneLine(text, 2000) + "\n";
}

std::string cellTable(const Grid& grid, const Reading& reading, std::vector<std::size_t> cells) {
    std::ranges::stable_sort(cells, {}, [&](auto cell) { return grid[cell].cost; });
    const std::size_t total = cells.size();
    for (auto i = total; i-- > mostCellsListed;)
        if (cells[i] != reading.pick)
            cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));

    const Scale scale = scaleOf(grid);
    const std::string unit = scale.unit().empty() ? "" : " " + scale.unit();
    std::vector<std::vector<std::string>> rows(1);
    for (const auto& axis : grid.axes())
        rows[0].push_back(axis.name);
    rows[0].insert(rows[0].end(), {"median" + unit, "spread" + unit, "reps", "loss"});
    for (const auto cell : cells) {
        auto& row = rows.emplace_back();
        for (const auto& value : grid.at(cell))
            row.push_back(value.text());
        const Summary summary = grid.summary(cell);
        const double loss = reading.loss(grid, cell);
        std::vector<std::string> notes;
        if (cell == reading.pick || reading.roles[cell] == Role::borderline ||
            reading.roles[cell] == Role::spike)
            notes.push_back(cellStanding(grid, reading, cell));
        if (cell == reading.best)
            notes.emplace_back("fastest");
        else if (reading.tiesWithFastest(grid, cell))
            notes.emplace_back("ties with the fastest");
        if (reading.isNoisy(grid, cell))
            notes.emplace_back("noisy");
        row.insert(row.end(),
                   {scale.bare(summary.median), summary.spread ? scale.bareSpread(*summary.spread) : "?",
                    summary.reps > 0 ? formatCount(summary.reps) : "?", fmt::format("{:+.1f} %", loss * 100),
                    join(notes, ", "), hiddenSettings(grid, cell)});
    }
    std::string table = textTable(rows, std::string(grid.axes().size() + 4, 'r') + "ll");
    if (total > cells.size())
        table += fmt::format("  and {} more; --json lists the first plateau in full\n",
                             formatCount(total - cells.size()));
    return table;
}

std::string plateauTables(const Grid& grid, const Reading& reading) {
    std::string text;
    for (std::size_t i = 0; i < std::min(reading.plateaus.size(), mostPlateausListed); ++i)
        text += fmt::format("\nPlateau{}\n{}", i > 0 ? fmt::format(" {}", i + 1) : "",
                            cellTable(grid, reading, reading.plateaus[i]));
    auto apart = reading.cellsWith(Role::stray);
    for (const auto& spike : reading.spikes)
        apart.push_back(spike.cell);
    if (!apart.empty())
        text += "\nFast, but on no plateau\n" + cellTable(grid, reading, apart);
    return text;
}

std::string baselineTable(const Grid& grid, const Reading& reading) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& baseline : grid.source().baselines) {
        auto& row = rows.emplace_back(std::vector{grid.digest().row(baseline).facts().baseline});
        if (baseline.status != Status::ok) {
            row.emplace_back(statusName(baseline.status));
            continue;
        }
        row.push_back(medianWithSpread(grid.summary(baseline), scaleOf(grid)));
        if (const auto cell = reading.pick ? reading.pick : reading.best)
            row.push_back(fmt::format("{} reaches {} of its speed", cellName(grid, *cell),
                                      formatPercent(grid.cost(baseline) / grid[*cell].cost)));
    }
    return rows.empty() ? "" : "\nBaselines\n" + textTable(rows, "lll");
}

std::string edgeTable(const Grid& grid, const Reading& reading) {
    std::vector<std::vector<std::string>> rows;
    rows.reserve(reading.edges.size());
    for (const auto& edge : reading.edges)
        rows.push_back({edgeName(grid, edge), std::string(edgeKindName(edge.kind)), edgeDetail(grid, edge)});
    return rows.empty() ? ""
                        : fmt::format("\nEdges{}\n{}", reading.plateaus.empty() ? " of the fastest" : "",
                                      textTable(rows, "lll"));
}

std::string failureTable(const Grid& grid) {
    std::map<Status, std::pair<std::size_t, const Configuration*>> failures;
    for (const auto& configuration : grid.source().configurations)
        if (configuration.status != Status::ok)
            ++failures.try_emplace(configuration.status, 0, &configuration).first->second.first;
    std::vector<std::vector<std::string>> rows;
    for (const auto& [status, tally] : failures) {
        const std::string reason = oneLine(grid.digest().reason(*tally.second), 160);
        rows.push_back({formatCount(tally.first), std::string(statusName(status)),
                        (tally.first > 1 && !reason.empty() ? "e.g. " : "") + reason});
    }
    return rows.empty() ? "" : "\nNot measured\n" + textTable(rows, "rll");
}

std::string warningLines(const std::vector<Warning>& warnings) {
    std::string text;
    for (const auto& warning : warnings)
        text += (warning.code == "assumed" ? "Note: " : "Warning: ") + printable(warning.message);
    return text.empty() ? "" : "\n" + text;
}

} // namespace

std::string textReport(const Analysis& analysis) {
    const Digest& digest = *analysis.digest;
    std::string text = printable(fmt::format("{}: {}, {} measured", digest.sweep().name,
                                             formatCount(digest.configurations(), "configuration"),
                                             formatCount(digest.configurations() - digest.failed())));
    for (const auto& group : analysis.groups) {
        const Grid& grid = *group.grid;
        if (digest.groups().size() > 1)
            text += "\n== " + printable(groupTitle(digest, grid.groupIndex()));
        if (const std::string line = caption(grid); !line.empty())
            text += printable(line);
        text += "\n" + printable(headline(grid, group.reading) + ".");
        if (const std::string line = subline(grid, group.reading); !line.empty())
            text += printable(line);
        text += plateauTables(grid, group.reading) + baselineTable(grid, group.reading) +
                edgeTable(grid, group.reading) + failureTable(grid) + warningLines(group.warnings);
    }
    return text + warningLines(analysis.warnings);
}

} // namespace plateau
