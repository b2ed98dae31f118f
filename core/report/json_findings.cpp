#include "core/report/json_findings.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/command_words.h"
#include "core/report/findings.h"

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

Json pinsJson(const std::vector<Pin>& pins) {
    Json json = Json::object();
    for (const Pin& pin : pins)
        json[pin.name] = pin.value;
    return json;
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
            {"unit", orNull(grid.metric().unit)},
            {"closes_at", curve.closes ? Json(Value(curve.points[*curve.closes].threads)) : Json()},
            {"period", sawtooth && sawtooth->axis == 0 ? Json(sawtooth->period) : Json()},
            {"sentences", blockCurveSentences(curve)},
            {"points", listOf(curve.points, [&](const BandPoint& point) {
                 return Json{{"threads", Value(point.threads)},
                             {"best", end(point.best)},
                             {"worst", end(point.worst)},
                             {"width", point.width}};
             })}};
}

Json ruleJson(const Grid& grid, const RuleCheck& check) {
    const Summary summary = check.loss ? grid.summary(*check.configuration) : Summary{};
    return {{"name", check.rule.name},
            {"origin", ruleOriginName(check.origin)},
            {"rule", formatSettings(check.rule)},
            {"point", pinsJson(check.point)},
            {"landing", landingName(check.landing)},
            {"on_plateau",
             check.loss ? Json(check.landing == Landing::plateau || check.landing == Landing::borderline)
                        : Json()},
            {"configuration", check.loss ? pinsJson(cellSettings(grid, *check.configuration)) : Json()},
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

Json acrossShapesJson(const AcrossShapes& across) {
    return {
        {"kernel", orNull(across.shapes.front().grid->group().kernel)},
        {"axes", listOf(across.shapes.front().grid->axes(), [](const GridAxis& axis) { return axis.name; })},
        {"shapes",
         listOf(across.shapes, [](const GroupAnalysis& shape) { return shape.grid->group().shape; })},
        {"sentences", acrossShapesSentences(across)},
        {"tiles", listOf(across.tiles, [&](const TileRecord& tile) {
             return Json{{"at", tile.at},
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

Json edgesJson(const Grid& grid, const Reading& reading) {
    return listOf(reading.edges, [&](const Edge& edge) {
        const auto causes = edgeCauses(grid, edge);
        return Json{{"axis", grid.axes()[edge.axis].name},
                    {"side", sideName(edge.side)},
                    {"kind", edgeKindName(edge.kind)},
                    {"loss", edge.loss},
                    {"cause", causes.empty() ? Json() : Json(edgeCauseText(grid, edge))},
                    {"causes", listOf(causes,
                                      [&](const Cause& cause) {
                                          return Json{{"kind", causeKindName(cause.kind)},
                                                      {"inside", grid.at(cause.inside)},
                                                      {"outside", grid.at(cause.outside)}};
                                      })},
                    {"sentence", edgeSentence(grid, edge)}};
    });
}

void addGroupFindings(const Analysis& analysis, const GroupAnalysis& group, Json& json) {
    const Grid& grid = *group.grid;
    const Reading& reading = group.reading;
    auto baselines = baselineShares(grid, reading);
    std::erase_if(baselines,
                  [](const BaselineShare& share) { return share.configuration->status != Status::ok; });
    json["baselines"] = listOf(baselines, [&](const BaselineShare& share) {
        const Summary summary = grid.summary(*share.configuration);
        return Json{{"name", share.name},
                    {"median", summary.median},
                    {"spread", summary.spread},
                    {"share", share.share}};
    });
    const auto curve = blockCurve(group);
    json["block_curve"] = curve ? blockCurveJson(*curve) : Json();
    json["rules"] = listOf(checkRules(group), [&](const RuleCheck& check) { return ruleJson(grid, check); });
    json["axis_effects"] = listOf(rankAxes(grid), [&](const AxisEffect& effect) {
        return Json{{"axis", grid.sweep().axes[effect.axis].name}, {"share", effect.share}};
    });
    const auto cell = reading.pick ? reading.pick : reading.best;
    json["time"] = {{"one_run", cell ? timesJson(cellTimes(grid, *cell)) : Json()},
                    {"all", timesJson(groupTimes(grid))}};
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
