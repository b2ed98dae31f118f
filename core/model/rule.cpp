#include "core/model/rule.h"

#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/support/error.h"
#include "core/support/formula.h"
#include "core/support/text.h"

#include <cmath>

namespace plateau {
namespace {

/// Splits at the commas that are outside brackets.
std::vector<std::string> splitSettings(std::string_view text) {
    std::vector<std::string> pieces(1);
    int depth = 0;
    for (const char letter : text) {
        depth += (letter == '(' ? 1 : 0) - (letter == ')' ? 1 : 0);
        if (letter == ',' && depth == 0)
            pieces.emplace_back();
        else
            pieces.back() += letter;
    }
    return pieces;
}

std::string ruleKey(std::size_t position) {
    return fmt::format("rule {}", position + 1);
}

} // namespace

Rule parseRule(std::string_view text) {
    Rule rule;
    std::string_view settings = text;
    if (const auto colon = text.substr(0, text.find('=')).rfind(':'); colon != std::string_view::npos) {
        rule.name = trim(text.substr(0, colon));
        settings.remove_prefix(colon + 1);
    }
    for (const std::string_view piece : splitSettings(settings)) {
        const auto equals = piece.find('=');
        const std::string axis(trim(piece.substr(0, equals)));
        if (equals == std::string_view::npos || axis.empty() || trim(piece.substr(equals + 1)).empty())
            throw Error("'{}' is not a rule; write one as 'NAME: AXIS=EXPRESSION, AXIS=EXPRESSION'",
                        oneLine(text));
        for (const auto& setting : rule.settings)
            if (equalsIgnoringCase(setting.first, axis))
                throw Error("the rule '{}' sets {} twice", oneLine(text), axis);
        rule.settings.emplace_back(axis, trim(piece.substr(equals + 1)));
    }
    if (rule.name.empty())
        rule.name = formatSettings(rule);
    return rule;
}

std::string formatSettings(const Rule& rule) {
    std::vector<std::string> pieces;
    pieces.reserve(rule.settings.size());
    for (const auto& [axis, expression] : rule.settings)
        pieces.push_back(fmt::format("{} = {}", axis, expression));
    return join(pieces, ", ");
}

std::vector<Rule> storedRules(const Sweep& sweep) {
    std::vector<Rule> rules;
    while (sweep.about.contains(ruleKey(rules.size()))) {
        const std::string key = ruleKey(rules.size());
        rules.push_back(parseRule(sweep.aboutText(key)));
        if (const std::string name = sweep.aboutText(key + " name"); !name.empty())
            rules.back().name = name;
    }
    return rules;
}

void storeRules(Sweep& sweep, const std::vector<Rule>& rules) {
    for (std::size_t i = 0; i < rules.size(); ++i) {
        sweep.about[ruleKey(i)] = formatSettings(rules[i]);
        sweep.about[ruleKey(i) + " name"] = rules[i].name;
    }
}

std::map<std::string, double> ruleVariables(const Sweep& sweep, const Group& group, const Facts& facts) {
    auto variables = deviceProperties(sweep);
    const auto names = split(group.dimensions, ',');
    const auto dimensions = parseShape(group.shape);
    for (std::size_t i = 0; i < dimensions.size(); ++i) {
        const std::string& name =
            dimensions[i].name.empty() && i < names.size() ? names[i] : dimensions[i].name;
        if (isIdentifier(name))
            variables[name] = dimensions[i].size;
    }
    if (const auto grids = facts.measured(fact::suggestedGrids))
        variables["grids"] = *grids;
    if (const auto blocks = facts.measured(fact::suggestedBlocks))
        variables["blocks"] = *blocks;
    return variables;
}

std::vector<double> evaluateRule(const Rule& rule, const std::map<std::string, double>& variables) {
    Formula::Variables addresses;
    auto values = variables;
    for (auto& [name, value] : values)
        addresses[name] = &value;
    std::vector<double> results;
    for (const auto& [axis, expression] : rule.settings) {
        try {
            results.push_back(Formula(expression, addresses).evaluate());
        } catch (const Error& problem) {
            throw Error("the rule '{}': {}", oneLine(rule.name), problem.what());
        }
        if (!std::isfinite(results.back()))
            throw Error("the rule '{}': '{}' is not a number; does it divide by zero?", oneLine(rule.name),
                        oneLine(expression));
    }
    return results;
}

} // namespace plateau
