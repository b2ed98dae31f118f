#pragma once

// A launch heuristic: expressions that give a value to some of a sweep's axes.

#include "core/model/sweep.h"

namespace plateau {

struct Rule {
    std::string name;
    /// Axis names with their expressions. A name inside an expression is never an axis.
    std::vector<std::pair<std::string, std::string>> settings;

    bool operator==(const Rule&) const = default;
};

/// "NAME: AXIS=EXPRESSION, AXIS=EXPRESSION"; without a name, the settings stand for it. Throws Error.
Rule parseRule(std::string_view text);
/// The reverse, without the name.
std::string formatSettings(const Rule& rule);

/// The rules that the sweep's spec gave.
std::vector<Rule> storedRules(const Sweep& sweep);
void storeRules(Sweep& sweep, const std::vector<Rule>& rules);

/// What a rule's expressions may name: the device's properties, the dimensions of the group's shape, and
/// `grids` and `blocks` where the facts hold the occupancy calculator's suggestion.
std::map<std::string, double> ruleVariables(const Sweep& sweep, const Group& group, const Facts& facts);

/// The value of each setting, in order. Throws Error, naming the rule, where one cannot be worked out.
std::vector<double> evaluateRule(const Rule& rule, const std::map<std::string, double>& variables);

} // namespace plateau
