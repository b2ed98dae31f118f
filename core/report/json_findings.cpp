#include "core/report/json_findings.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/command_words.h"
#include "core/report/counter_wording.h"
#include "core/report/findings.h"
#include "core/report/wording.h"

#include <algorithm>

namespace plateau {
namespace {

template <typename Items, typename Describe>
Json listOf(const Items& items, const Describe& describe) {
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(describe(item));
    return list;
}

Json addedValuesJson(const std::vector<Axis>& axes) {
    Json json = Json::object();
    for (const Axis& axis : axes)
        json[axis.name] = axis.values;
    return json;
}

Json orNull(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json blockCurveJson(const BlockCurve& curve) {
    const Grid& grid = *curve.grid;
    const auto end = [&](std::size_t cell) {
        return Json{{"blocks", grid.at(cell)[1]},
                    {"median", grid.summary(cell).median},
                    {"spread", grid.summary(cell).spread}};
    };
    const auto& sawtooth = curve.reading.sawtooth;
    return {{"threads_axis", grid.axes()[0].name},
            {"blocks_axis", grid.axes()[1].name},
            {"unit", orNull(grid.terrain().metric().unit)},
            {"closes_at", curve.closes ? Json(Value(curve.points[*curve.closes].threads)) : Json()},
            {"period", sawtooth && sawtooth->axis == grid.axes()[0].source ? Json(sawtooth->period) : Json()},
            {"sentences", blockCurveSentences(curve)},
            {"points", listOf(curve.points, [&](const BandPoint& point) {
                 return Json{{"threads", Value(point.threads)},
                             {"best", end(point.best)},
                             {"worst", end(point.worst)},
                             {"width", point.width}};
             })}};
}

Json ruleJson(const Grid& grid, const RuleCheck& check) {
    const Summary summary = check.loss ? grid.terrain().summary(*check.configuration) : Summary{};
    return {
        {"name", check.rule.name},
        {"origin", ruleOriginName(check.origin)},
        {"rule", formatSettings(check.rule)},
        {"point", pinsJson(check.point)},
        {"landing", landingName(check.landing)},
        {"on_plateau", check.loss
                           ? Json(check.landing == Landing::plateau || check.landing == Landing::borderline)
                           : Json()},
        {"configuration", check.loss ? pinsJson(settingsOf(grid.terrain(), *check.configuration)) : Json()},
        {"median", check.loss ? Json(summary.median) : Json()},
        {"spread", check.loss ? Json(summary.spread) : Json()},
        {"loss", check.loss},
        {"worst_loss", check.worstLoss},
        {"to_add", addedValuesJson(check.toAdd)},
        {"sentence", ruleSentence(grid, check)}};
}

Json timesJson(const std::vector<PhaseTime>& times) {
    Json json;
    for (const PhaseTime& time : times)
        json[std::string(phaseName(time.phase)) + "_ms"] = time.ms;
    return json;
}

Json rooflineJson(const GroupAnalysis& group, const Roofline& roofline) {
    return {{"bound", roofline.bound.binds() ? Json(roofline.bound.counter) : Json()},
            {"share_of_limit", roofline.bound.share},
            {"limits", {{"dram", roofline.dram}, {"l2", roofline.l2}, {"compute", roofline.compute}}},
            {"cells", listOf(roofline.points,
                             [&](const RooflinePoint& point) {
                                 return Json{{"configuration", pinsJson(settingsOf(group.grid->terrain(),
                                                                                   *point.configuration))},
                                             {"operations", point.operations},
                                             {"dram_bytes", point.dramBytes},
                                             {"share_of_roof", point.rate() / roofline.allowed(point)}};
                             })},
            {"sentences", rooflineSentences(group, roofline)}};
}

Json energyJson(const GroupAnalysis& group, const EnergyReading& energy) {
    const auto settings = [&](const CellEnergy& cell) {
        return pinsJson(settingsOf(group.grid->terrain(), *cell.configuration));
    };
    return {{"unit", energyUnit},
            {"most_frugal", energy.winner() != nullptr ? settings(*energy.winner()) : Json()},
            {"cells", listOf(energy.cells,
                             [&](const CellEnergy& cell) {
                                 return Json{{"configuration", settings(cell)},
                                             {"median", cell.energy.median},
                                             {"spread", cell.energy.spread}};
                             })},
            {"sentences", energySentences(group, energy)}};
}

Json acrossShapesJson(const AcrossShapes& across) {
    return {
        {"kernel", orNull(across.shapes.front().grid->group().kernel)},
        {"axes", listOf(across.shapes.front().grid->axes(), [](const GridAxis& axis) { return axis.name; })},
        {"shapes",
         listOf(across.shapes, [](const GroupAnalysis& shape) { return shape.grid->group().shape; })},
        {"sentences", acrossShapesSentences(across)},
        {"tiles", listOf(across.leadersOfCells(), [&](const ShapeRecord* leader) {
             const ShapeRecord& tile = *leader;
             const Grid& grid = *across.shapes[tile.worstShape].grid;
             return Json{{"at", grid.at(grid.cellOf(tile.worst()))},
                         {"configuration", pinsJson(settingsOf(grid.terrain(), tile.worst()))},
                         {"always_on_plateau", across.isAlwaysOnPlateau(tile)},
                         {"plateaus", tile.plateaus},
                         {"worst_loss", tile.worstLoss},
                         {"worst_shape", across.shapes[tile.worstShape].grid->group().shape},
                         {"losses", tile.losses}};
         })}};
}

Json sizeChartJson(const SizeChart& chart) {
    const auto pointJson = [&](const SizePoint& point) {
        const bool ok = point.status == Status::ok;
        return Json{
            {"size", chart.sizes[point.size].label}, {"status", statusName(point.status)},
            {"reason", orNull(point.reason)},        {"median", ok ? Json(point.summary.median) : Json()},
            {"spread", point.summary.spread},        {"with", orNull(point.setting)}};
    };
    return {{"size", chart.sizeName},
            {"conditions", orNull(chart.conditions)},
            {"unit", orNull(chart.metric.unit)},
            {"sentences", sizeChartSentences(chart)},
            {"curves", listOf(chart.curves,
                              [&](const SizeCurve& curve) {
                                  return Json{{"name", curve.name},
                                              {"baseline", curve.baseline},
                                              {"points", listOf(curve.points, pointJson)}};
                              })},
            {"crossovers", listOf(chart.crossovers, [&](const Crossover& crossover) {
                 return Json{{"winner", chart.curves[crossover.winner].name},
                             {"loser", chart.curves[crossover.loser].name},
                             {"before", chart.sizes[crossover.before].label},
                             {"after", chart.sizes[crossover.after].label}};
             })}};
}

} // namespace

Json pinsJson(const std::vector<Pin>& pins) {
    Json json = Json::object();
    for (const Pin& pin : pins)
        json[pin.name] = pin.value;
    return json;
}

Json edgesJson(const Grid& grid, const Reading& reading) {
    const Terrain& terrain = grid.terrain();
    const auto changeJson = [](const CounterChange& one) {
        return Json{{"name", one.name}, {"inside", one.before}, {"outside", one.after}};
    };
    const auto causeJson = [&](const Cause& cause) {
        return Json{
            {"kind", causeKindName(cause.kind())},
            {"share", cause.measured ? Json(cause.measured->share) : Json()},
            {"counters",
             listOf(cause.measured ? cause.measured->counters : std::vector<CounterChange>(), changeJson)},
            {"inside", grid.at(grid.cellOf(*cause.inside))},
            {"outside", grid.at(grid.cellOf(*cause.outside))},
            {"inside_configuration", pinsJson(settingsOf(terrain, *cause.inside))},
            {"outside_configuration", pinsJson(settingsOf(terrain, *cause.outside))}};
    };
    return listOf(reading.edges, [&](const Edge& edge) {
        const auto causes = edgeCauses(reading, edge);
        return Json{{"axis", terrain.axis(edge.axis).name},
                    {"side", sideName(edge.side)},
                    {"kind", edgeKindName(edge.kind)},
                    {"loss", edge.loss},
                    {"tie", edge.tie},
                    {"profiled", profiledCrossing(reading, edge) != nullptr},
                    {"cause", causes.empty() ? Json() : Json(edgeCauseText(reading, edge))},
                    {"causes", listOf(causes, causeJson)},
                    {"sentence", edgeSentence(reading, edge)}};
    });
}

Json pickJson(const Reading& reading) {
    if (reading.focus() == nullptr)
        return nullptr;
    const Terrain& terrain = *reading.terrain;
    const Configuration& pick = *reading.focus();
    const auto neighbourJson = [&](const Neighbour& step) {
        const Configuration* own = step.measured() ? step.configuration : nullptr;
        return Json{{"axis", terrain.axis(step.axis).name},
                    {"value", terrain.axis(step.axis).values[step.coordinate]},
                    {"status", stepStatus(step)},
                    {"median", own != nullptr ? Json(terrain.summary(*own).median) : Json()},
                    {"spread", own != nullptr ? Json(terrain.summary(*own).spread) : Json()},
                    {"loss", own != nullptr ? Json(reading.loss(*own)) : Json()},
                    {"with", pinsJson(alsoMoved(terrain, terrain.pointOf(pick), step))}};
    };
    return {{"configuration", pinsJson(settingsOf(terrain, pick))},
            {"median", terrain.summary(pick).median},
            {"spread", terrain.summary(pick).spread},
            {"loss", reading.loss(pick)},
            {"neighbours", listOf(reading.steps, neighbourJson)}};
}

void addGroupFindings(const Analysis& analysis, const GroupAnalysis& group, Json& json) {
    const Grid& grid = *group.grid;
    const Reading& reading = group.reading;
    auto baselines = baselineShares(reading);
    std::erase_if(baselines,
                  [](const BaselineShare& share) { return share.configuration->status != Status::ok; });
    json["baselines"] = listOf(baselines, [&](const BaselineShare& share) {
        const Summary summary = grid.terrain().summary(*share.configuration);
        return Json{{"name", share.name},
                    {"median", summary.median},
                    {"spread", summary.spread},
                    {"share", share.share}};
    });
    if (const auto own = ownList(reading))
        json["own_list"] = {{"tried", own->tried},
                            {"wrong", own->wrong},
                            {"configuration", own->best != nullptr
                                                  ? pinsJson(settingsOf(grid.terrain(), *own->best))
                                                  : Json()},
                            {"loss", own->best != nullptr ? Json(own->loss) : Json()},
                            {"sentences", ownListSentences(group, *own)}};
    json["failure_rules"] = listOf(failureRules(grid.terrain()), [](const FailureRules& rules) {
        return Json{{"ran", rules.ran},
                    {"constraints", rules.constraints},
                    {"failed", rules.failed},
                    {"excluded", rules.excluded}};
    });
    const auto roofline = rooflineOf(reading);
    json["roofline"] = roofline ? rooflineJson(group, *roofline) : Json();
    const auto energy = readEnergy(reading);
    json["energy"] = energy ? energyJson(group, *energy) : Json();
    const auto curve = blockCurve(group);
    json["block_curve"] = curve ? blockCurveJson(*curve) : Json();
    json["rules"] = listOf(checkRules(group), [&](const RuleCheck& check) { return ruleJson(grid, check); });
    json["axis_effects"] = listOf(rankAxes(grid.terrain()), [&](const AxisEffect& effect) {
        return Json{
            {"axis", grid.sweep().axes[effect.axis].name}, {"share", effect.share}, {"total", effect.total}};
    });
    json["time"] = {{"one_run", reading.focus() != nullptr
                                    ? timesJson(oneRunTimes(grid.terrain(), *reading.focus()))
                                    : Json()},
                    {"all", timesJson(groupTimes(grid.terrain()))}};
    json["next"] = listOf(nextSteps(group), [&](const Step& step) {
        return Json{{"kind", stepKindName(step.kind)},
                    {"sentence", step.sentence},
                    {"cells", step.cells.size()},
                    {"added", addedValuesJson(step.added)},
                    {"command", nextCommand(analysis, group, step)}};
    });
}

void addSweepFindings(const Analysis& analysis, Json& json) {
    json["across_shapes"] = listOf(acrossShapes(analysis.table, analysis.view), acrossShapesJson);
    json["size_curves"] = listOf(sizeCharts(analysis.table, analysis.view), sizeChartJson);
}

} // namespace plateau
