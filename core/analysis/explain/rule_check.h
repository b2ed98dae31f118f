#pragma once

// Where rules of thumb land on a sweep. Nothing is interpolated.

#include "core/analysis/analysis.h"

namespace plateau {

enum class RuleOrigin : std::uint8_t { spec, calculator, user };
inline constexpr EnumNames<RuleOrigin, 3> ruleOriginName{{"spec", "calculator", "user"}};

/// `fast` is within the level, but on no plateau. `unknown` is a rule that cannot be worked out here.
enum class Landing : std::uint8_t { plateau, borderline, fast, off, failed, unmeasured, unknown };
inline constexpr EnumNames<Landing, 7> landingName{
    {"plateau", "borderline", "fast", "off", "failed", "unmeasured", "unknown"}};

struct RuleCheck {
    Rule rule;
    RuleOrigin origin = RuleOrigin::user;
    Landing landing = Landing::unknown;
    /// Why it is unknown.
    std::string problem;
    /// The values that it gives, under the sweep's names for the axes. It may leave axes free.
    std::vector<Pin> point;
    /// The fastest configuration with those values, or one that failed; null where there is none. Where
    /// the rule goes against a pin, it is none of the terrain's.
    const Configuration* configuration = nullptr;
    /// Against the yardstick, where it was measured.
    std::optional<double> loss;
    /// How many configurations with those values were measured, and the loss of the slowest.
    std::size_t measured = 0;
    std::optional<double> worstLoss;
    /// For an unmeasured point: the whole configuration to measure, with the steadiest pick's values on the
    /// free axes, and those of its values that the sweep's axes lack.
    std::vector<Pin> toMeasure;
    std::vector<Axis> toAdd;
};

/// The sweep's own rules, the occupancy calculator's suggestion, then the user's. It reads every
/// configuration once for each rule.
std::vector<RuleCheck> checkRules(const GroupAnalysis& analysis, const std::vector<Rule>& userRules);
/// With the rules of the grid's view.
std::vector<RuleCheck> checkRules(const GroupAnalysis& analysis);

} // namespace plateau
