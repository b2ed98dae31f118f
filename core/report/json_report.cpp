#include "core/report/json_report.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/json_findings.h"
#include "core/report/tables.h"
#include "core/report/wording.h"

namespace plateau {
namespace {

Json place(const Grid& grid, std::size_t cell) {
    return grid.at(cell);
}

Json measuredCell(const Grid& grid, const Reading& reading, std::size_t cell) {
    const Summary summary = grid.summary(cell);
    Json settings = Json::object();
    for (const auto& setting : cellSettings(grid, cell))
        settings[setting.name] = setting.value;
    return {{"at", place(grid, cell)},
            {"median", summary.median},
            {"spread", summary.spread},
            {"spread_kind", summary.spread ? Json(spreadKindName(summary.kind)) : Json()},
            {"reps", summary.reps > 0 ? Json(summary.reps) : Json()},
            {"loss", reading.loss(grid, cell)},
            {"spike", reading.roles[cell] == Role::spike},
            {"borderline", reading.roles[cell] == Role::borderline},
            {"failed_once", grid[cell].configuration->failedOnce()},
            {"configuration", settings}};
}

Json measuredCells(const Grid& grid, const Reading& reading, const std::vector<std::size_t>& cells) {
    Json list = Json::array();
    for (const auto cell : cells)
        list.push_back(measuredCell(grid, reading, cell));
    return list;
}

Json groupJson(const GroupAnalysis& analysis) {
    const Grid& grid = *analysis.grid;
    const Reading& reading = analysis.reading;
    Json json{{"key", Json::object()}, {"axes", Json::array()}, {"collapsed", Json::array()}};
    for (const auto& [name, value] : groupKey(grid.group()))
        json["key"][name] = value;
    for (const auto& axis : grid.axes())
        json["axes"].push_back(axis.name);
    for (const auto axis : grid.collapsedAxes())
        json["collapsed"].push_back(grid.sweep().axes[axis].name);
    json["metric"] = grid.metric().name;
    json["unit"] = grid.metric().unit.empty() ? Json() : Json(grid.metric().unit);
    json["higher_is_better"] = grid.metric().higherIsBetter;
    json["headline"] = headline(grid, reading);
    json["verdict"] = verdictName(reading.verdict);
    json["level"] = reading.level;
    json["margin"] = reading.margin;
    json["noise"] = reading.noise;
    json["best"] = reading.best ? measuredCell(grid, reading, *reading.best) : Json();
    json["plateau"] =
        reading.plateaus.empty() ? Json::array() : measuredCells(grid, reading, reading.plateaus.front());
    json["other_plateaus"] = Json::array();
    for (std::size_t i = 1; i < reading.plateaus.size(); ++i)
        json["other_plateaus"].push_back(measuredCells(grid, reading, reading.plateaus[i]));
    json["strays"] = measuredCells(grid, reading, reading.cellsWith(Role::stray));
    json["spikes"] = measuredCells(grid, reading, reading.cellsWith(Role::spike));
    for (auto& entry : json["spikes"])
        for (const Spike& spike : reading.spikes)
            if (entry["at"] == place(grid, spike.cell))
                entry["outcome"] = spike.confirmed ? Json("confirmed") : spike.luck ? Json("luck") : Json();
    json["lucky"] = Json::array();
    for (const Luck& luck : reading.lucky)
        json["lucky"].push_back(
            {{"at", place(grid, luck.cell)}, {"first_lead", luck.firstLead}, {"later_loss", luck.laterLoss}});
    json["recommended"] = reading.pick ? place(grid, *reading.pick) : Json();
    json["edges"] = edgesJson(grid, reading);
    json["sawtooth"] = reading.sawtooth ? Json{{"axis", grid.axes()[reading.sawtooth->axis].name},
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
