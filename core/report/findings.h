#pragma once

// What explains a curve, in plain sentences with their numbers. All of it is plain text.

#include "core/analysis/explain/axis_effects.h"
#include "core/analysis/explain/block_curve.h"
#include "core/analysis/explain/causes.h"
#include "core/analysis/explain/failure_rules.h"
#include "core/analysis/explain/own_list.h"
#include "core/analysis/explain/rule_check.h"
#include "core/analysis/explain/shares.h"
#include "core/analysis/shapes/across_shapes.h"
#include "core/analysis/shapes/size_curves.h"

namespace plateau {

/// The first can stand as a headline.
using Sentences = std::vector<std::string>;

/// For a table: "spills begin", "blocks per SM drop".
std::string causeLabel(const Cause& cause);
/// With its numbers: "blocks per SM drop from 4 to 2".
std::string causeText(const Terrain& terrain, const Cause& cause);
/// Why no cause is named: "cause unknown", "a tie within the spreads", "too few samples for a cause yet".
std::string noCauseText(const Reading& reading, const Edge& edge);
/// Every cause of the edge with its numbers; why there is none; or "" for an open edge.
std::string edgeCauseText(const Reading& reading, const Edge& edge);
/// "The slope at bm = 192 costs 8.7 %: blocks per SM drop from 2 to 1."
std::string edgeSentence(const Reading& reading, const Edge& edge);

/// Where the band closes, and the sawtooth.
Sentences blockCurveSentences(const BlockCurve& curve);
/// "on the plateau, +0.4 %", "not measured".
std::string ruleOutcome(const RuleCheck& check);
std::string ruleSentence(const Grid& grid, const RuleCheck& check);
std::string baselineSentence(const GroupAnalysis& analysis, const BaselineShare& share);
Sentences ownListSentences(const GroupAnalysis& analysis, const OwnList& own);
/// `failure` is what they did, as in "failed to compile".
std::string failureRuleSentence(const FailureRules& rules, std::string_view failure);
/// To paste into a spec.
std::string constraintsLine(const FailureRules& rules);
/// These are empty where there is nothing to say.
std::string axisRankSentence(const Terrain& terrain, const std::vector<AxisEffect>& ranking);
Sentences timeSentences(const Grid& grid, const Reading& reading);

/// "64×128×32 with stages = 3".
std::string recordName(const AcrossShapes& across, const ShapeRecord& record);
Sentences acrossShapesSentences(const AcrossShapes& across);
/// Who leads, where one overtakes another, and the sizes that fail.
Sentences sizeChartSentences(const SizeChart& chart);
std::string crossoverSentence(const SizeChart& chart, const Crossover& crossover);

namespace topic {
inline constexpr std::string_view ownList = "The program's own list";
inline constexpr std::string_view broken = "Where the kernel is broken";
inline constexpr std::string_view unfit = "What does not start";
inline constexpr std::string_view edges = "Edges";
inline constexpr std::string_view roofline = "What bounds it";
inline constexpr std::string_view energy = "Energy";
inline constexpr std::string_view blockSizes = "Block sizes";
inline constexpr std::string_view rules = "Rules of thumb";
inline constexpr std::string_view baselines = "Baselines";
inline constexpr std::string_view axes = "Axes";
inline constexpr std::string_view time = "Where the time goes";
inline constexpr std::string_view shapes = "Across shapes";
inline constexpr std::string_view shipment = "What to ship";
inline constexpr std::string_view sizes = "Problem sizes";
} // namespace topic

struct Finding {
    std::string topic;
    Sentences sentences;
    /// To paste, if any.
    std::string code;
};

/// All of the above that apply to one group, and to the sweep as a whole. Both may read every row.
std::vector<Finding> groupFindings(const GroupAnalysis& analysis, const std::vector<Rule>& userRules);
std::vector<Finding> sweepFindings(const std::shared_ptr<const ConfigurationTable>& table, const View& view);

} // namespace plateau
