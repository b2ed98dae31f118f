#include "core/compare/phrases.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/cell_facts.h"
#include "core/support/text.h"

#include <algorithm>
#include <set>

namespace plateau {
namespace {

std::vector<LabelledText> factsOfSide(const GroupComparison& group, const ComparedCell& cell,
                                      std::size_t side) {
    const Configuration* configuration = cell.configurations.at(side);
    if (configuration == nullptr)
        return {{"median", "not tried"}};
    const Grid& grid = group.grid(side);
    std::vector<LabelledText> list{{"median", std::string(statusName(configuration->status))}};
    if (cell.measured(side)) {
        const Scale scale = sharedScale(group);
        const Summary summary = grid.terrain().summary(*configuration);
        list = {{"median", scale.withUnit(summary.median)},
                {"spread", summary.spread ? scale.spreadWithUnit(*summary.spread) : "unknown"}};
        if (summary.reps > 0)
            list.push_back({"samples", formatCount(summary.reps)});
        if (group.cells.size() >= leastPlateau)
            list.push_back({"standing", standingOf(group.reading(side), *configuration)});
    }
    // What it took to prepare a row says nothing of its speed.
    constexpr std::array leftOut{"compiling", "allocating", "copying", "temperature", "power"};
    for (auto& fact : rowFacts(group.factsOf(cell, side))) {
        if (fact.label == "local memory")
            fact.label = "spills (local)";
        if (fact.label == "machine code")
            fact.text = fact.text.substr(0, 8);
        if (std::ranges::count(leftOut, fact.label) == 0)
            list.push_back(std::move(fact));
    }
    return list;
}

} // namespace

std::string comparedName(const GroupComparison& group, const ComparedCell& cell) {
    return wholeName(group.grid(cell.configurations[0] != nullptr ? 0 : 1), cell.point);
}

std::string changeInTime(const Judgement& judgement) {
    return formatLoss(judgement.ratio - 1) +
           (judgement.margin ? " ± " + formatPercent(*judgement.margin * judgement.ratio) : "");
}

std::string verdictReason(const GroupComparison& group, const ComparedCell& cell) {
    if (cell.judgement) {
        constexpr EnumNames<Ground, groundName.names.size()> reasons{
            {"beyond the floor, the spread and chance", "a gap too large for chance", "within the floor",
             "identical machine code and launch", "no spread in the data", "within the spread",
             "too noisy; more samples would help", "the control moved as well",
             "unchecked, and so fast that its work may be gone"}};
        return std::string(reasons(cell.judgement->ground));
    }
    for (const std::size_t side : {1U, 0U}) {
        const Configuration* configuration = cell.configurations.at(side);
        if (configuration == nullptr || configuration->status == Status::ok)
            continue;
        std::string reason = oneLine(group.factsOf(cell, side).reason, 160);
        if (reason.ends_with(fmt::format("'{}'", statusName(configuration->status))))
            reason.clear();
        return fmt::format("{} in the {}{}{}", statusName(configuration->status), ordinalOf.at(side),
                           reason.empty() ? "" : ": ", reason);
    }
    return "";
}

std::vector<Difference> sideBySide(const GroupComparison& group, const ComparedCell& cell) {
    std::vector<Difference> rows;
    // The longer list first, since it knows the order.
    for (const std::size_t side : cell.measured(0) ? bothBuilds : Both<std::size_t>{1, 0}) {
        for (const auto& [label, text] : factsOfSide(group, cell, side)) {
            auto row = std::ranges::find(rows, label, &Difference::what);
            if (row == rows.end())
                row = rows.insert(rows.end(), {label, {"–", "–"}});
            row->values.at(side) = text;
        }
    }
    // A row can carry many other results, and those matter only where they differ.
    const Facts& facts = group.factsOf(cell, 0);
    std::set<std::string_view> others;
    for (const Measurement& one : facts.measurements)
        if (const KnownMeasurement known = knownAs(one.metric.name); !known.hasColumn)
            others.insert(known.label);
    for (const auto& note : facts.notes)
        others.insert(note.first);
    std::erase_if(rows, [&](const Difference& row) {
        return row.values[0] == row.values[1] && others.contains(row.what);
    });
    return rows;
}

} // namespace plateau
