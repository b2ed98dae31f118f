#include "core/analysis/explain/cells_to_inspect.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"
#include "core/model/known_facts.h"
#include "core/support/lists.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t mostForEnergy = 32;
constexpr std::size_t mostChanges = 3;

std::size_t stepsBetween(const Terrain& terrain, const Configuration& one, const Configuration& other) {
    std::size_t steps = 0;
    for (const auto axis : terrain.freeAxes())
        steps += terrain.steps(axis, terrain.coordinate(one, axis), terrain.coordinate(other, axis));
    return steps;
}

/// In a sweep of two builds, the cells at which the other's median differs most, beyond the spreads.
Configurations greatestChanges(const Terrain& terrain) {
    const Sweep& sweep = terrain.sweep();
    const auto& groups = terrain.table().groups();
    const auto other = std::ranges::find_if(groups, [&](const GroupConfigurations& one) {
        return !isControl(one.group) && sideOf(one.group) != sideOf(terrain.group()) &&
               sweep.partOf(one.group) == sweep.partOf(terrain.group());
    });
    if (other == groups.end())
        return {};
    std::multimap<double, const Configuration*, std::greater<>> ranked;
    for (const Configuration& theirs : other->configurations)
        if (const Configuration* own = terrain.find(terrain.pointOf(theirs));
            own != nullptr && own->status == Status::ok && theirs.status == Status::ok &&
            !ties(own->summary, theirs.summary))
            ranked.emplace(std::abs(std::log(own->summary.median / theirs.summary.median)), own);
    Configurations cells;
    for (auto one = ranked.begin(); one != ranked.end() && cells.size() < mostChanges; ++one)
        cells.push_back(one->second);
    return cells;
}

Step stepOn(const GroupAnalysis& analysis, Step step, const Configurations& cells) {
    step.shape = placeOf(*analysis.grid);
    for (const Configuration* one : cells)
        step.cells.push_back(settingsOf(analysis.grid->terrain(), *one));
    return step;
}

} // namespace

bool isProfiled(const Terrain& terrain, const Configuration& configuration) {
    return configuration.status == Status::ok && terrain.table().row(configuration).facts().isProfiled();
}

const Crossing* crossingToProfile(const Reading& reading, const Edge& edge) {
    if (!edge.loss || edge.tie)
        return nullptr;
    const Terrain& terrain = *reading.terrain;
    const auto loss = [&](const Crossing& one) {
        return terrain.cost(*one.outside.configuration) / terrain.cost(*one.inside) - 1;
    };
    std::vector<double> losses;
    std::ranges::transform(edge.crossings, std::back_inserter(losses), loss);
    const double usual = median(losses);
    const auto named = edgeCoordinate(edge);
    // Those near the pick share their inner cells, so that there are fewer to profile.
    const auto rank = [&](const Crossing& one) {
        const Configuration& outside = *one.outside.configuration;
        return std::tuple(one.outside.coordinate != named, loss(one) < usual / 2 || loss(one) > usual * 2,
                          !isProfiled(terrain, *one.inside) || !isProfiled(terrain, outside),
                          one.outside.standsIn, stepsBetween(terrain, *one.inside, *reading.focus()),
                          std::abs(loss(one) - usual));
    };
    return &*std::ranges::min_element(edge.crossings, {}, rank);
}

const Edge* edgeBefore(const Reading& reading, const Configuration* cell) {
    for (const Edge* edge : tellingEdges(reading))
        if (const Crossing* crossing = crossingToProfile(reading, *edge);
            crossing != nullptr && crossing->outside.configuration == cell)
            return edge;
    return nullptr;
}

const Crossing* profiledCrossing(const Reading& reading, const Edge& edge) {
    const Terrain& terrain = *reading.terrain;
    const auto hasCounters = [&](const Crossing& one) {
        return isProfiled(terrain, *one.inside) && isProfiled(terrain, *one.outside.configuration);
    };
    if (!edge.loss || terrain.group().metric.name != Metric().name ||
        std::ranges::none_of(edge.crossings, hasCounters))
        return nullptr;
    const Crossing* best = crossingToProfile(reading, edge);
    return best != nullptr && hasCounters(*best) ? best : nullptr;
}

std::optional<ProfiledPair> profiledPair(const Reading& reading, const Configuration* selected) {
    const Terrain& terrain = *reading.terrain;
    std::optional<ProfiledPair> steepest;
    for (const Edge* edge : tellingEdges(reading)) {
        const Crossing* crossing = profiledCrossing(reading, *edge);
        if (crossing == nullptr)
            continue;
        const ProfiledPair pair{crossing->inside, crossing->outside.configuration, edge};
        if (pair.second == selected)
            return pair;
        if (!steepest || edge->loss > steepest->edge->loss)
            steepest = pair;
    }
    if (selected != nullptr && selected != reading.focus() && isProfiled(terrain, *selected) &&
        isProfiled(terrain, *reading.focus()))
        return ProfiledPair{reading.focus(), selected};
    return steepest;
}

Step profileStep(const GroupAnalysis& analysis) {
    const Reading& reading = analysis.reading;
    const Terrain& terrain = *reading.terrain;
    Configurations cells;
    if (reading.focus() != nullptr) {
        cells = {reading.focus()};
        for (const Edge* edge : tellingEdges(reading))
            if (const Crossing* crossing = crossingToProfile(reading, *edge))
                addMissing(cells, {crossing->inside, crossing->outside.configuration});
        addMissing(cells, greatestChanges(terrain));
    }
    std::erase_if(cells, [&](const Configuration* one) { return isProfiled(terrain, *one); });
    return stepOn(
        analysis,
        {StepKind::profile, "Profile the edges",
         fmt::format("Read the counters of {}, to see why the edges are there and what bounds the pick.",
                     formatCount(cells.size(), wholeNoun(*analysis.grid)))},
        cells);
}

Step stepToProfile(const GroupAnalysis& analysis, Configurations cells) {
    const Reading& reading = analysis.reading;
    if (reading.focus() != nullptr && !isProfiled(*reading.terrain, *reading.focus()))
        addMissing(cells, {reading.focus()});
    return stepOn(analysis,
                  {StepKind::profile, "Profile the selection", "Read the counters of the selection."}, cells);
}

Step energyStep(const GroupAnalysis& analysis) {
    const Reading& reading = analysis.reading;
    Configurations cells;
    if (reading.focus() != nullptr) {
        const auto plateau = reading.enclosed();
        cells.assign(plateau.begin(),
                     plateau.begin() + static_cast<std::ptrdiff_t>(std::min(plateau.size(), mostForEnergy)));
        addMissing(cells, {reading.focus()});
    }
    std::erase_if(cells, [&](const Configuration* one) {
        return reading.terrain->table().row(*one).facts().measured(energyName).has_value();
    });
    return stepOn(analysis,
                  {StepKind::energy, "Measure the energy",
                   fmt::format("Measure the energy of {} fast {}{}, which takes 3 s each.", cells.size(),
                               wholeNoun(*analysis.grid), cells.size() == 1 ? "" : "s")},
                  cells);
}

std::vector<Step> inspectionSteps(const Analysis& analysis, StepKind kind) {
    std::vector<Step> steps;
    for (const GroupAnalysis& group : analysis.groups)
        if (Step step = kind == StepKind::profile ? profileStep(group) : energyStep(group);
            !step.cells.empty())
            steps.push_back(std::move(step));
    return steps;
}

} // namespace plateau
