#include "core/analysis/plateau/next_steps.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/rule_check.h"
#include "core/analysis/plateau/edges.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace plateau {
namespace {

/// "bm = 48, 80 and bk = 64".
std::string describeAdded(const std::vector<Axis>& added) {
    std::vector<std::string> pieces;
    pieces.reserve(added.size());
    for (const Axis& axis : added)
        pieces.push_back(axis.name + " = " + joinValues(axis.values, ", "));
    return join(pieces, "; ");
}

class StepFinder {
public:
    explicit StepFinder(const GroupAnalysis& analysis) : grid_(*analysis.grid), reading_(analysis.reading) {}

    Step spikes() const {
        const Terrain terrain(grid_, reading_.sawtooth);
        std::vector<std::size_t> doubtful;
        std::set<std::size_t> cells;
        for (const Spike& spike : reading_.spikes) {
            if (spike.confirmed || spike.luck)
                continue;
            doubtful.push_back(spike.cell);
            cells.insert({spike.cell, *reading_.yardstick});
            for (std::size_t axis = 0; axis < grid_.axes().size(); ++axis)
                for (const Side side : bothSides)
                    if (const auto next = grid_.axes()[axis].numeric
                                              ? terrain.neighbour(spike.cell, axis, side)
                                              : std::nullopt;
                        next && terrain.state(*next) == CellState::measured)
                        cells.insert(*next);
        }
        const bool one = doubtful.size() == 1;
        return again(
            StepKind::spikes, one ? "Measure the spike again" : "Measure the spikes again",
            fmt::format("Measure {} again with {} neighbours ({} in all), to tell a real peak from luck.",
                        cellNames(grid_, doubtful), one ? "its" : "their", counted(cells.size())),
            cells);
    }

    Step borderline() const {
        std::set<std::size_t> cells;
        for (const auto cell : reading_.cellsWith(Role::borderline))
            cells.insert(cell);
        const std::size_t count = cells.size();
        if (count > 0)
            cells.insert(*reading_.yardstick);
        return again(StepKind::borderline, "Measure the borderline again",
                     fmt::format("Measure {} and the fastest again, to settle {} within {}.",
                                 formatCount(count, fmt::format("borderline {}", cellNoun(grid_))),
                                 count == 1 ? "whether it is" : "which are", formatPercent(reading_.level)),
                     cells);
    }

    Step extend() const {
        Step step = blank(StepKind::extend, "Extend the grid");
        for (const Edge& edge : reading_.edges) {
            if (const auto next = valuePast(grid_, reading_, edge)) {
                const auto values = readValues(grid_, reading_, edge.axis);
                add(step, edge.axis, *next, {edge.side == Side::low ? values.front() : values.back()});
            }
        }
        step.sentence = fmt::format("Extend the grid with {}, to find where the fast {}s end.",
                                    describeAdded(step.added), cellNoun(grid_));
        return step;
    }

    Step refine() const {
        Step step = blank(StepKind::refine, "Refine the grid");
        if (reading_.verdict != Verdict::narrow && reading_.verdict != Verdict::none)
            return step;
        for (std::size_t axis = 0; axis < grid_.axes().size(); ++axis) {
            const auto values = readValues(grid_, reading_, axis);
            const double grain =
                reading_.sawtooth && reading_.sawtooth->axis == axis ? reading_.sawtooth->period : 1;
            for (std::size_t i = 1; grid_.axes()[axis].numeric && i < values.size(); ++i) {
                const double middle = (values[i - 1] + values[i]) / 2;
                if (isWhole(middle / grain) || !isWhole(values[i - 1]) || !isWhole(values[i]))
                    add(step, axis, middle, {values[i - 1], values[i]});
            }
        }
        step.sentence = fmt::format(
            "Refine the grid with {}, since its steps are too coarse to show a plateau within {}.",
            describeAdded(step.added), formatPercent(reading_.tolerance));
        return step;
    }

private:
    std::string counted(std::size_t cells) const { return formatCount(cells, cellNoun(grid_)); }

    Step blank(StepKind kind, std::string label) const {
        return {.kind = kind, .label = std::move(label), .shape = grid_.group().shape};
    }

    Step again(StepKind kind, std::string label, std::string sentence,
               const std::set<std::size_t>& cells) const {
        Step step = blank(kind, std::move(label));
        step.sentence = std::move(sentence);
        for (const auto cell : cells)
            step.cells.push_back(cellSettings(grid_, cell));
        return step;
    }

    /// Adds `value` to the axis if a fast cell lies at one of the values `beside` it.
    void add(Step& step, std::size_t axis, double value, const std::vector<double>& beside) const {
        const GridAxis& along = grid_.axes()[axis];
        if (std::ranges::count(along.values, Value(value)) > 0)
            return;
        const std::size_t before = step.cells.size();
        for (const auto cell :
             reading_.plateaus.empty() ? std::vector{*reading_.best} : reading_.plateaus.front()) {
            if (std::ranges::count(beside, along.values[grid_.coordinate(cell, axis)].number()) == 0)
                continue;
            auto settings = cellSettings(grid_, cell);
            std::ranges::find(settings, along.name, &Pin::name)->value = Value(value);
            if (std::find(step.cells.begin() + static_cast<std::ptrdiff_t>(before), step.cells.end(),
                          settings) == step.cells.end())
                step.cells.push_back(std::move(settings));
        }
        if (step.cells.size() == before)
            return;
        if (step.added.empty() || step.added.back().name != along.name)
            step.added.push_back({along.name, {}});
        step.added.back().values.emplace_back(value);
    }

    const Grid& grid_;
    const Reading& reading_;
};

Step rulesStep(const GroupAnalysis& analysis) {
    Step step{.kind = StepKind::rules, .shape = analysis.grid->group().shape};
    std::vector<std::string> names;
    for (const RuleCheck& check : checkRules(analysis)) {
        if (check.landing != Landing::unmeasured || check.toMeasure.empty())
            continue;
        names.push_back(check.origin == RuleOrigin::calculator ? "the occupancy calculator"
                                                               : "'" + check.rule.name + "'");
        step.cells.push_back(check.toMeasure);
        step.added.insert(step.added.end(), check.toAdd.begin(), check.toAdd.end());
    }
    step.label = names.size() == 1 ? "Measure the rule's point" : "Measure the rules' points";
    step.sentence =
        fmt::format("Measure the {} of {}, to see what {}.", names.size() == 1 ? "point" : "points",
                    joinAsList(names), names.size() == 1 ? "it loses" : "they lose");
    return step;
}

} // namespace

std::vector<Step> nextSteps(const GroupAnalysis& analysis) {
    if (!analysis.reading.best)
        return {};
    const StepFinder finder(analysis);
    std::vector<Step> steps{finder.spikes(), finder.extend(), finder.refine(), finder.borderline(),
                            rulesStep(analysis)};
    std::erase_if(steps, [](const Step& step) { return step.cells.empty(); });
    return steps;
}

} // namespace plateau
