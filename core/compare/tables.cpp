#include "core/compare/tables.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"
#include "core/compare/phrases.h"
#include "core/report/cell_facts.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

using TableRow = std::vector<std::string>;

/// The columns that every table of cells begins with: the cell, each build's figures, and the change.
doc::Table cellColumns(const GroupComparison& group) {
    const std::string unit = sharedScale(group).unit();
    const std::string suffix = unit.empty() ? "" : " " + unit;
    return {.header = {std::string(wholeNoun(group.grid(0))), "first" + suffix, "spread", "second" + suffix,
                       "spread", "time"},
            .alignment = "lrrrrr"};
}

TableRow cellRow(const GroupComparison& group, const ComparedCell& cell, const Scale& scale) {
    TableRow row{oneLine(comparedName(group, cell), 400)};
    for (const auto side : bothBuilds) {
        const auto summary =
            cell.measured(side)
                ? std::optional(group.grid(side).terrain().summary(*cell.configurations.at(side)))
                : std::nullopt;
        row.push_back(summary ? scale.bare(summary->median) : "");
        row.push_back(!summary ? "" : summary->spread ? scale.bareSpread(*summary->spread) : "?");
    }
    row.push_back(cell.judgement ? changeInTime(*cell.judgement) : "");
    return row;
}

/// "130 → 168", or "" unless both know the fact and it changed.
std::string resourceChange(const GroupComparison& group, const ComparedCell& cell, std::string_view name,
                           std::string (*spell)(double)) {
    const auto before = group.factsOf(cell, 0).measured(name);
    const auto after = group.factsOf(cell, 1).measured(name);
    if (!before || !after || *before == *after)
        return "";
    std::string from = spell(*before);
    const std::string to = spell(*after);
    if (from == to)
        return fmt::format("{} → {} B", *before, *after);
    if (const auto unit = from.find(' '); unit != std::string::npos && to.ends_with(from.substr(unit)))
        from.resize(unit);
    return from + " → " + to;
}

void cutTo(std::size_t limit, std::vector<const ComparedCell*>& cells, doc::Table& table) {
    if (cells.size() <= limit)
        return;
    table.note = fmt::format("and {} more; --json lists all", formatCount(cells.size() - limit));
    cells.resize(limit);
}

} // namespace

doc::Table changeTable(const GroupComparison& group, Change change, std::size_t limit) {
    std::vector<const ComparedCell*> cells;
    for (const ComparedCell& cell : group.cells)
        if (cell.change == change)
            cells.push_back(&cell);
    const bool hasPlateau = !group.reading(0).plateaus.empty();
    std::ranges::stable_sort(cells, std::greater(), [&](const ComparedCell* cell) {
        return std::pair(hasPlateau && group.onFirstPlateau(*cell),
                         cell->judgement ? std::abs(std::log(cell->judgement->ratio)) : 0);
    });
    doc::Table table = cellColumns(group);
    table.header.insert(table.header.end(), {"registers", "shared", "spills", "note"});
    table.alignment += "rrrl";
    cutTo(limit, cells, table);
    const Scale scale = sharedScale(group);
    for (const ComparedCell* cell : cells) {
        std::vector<std::string> notes;
        if (hasPlateau && group.onFirstPlateau(*cell))
            notes.emplace_back("plateau");
        if (change != Change::faster && change != Change::slower)
            notes.push_back(cell->judgement ? split(verdictReason(group, *cell), ';').front()
                                            : verdictReason(group, *cell));
        std::erase(notes, "");
        TableRow& row = table.rows.emplace_back(cellRow(group, *cell, scale));
        if (change != Change::faster && change != Change::slower) {
            row.insert(row.end(), {"", "", "", join(notes, "; ")});
            continue;
        }
        row.insert(row.end(),
                   {resourceChange(group, *cell, fact::registers, formatExact),
                    resourceChange(group, *cell, fact::sharedBytes, formatBytes),
                    resourceChange(group, *cell, fact::localBytes, formatBytes), join(notes, "; ")});
    }
    return doc::withoutEmptyColumns(std::move(table));
}

doc::Table plateausTable(const GroupComparison& group, std::size_t limit) {
    std::vector<const ComparedCell*> cells;
    for (const auto side : bothBuilds)
        for (const auto& plateau : group.reading(side).plateaus)
            for (const Configuration* one : plateau)
                cells.push_back(&group.cellOf(*one, side));
    std::ranges::sort(cells);
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
    const auto isPick = [&](const ComparedCell* cell) {
        return cell == group.pickOf(0) || cell == group.pickOf(1);
    };
    std::ranges::stable_sort(cells, {}, [&](const ComparedCell* cell) {
        const std::size_t side = cell->measured(1) ? 1 : 0;
        return std::pair(!isPick(cell), group.grid(side).terrain().cost(*cell->configurations.at(side)));
    });
    doc::Table table = cellColumns(group);
    table.header.insert(table.header.end(), {"verdict", "in the first", "in the second"});
    table.alignment += "lll";
    cutTo(limit, cells, table);
    const Scale scale = sharedScale(group);
    for (const ComparedCell* cell : cells) {
        if (isPick(cell))
            table.marked.push_back(table.rows.size());
        TableRow& row = table.rows.emplace_back(cellRow(group, *cell, scale));
        row.emplace_back(changeName(cell->change));
        for (const auto side : bothBuilds)
            row.push_back(standingOf(group.reading(side), cell->point));
    }
    return table;
}

