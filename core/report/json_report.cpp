#include "core/report/json_report.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/json_findings.h"
#include "core/report/search_json.h"
#include "core/report/tables.h"
#include "core/report/wording.h"

#include <algorithm>

namespace plateau {
namespace {

Json place(const Grid& grid, const Configuration& configuration) {
    return grid.at(grid.cellOf(configuration));
}

Json measuredCell(const Grid& grid, const Reading& reading, const Configuration& configuration) {
    const Summary summary = grid.terrain().summary(configuration);
    Json json{{"at", place(grid, configuration)},
              {"median", summary.median},
              {"spread", summary.spread},
              {"spread_kind", summary.spread ? Json(spreadKindName(summary.kind)) : Json()},
              {"reps", summary.reps > 0 ? Json(summary.reps) : Json()},
              {"loss", reading.loss(configuration)},
              {"spike", reading.role(configuration) == Role::spike},
              {"borderline", reading.role(configuration) == Role::borderline},
              {"failed_once", configuration.failedOnce()},
              {"configuration", pinsJson(settingsOf(grid.terrain(), configuration))}};
    for (const Spike& spike : reading.spikes)
        if (spike.configuration == &configuration)
            json["outcome"] = spike.confirmed ? Json("confirmed") : spike.luck ? Json("luck") : Json();
    return json;
}

/// The cells that hold any of the configurations, in the grid's order, each by the first of them. Of a plane,
/// only those that lie in it.
Json measuredCells(const Grid& grid, const Reading& reading, const Configurations& ranked) {
    std::map<std::size_t, const Configuration*> cells;
    for (const Configuration* one : ranked)
        if (!grid.isPlane() || (grid.cellShowing(one) && !grid[grid.cellOf(*one)].standsIn))
            cells.try_emplace(grid.cellOf(*one), one);
    Json list = Json::array();
    for (const auto& cell : cells)
        list.push_back(measuredCell(grid, reading, *cell.second));
    return list;
}

const Configuration* fastestShown(const Grid& grid, const Reading& reading) {
    const auto& ranking = grid.terrain().ranking();
    const auto found = std::ranges::find_if(ranking, [&](const Configuration* one) {
        return grid.cellShowing(one) && reading.role(*one) != Role::unread;
    });
    return found == ranking.end() ? nullptr : *found;
}

Json groupJson(const GroupAnalysis& analysis) {
    const Reading& reading = analysis.reading;
    const Terrain& terrain = *reading.terrain;
    View view = analysis.grid->view();
    view.collapse = view.collapse.value_or(Collapse::best);
    const Grid grid(reading.terrain, view, analysis.grid->through());
    Json json{{"key", Json::object()}, {"axes", Json::array()}, {"collapsed", Json::array()}};
    for (const auto& [name, value] : groupKey(grid.group()))
        json["key"][name] = value;
    for (const auto& axis : grid.axes())
        json["axes"].push_back(axis.name);
    for (const auto axis : grid.hiddenAxes())
        json["collapsed"].push_back(grid.sweep().axes[axis].name);
    json["metric"] = terrain.metric().name;
    json["unit"] = terrain.metric().unit.empty() ? Json() : Json(terrain.metric().unit);
    json["higher_is_better"] = terrain.metric().higherIsBetter;
    json["headline"] = headline(grid, reading);
    json["verdict"] = verdictName(reading.verdict);
    json["level"] = reading.level;
    json["margin"] = reading.margin;
    json["noise"] = reading.noise;
    json["plateau_size"] = reading.plateaus.empty() ? 0 : reading.plateaus.front().size();
    json["pick"] = pickJson(reading);
    const Configuration* best = fastestShown(grid, reading);
    json["best"] = best != nullptr ? measuredCell(grid, reading, *best) : Json();
    json["plateau"] =
        reading.plateaus.empty() ? Json::array() : measuredCells(grid, reading, reading.plateaus.front());
    json["other_plateaus"] = Json::array();
    for (std::size_t i = 1; i < reading.plateaus.size(); ++i)
        json["other_plateaus"].push_back(measuredCells(grid, reading, reading.plateaus[i]));
    json["strays"] = measuredCells(grid, reading, reading.withRole(Role::stray));
    json["spikes"] = measuredCells(grid, reading, reading.withRole(Role::spike));
    json["lucky"] = Json::array();
    for (const Luck& luck : reading.lucky)
        json["lucky"].push_back({{"at", place(grid, *luck.configuration)},
                                 {"first_lead", luck.firstLead},
                                 {"later_loss", luck.laterLoss}});
    json["recommended"] = reading.pick != nullptr ? place(grid, *reading.pick) : Json();
    json["edges"] = edgesJson(grid, reading);
    json["sawtooth"] = reading.sawtooth ? Json{{"axis", terrain.axis(reading.sawtooth->axis).name},
                                               {"period", reading.sawtooth->period}}
                                        : Json();

    json["failures"] = Json::object();
    json["failure_reasons"] = Json::array();
    for (const FailureTally& tally : tallyFailures(grid)) {
        const std::string status(statusName(tally.status));
        json["failures"][status] = json["failures"].value(status, std::size_t{0}) + tally.count;
        json["failure_reasons"].push_back(
            {{"status", status}, {"reason", tally.reason}, {"count", tally.count}});
    }
    return json;
}

} // namespace

std::string jsonReport(const Analysis& analysis) {
    const ConfigurationTable& table = *analysis.table;
    Json json{{"name", table.sweep().name},
              {"state", sweepStateName(table.sweep().state)},
              {"configurations", table.configurations()},
              {"failed", table.failed()},
              {"pruned", table.pruned()},
              {"search", searchJson(searchSummary(table))},
              {"warnings", Json::array()},
              {"groups", Json::array()}};
    for (const auto& warning : analysis.warnings)
        json["warnings"].push_back({{"code", warning.code}, {"message", warning.message}});
    for (const auto& group : analysis.groups) {
        for (const auto& warning : group.warnings)
            json["warnings"].push_back(
                {{"code", warning.code}, {"message", warning.message}, {"group", json["groups"].size()}});
        json["groups"].push_back(groupJson(group));
        addGroupFindings(analysis, group, json["groups"].back());
    }
    addSweepFindings(analysis, json);
    return dumpJson(json, 2) + "\n";
}

} // namespace plateau
