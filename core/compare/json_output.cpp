#include "core/compare/output.h"

#include "core/compare/phrases.h"
#include "core/model/json.h"
#include "core/report/counter_wording.h"
#include "core/report/search_json.h"

#include <algorithm>
#include <set>

namespace plateau {
namespace {

/// The contract has six verdicts, so a cell that newly fails is also one that only the first measured.
constexpr EnumNames<Change, 8> contractVerdict{
    {"faster", "slower", "same", "unclear", "only_first", "only_second", "only_first", "only_second"}};

void addTally(Json& json, const Tally& tally) {
    Json& counts = json["counts"] = Json::object();
    for (std::size_t change = 0; change < contractVerdict.names.size(); ++change) {
        const std::string name(contractVerdict.names.at(change));
        counts[name] = counts.value(name, std::size_t{0}) + tally.counts.at(change);
    }
    json["newly_fails"] = tally[Change::newlyFails];
    json["newly_works"] = tally[Change::newlyWorks];
    json["same_code"] = tally.sameCode;
    json["measured_in_neither"] = tally[Change::neither];
    json["ratio"] = tally.ratio();
}

Json keyOfGroup(const GroupComparison& group) {
    Json key = Json::object();
    for (const auto& [name, value] : group.key)
        key[name] = value;
    return key;
}

Json figuresOfSide(const GroupComparison& group, const ComparedCell& cell, std::size_t side) {
    const Configuration* configuration = cell.configurations.at(side);
    if (configuration == nullptr)
        return nullptr;
    const Facts& facts = group.factsOf(cell, side);
    const bool ok = cell.measured(side);
    const Summary summary = ok ? group.grid(side).terrain().summary(*configuration) : Summary();
    Json json{{"status", statusName(configuration->status)},
              {"median", ok ? Json(summary.median) : Json()},
              {"spread", summary.spread},
              {"spread_kind", summary.spread ? Json(spreadKindName(summary.kind)) : Json()},
              {"reps", summary.reps > 0 ? Json(summary.reps) : Json()}};
    for (const std::string_view name : {fact::registers, fact::sharedBytes, fact::localBytes})
        if (const auto number = facts.measured(name))
            json[name] = Value(*number);
    if (!facts.codeHash.empty())
        json["code"] = facts.codeHash;
    if (!ok)
        json["reason"] = facts.reason;
    return json;
}

Json causesJson(const GroupComparison& group, const ComparedCell& cell) {
    const auto causes = causesOfChange(group, cell);
    if (!causes)
        return nullptr;
    Json list = Json::array();
    for (const MeasuredCause& cause : *causes)
        list.push_back({{"kind", causeKindName(cause.kind)},
                        {"share", cause.share},
                        {"text", measuredCauseText(cause)}});
    return list;
}

Json comparedCellJson(const GroupComparison& group, const Json& key, const ComparedCell& cell) {
    const auto& judgement = cell.judgement;
    return {{"at", cell.at},
            {"axes", group.axes},
            {"group", key},
            {"verdict", contractVerdict(cell.change)},
            {"newly", cell.change == Change::newlyFails   ? Json("fails")
                      : cell.change == Change::newlyWorks ? Json("works")
                                                          : Json()},
            {"ground", judgement ? Json(groundName(judgement->ground)) : Json()},
            {"ratio", judgement ? Json(judgement->ratio) : Json()},
            {"margin", judgement ? Json(judgement->margin) : Json()},
            {"causes", causesJson(group, cell)},
            {"on_first_plateau", group.onFirstPlateau(cell)},
            {"first", figuresOfSide(group, cell, 0)},
            {"second", figuresOfSide(group, cell, 1)}};
}

Json shippedJson(const GroupComparison& group, std::size_t side) {
    const ComparedCell& cell = group.cells[group.shipped.at(side)];
    Json json = figuresOfSide(group, cell, side);
    for (std::size_t axis = 0; axis < group.axes.size(); ++axis)
        json["configuration"][group.axes[axis]] = cell.at[axis];
    return json;
}

Json comparedGroupJson(const GroupComparison& group) {
    const Grid& grid = group.grid(0);
    Json json{{"key", keyOfGroup(group)},
              {"axes", Json::array()},
              {"unit", grid.terrain().metric().unit.empty() ? Json() : Json(grid.terrain().metric().unit)}};
    for (const GridAxis& axis : grid.axes())
        json["axes"].push_back(axis.name);
    addTally(json, group.tally);
    const PlateauMove move = plateauMove(group);
    const auto placeOf = [&](const ComparedCell* cell) { return grid.cellOf(cell->point).value_or(0); };
    json["plateau"] = {{"moved", move.firm}};
    for (const auto& [name, cells] :
         {std::pair{"kept", &move.kept}, {"gained", &move.gained}, {"lost", &move.lost}}) {
        std::set<std::size_t> places;
        std::ranges::transform(*cells, std::inserter(places, places.end()), placeOf);
        Json& list = json["plateau"][name] = Json::array();
        for (const auto place : places)
            list.push_back(grid.at(place));
    }
    json["shipped"] = nullptr;
    if (group.shippedChange)
        json["shipped"] = {{"first", shippedJson(group, 0)},
                           {"second", shippedJson(group, 1)},
                           {"ratio", group.shippedChange->ratio},
                           {"verdict", contractVerdict(group.shippedChange->change)}};
    json["picks"] = nullptr;
    if (group.picks)
        json["picks"] = {{"first", grid.at(placeOf(group.pickOf(0)))},
                         {"second", grid.at(placeOf(group.pickOf(1)))},
                         {"ratio", group.picks->ratio},
                         {"verdict", contractVerdict(group.picks->change)}};
    return json;
}

} // namespace

std::string jsonComparison(const Comparison& comparison, const std::optional<Gate>& gate) {
    Json json{{"first", comparison.names[0]}, {"second", comparison.names[1]}};
    addTally(json, comparison.tally);
    json["floor"] = comparison.options.rule.floor;
    json["together"] = comparison.together;
    json["search"] = searchJson(comparison.search);
    json["control"] = nullptr;
    if (comparison.control)
        addTally(json["control"], *comparison.control);
    json["gate"] = gate ? Json(gateOutcomeName(gate->outcome)) : Json();
    json["unrecorded"] = comparison.unrecorded;
    for (const char* list : {"differences", "warnings", "groups"})
        json[list] = Json::array();
    for (const auto& [what, values] : comparison.differences)
        json["differences"].push_back({{"what", what}, {"first", values[0]}, {"second", values[1]}});
    for (const auto& [code, message] : comparison.warnings)
        json["warnings"].push_back({{"code", code}, {"message", message}});
    for (const GroupComparison& group : comparison.groups)
        json["groups"].push_back(comparedGroupJson(group));

    // A cell to a line: there can be a million, and a tree of them all would take gigabytes.
    std::string text = dumpJson(json, 2);
    text.replace(text.rfind('\n'), std::string::npos, ",\n  \"cells\": [");
    const char* separator = "\n    ";
    for (const GroupComparison& group : comparison.groups) {
        const Json key = keyOfGroup(group);
        for (const ComparedCell& cell : group.cells)
            if (cell.change != Change::neither)
                text.append(std::exchange(separator, ",\n    "))
                    .append(dumpJson(comparedCellJson(group, key, cell)));
    }
    return text + "\n  ]\n}\n";
}

} // namespace plateau
