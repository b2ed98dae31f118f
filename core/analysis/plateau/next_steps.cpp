#include "core/analysis/plateau/next_steps.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/explain/rule_check.h"
#include "core/analysis/plateau/new_values.h"
#include "core/model/known_facts.h"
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
    explicit StepFinder(const GroupAnalysis& analysis)
        : grid_(*analysis.grid), terrain_(grid_.terrain()), reading_(analysis.reading) {}

    Step spikes() const {
        Neighbours neighbours(terrain_, reading_.sawtooth);
        Configurations doubtful;
        std::set<const Configuration*> cells;
        for (const Spike& spike : reading_.spikes) {
            if (spike.confirmed || spike.luck)
                continue;
            doubtful.push_back(spike.configuration);
            cells.insert({spike.configuration, reading_.yardstick});
            for (const Neighbour& step : neighbours.around(terrain_.pointOf(*spike.configuration)))
                if (step.measured() && (step.side != Side::other || !terrain_.fitsOneMap()))
                    cells.insert(step.configuration);
        }
        const bool one = doubtful.size() == 1;
        return again(
            StepKind::spikes, one ? "Measure the spike again" : "Measure the spikes again",
            fmt::format("Measure {} again with {} neighbours ({} in all), to tell a real peak from luck.",
                        wholeNames(grid_, doubtful), one ? "its" : "their",
                        formatCount(cells.size(), wholeNoun(grid_))),
            cells);
    }

    Step borderline() const {
        const auto borderline = reading_.withRole(Role::borderline);
        std::set cells(borderline.begin(), borderline.end());
        if (!cells.empty())
            cells.insert(reading_.yardstick);
        return again(
            StepKind::borderline, "Measure the borderline again",
            fmt::format("Measure {} and the fastest again, to settle {} within {}.",
                        formatCount(borderline.size(), fmt::format("borderline {}", wholeNoun(grid_))),
                        borderline.size() == 1 ? "whether it is" : "which are",
                        formatPercent(reading_.level)),
            cells);
    }

    Step extend() const {
        Step step = adding(StepKind::extend, "Extend the grid", valuesBeyond(reading_));
        step.sentence = fmt::format("Extend the grid with {}, to find where the fast {}s end.",
                                    describeAdded(step.added), wholeNoun(grid_));
        return step;
    }

    Step refine() const {
        Step step = adding(StepKind::refine, "Refine the grid", valuesBetween(reading_));
        step.sentence = fmt::format(
            "Refine the grid with {}, since its steps are too coarse to show a plateau within {}.",
            describeAdded(step.added), formatPercent(reading_.tolerance));
        return step;
    }

    Step plane() const {
        constexpr std::size_t mostCells = 2000;
        Step step{.kind = StepKind::plane, .label = "Measure this plane", .shape = placeOf(grid_)};
        const bool offered = grid_.sweep().isSearched() && grid_.isPlane() && grid_.size() <= mostCells;
        for (std::size_t cell = 0; offered && cell < grid_.size(); ++cell)
            if (grid_[cell].state == CellState::untried && !grid_[cell].forbidden)
                step.cells.push_back(settingsOf(grid_.sweep(), grid_.pointAt(cell)));
        step.sentence = fmt::format("Measure the {} of this plane that the search did not try.",
                                    formatCount(step.cells.size(), "cell"));
        return step;
    }

private:
    Step again(StepKind kind, std::string label, std::string sentence,
               const std::set<const Configuration*>& cells) const {
        Step step{kind, std::move(label), std::move(sentence), placeOf(grid_)};
        for (const Configuration* one : cells)
            step.cells.push_back(settingsOf(terrain_, *one));
        return step;
    }

    Step adding(StepKind kind, std::string label, const std::vector<NewValue>& values) const {
        Step step{.kind = kind, .label = std::move(label), .shape = placeOf(grid_)};
        for (const NewValue& one : values) {
            const std::string& name = terrain_.axis(one.axis).name;
            if (step.added.empty() || step.added.back().name != name)
                step.added.push_back({name, {}});
            step.added.back().values.push_back(one.value);
            step.cells.insert(step.cells.end(), one.cells.begin(), one.cells.end());
        }
        return step;
    }

    const Grid& grid_;
    const Terrain& terrain_;
    const Reading& reading_;
};

Step rulesStep(const GroupAnalysis& analysis) {
    Step step{.kind = StepKind::rules, .shape = placeOf(*analysis.grid)};
    std::vector<std::string> names;
    for (const RuleCheck& check : checkRules(analysis)) {
        if (check.landing != Landing::unmeasured || check.toMeasure.empty() ||
            !isAllowed(analysis.grid->terrain(), check.toMeasure))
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
    const Sweep& sweep = analysis.grid->sweep();
    if (analysis.reading.best == nullptr || sweep.space.recorded)
        return {};
    const StepFinder finder(analysis);
    std::vector<Step> steps{finder.spikes(),     finder.extend(),     finder.refine(),
                            finder.borderline(), rulesStep(analysis), finder.plane()};
    if (canMeasureMore(sweep) && ranOnCard(sweep))
        steps.insert(steps.end(), {profileStep(analysis), energyStep(analysis)});
    std::erase_if(steps, [](const Step& step) { return step.cells.empty(); });
    if (const auto own = sweep.space.searches.find(sweep.partOf(analysis.grid->group()));
        own != sweep.space.searches.end() && own->second.stop != SearchStop::exhausted) {
        const bool settled = own->second.stop == SearchStop::settled;
        steps.insert(settled ? steps.end() : steps.begin(),
                     {StepKind::search, "Search on",
                      settled ? "Search on, to be surer that nothing is faster."
                              : "Search on, until the plateau is settled."});
    }
    return steps;
}

std::string placeOf(const Grid& grid) {
    return grid.sweep().isProgram() ? tuningOf(grid.group()) : grid.group().shape;
}

} // namespace plateau