doc::Table edgesTable(const GroupComparison& group) {
    doc::Table table{.header = {"edge", "first", "second"}, .alignment = "lll"};
    for (const auto side : bothBuilds) {
        for (const Edge* edge : tellingEdges(group.reading(side))) {
            const std::string name = edgeName(group.grid(side).terrain(), *edge);
            auto row = std::ranges::find_if(table.rows, [&](const TableRow& one) { return one[0] == name; });
            if (row == table.rows.end())
                row = table.rows.insert(row, {name, "–", "–"});
            (*row)[1 + side] = fmt::format("{}, {}", edgeKindName(edge->kind), edgeDetail(*edge));
        }
    }
    return table;
}

doc::Table failuresTable(const GroupComparison& group) {
    std::map<Status, std::pair<Both<std::size_t>, std::string>> failures;
    for (const ComparedCell& cell : group.cells) {
        for (const auto side : bothBuilds) {
            if (cell.configurations.at(side) == nullptr || cell.measured(side))
                continue;
            auto& [counts, example] = failures[cell.configurations.at(side)->status];
            ++counts.at(side);
            if (example.empty())
                example = oneLine(group.factsOf(cell, side).reason, 160);
        }
    }
    doc::Table table{.header = {"status", "first", "second", "for example"}, .alignment = "lrrl"};
    for (const auto& [status, entry] : failures)
        table.rows.push_back({std::string(statusName(status)), formatCount(entry.first[0]),
                              formatCount(entry.first[1]), entry.second});
    return doc::withoutEmptyColumns(std::move(table));
}

doc::Table differencesTable(const Comparison& comparison) {
    doc::Table table{.header = {"", "first", "second"}, .alignment = "lll"};
    for (const auto& [what, values] : comparison.differences)
        table.rows.push_back({what, oneLine(values[0], 400), oneLine(values[1], 400)});
    return table;
}

doc::Table groupsTable(const Comparison& comparison) {
    doc::Table table{.header = {"group", "at the pick", "overall"}, .alignment = "lrr"};
    const std::size_t changes = changeName.names.size() - 1;
    table.header.insert(table.header.end(), changeName.names.begin(), changeName.names.begin() + changes);
    table.alignment.append(changes, 'r');
    for (const GroupComparison& group : comparison.groups) {
        const auto ratio = group.tally.ratio();
        TableRow& row = table.rows.emplace_back(
            TableRow{group.title, group.shippedChange ? formatLoss(group.shippedChange->ratio - 1) : "",
                     ratio ? formatLoss(*ratio - 1) : ""});
        for (const std::size_t count : std::span(group.tally.counts).first(changes))
            row.push_back(count > 0 ? formatCount(count) : "");
    }
    return doc::withoutEmptyColumns(std::move(table));
}

doc::Table originsTable(const Comparison& comparison) {
    doc::Table table{.header = {"", "first", "second"}, .alignment = "lll"};
    const auto add = [&](const std::string& what, const auto& describe) {
        const GroupComparison& group = comparison.groups.front();
        TableRow row{what};
        for (const auto side : bothBuilds)
            row.push_back(oneLine(describe(group.grid(side).sweep(), group.grid(side).group()), 400));
        if (!row[1].empty() || !row[2].empty())
            table.rows.push_back(std::move(row));
    };
    add("sweep", [](const Sweep& sweep, const Group&) {
        return sweep.id > 0 ? fmt::format("{} #{}", sweep.name, sweep.id) : sweep.name;
    });
    add("measured", [](const Sweep& sweep, const Group&) {
        return sweep.state == SweepState::imported ? "" : sweep.createdAt;
    });
    add("device", [](const Sweep&, const Group& group) { return group.device; });
    for (const char* name : {"driver", "host", "format", "file", "command"})
        add(name, [&](const Sweep& sweep, const Group&) { return sweep.aboutText(name); });
    add("build", [](const Sweep&, const Group& group) { return group.build.substr(0, 12); });
    for (const std::string name : {"commit", "compiler", "target", "flags"}) {
        add(name, [&](const Sweep& sweep, const Group& group) -> std::string {
            const Build* build = sweep.buildOf(group);
            if (build == nullptr)
                return "";
            return name == "commit"              ? build->commit
                   : build->parts.contains(name) ? build->parts.at(name)
                                                 : "";
        });
    }
    return table;
}

} // namespace plateau
