#include "core/compare/phrases.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/counter_causes.h"
#include "core/report/cell_facts.h"
#include "core/report/counter_wording.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>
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

bool isProfiledInBoth(const GroupComparison& group, const ComparedCell& cell) {
    return std::ranges::all_of(
        bothBuilds, [&](auto side) { return cell.measured(side) && group.factsOf(cell, side).isProfiled(); });
}

CellProfile profileOfSide(const GroupComparison& group, const ComparedCell& cell, std::size_t side) {
    return profileOf(group.grid(side).terrain(), *cell.configurations.at(side));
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

std::optional<std::vector<MeasuredCause>> causesOfChange(const GroupComparison& group,
                                                         const ComparedCell& cell) {
    if ((cell.change != Change::slower && cell.change != Change::faster) || !isProfiledInBoth(group, cell) ||
        group.grid(0).group().device != group.grid(1).group().device)
        return std::nullopt;
    const std::size_t slower = cell.change == Change::slower ? 1 : 0;
    return measuredCauses(profileOfSide(group, cell, 1 - slower), profileOfSide(group, cell, slower));
}

std::string whySentence(const GroupComparison& group, const ComparedCell& cell) {
    const auto causes = causesOfChange(group, cell);
    if (!causes)
        return "";
    return fmt::format("{}, {}.",
                       cell.change == Change::slower ? "From the first build to the second"
                                                     : "From the second build back to the first",
                       measuredCausesText(*causes));
}

std::vector<std::string> whySentences(const GroupComparison& group) {
    constexpr std::size_t mostTold = 3;
    std::multimap<double, const ComparedCell*, std::greater<>> ranked;
    for (const ComparedCell& cell : group.cells)
        if (cell.judgement && isProfiledInBoth(group, cell))
            ranked.emplace(&cell == &group.focus() ? HUGE_VAL : std::abs(std::log(cell.judgement->ratio)),
                           &cell);
    std::vector<std::string> sentences;
    std::set<std::pair<Change, std::vector<std::string>>> told;
    for (const auto& entry : ranked) {
        const ComparedCell& cell = *entry.second;
        const auto causes = causesOfChange(group, cell);
        if (!causes || sentences.size() == mostTold)
            continue;
        std::vector<std::string> labels;
        std::ranges::transform(*causes, std::back_inserter(labels), measuredCauseLabel);
        if (told.emplace(cell.change, labels).second)
            sentences.push_back(fmt::format("{} ({}): {}", comparedName(group, cell),
                                            formatLoss(cell.judgement->ratio - 1), whySentence(group, cell)));
    }
    return sentences;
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
    if (!isProfiledInBoth(group, cell))
        return rows;
    // Counters come last, and the largest change first.
    for (const CounterChange& change :
         counterChanges(profileOfSide(group, cell, 0), profileOfSide(group, cell, 1)))
        if (const auto row = std::ranges::find(rows, knownAs(change.name).label, &Difference::what);
            row != rows.end())
            std::rotate(row, std::next(row), rows.end());
    return rows;
}

} // namespace plateau
