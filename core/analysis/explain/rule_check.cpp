#include "core/analysis/explain/rule_check.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/resources.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

/// The configuration whose facts and free axes a rule borrows.
const Configuration* referenceOf(const GroupAnalysis& analysis) {
    return analysis.reading.pick != nullptr ? analysis.reading.pick : analysis.reading.yardstick;
}

std::optional<Rule> calculatorRule(const Sweep& sweep, const std::map<std::string, double>& variables) {
    Rule rule{.name = "occupancy calculator"};
    if (const auto axis = threadsAxis(sweep); axis && variables.contains("blocks"))
        rule.settings.emplace_back(sweep.axes[*axis].name, "blocks");
    // Its number of blocks holds only for its own number of threads.
    if (const auto axis = blocksAxis(sweep); axis && !rule.settings.empty() && variables.contains("grids"))
        rule.settings.emplace_back(sweep.axes[*axis].name, "grids");
    return rule.settings.empty() ? std::nullopt : std::optional(rule);
}

std::vector<Pin> pointOf(const Sweep& sweep, const Rule& rule,
                         const std::map<std::string, double>& variables) {
    const auto values = evaluateRule(rule, variables);
    std::vector<Pin> point;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto axis = findAxis(sweep.axes, rule.settings[i].first);
        if (!axis)
            throw Error("the rule '{}': there is no axis '{}'; this sweep has {}", oneLine(rule.name),
                        oneLine(rule.settings[i].first), joinAsList(axisNames(sweep.axes)));
        point.push_back({sweep.axes[*axis].name, Value(values[i])});
    }
    return point;
}

Landing landingOf(const Reading& reading, const RuleCheck& check) {
    const bool firm = *check.loss <= reading.level + roundingSlack;
    if (reading.onPlateau(*check.configuration))
        return firm ? Landing::plateau : Landing::borderline;
    return firm ? Landing::fast : Landing::off;
}

void planMeasurement(const GroupAnalysis& analysis, RuleCheck& check) {
    const Grid& grid = *analysis.grid;
    const Configuration* reference = referenceOf(analysis);
    check.landing = Landing::unmeasured;
    check.toMeasure = reference != nullptr ? settingsOf(grid.terrain(), *reference) : check.point;
    for (const Pin& pin : check.point) {
        if (const auto own = std::ranges::find(check.toMeasure, pin.name, &Pin::name);
            own != check.toMeasure.end())
            own->value = pin.value;
        if (std::ranges::count(grid.sweep().axes[*findAxis(grid.sweep().axes, pin.name)].values, pin.value) ==
            0)
            check.toAdd.push_back({pin.name, {pin.value}});
    }
}

void land(const GroupAnalysis& analysis, RuleCheck& check) {
    const Grid& grid = *analysis.grid;
    const Reading& reading = analysis.reading;
    auto pins = check.point;
    for (const Pin& pin : grid.terrain().pins()) {
        const std::string& name = grid.sweep().axes[*findAxis(grid.sweep().axes, pin.name)].name;
        if (std::ranges::count(check.point, name, &Pin::name) == 0)
            pins.push_back(pin);
    }
    // With a sawtooth, a free axis takes only the values that are read, if any of those were measured.
    std::vector<const Configuration*> measured;
    for (const auto index : pinnedConfigurations(grid.sweep(), grid.terrain().source(), pins)) {
        const Configuration& configuration = grid.terrain().source().configurations[index];
        if (configuration.status == Status::ok)
            measured.push_back(&configuration);
        else if (check.configuration == nullptr)
            check.configuration = &configuration;
    }
    const auto isUnread = [&](const Configuration* one) { return reading.role(*one) == Role::unread; };
    if (reading.sawtooth && !std::ranges::all_of(measured, isUnread))
        std::erase_if(measured, isUnread);

    if (!measured.empty() && reading.yardstick != nullptr) {
        const auto [fastest, slowest] =
            std::ranges::minmax(measured, {}, [&](const auto* one) { return grid.terrain().cost(*one); });
        check.configuration = fastest;
        check.measured = measured.size();
        check.loss = reading.loss(*fastest);
        check.worstLoss = reading.loss(*slowest);
    }
    if (check.configuration == nullptr) {
        planMeasurement(analysis, check);
        return;
    }

    check.landing = check.loss ? landingOf(reading, check) : Landing::failed;
}

} // namespace

std::vector<RuleCheck> checkRules(const GroupAnalysis& analysis, const std::vector<Rule>& userRules) {
    const Grid& grid = *analysis.grid;
    const Configuration* reference = referenceOf(analysis);
    const auto variables = ruleVariables(
        grid.sweep(), grid.group(), reference != nullptr ? grid.table().row(*reference).facts() : Facts{});
    std::vector<RuleCheck> checks;
    for (const Rule& rule : storedRules(grid.sweep()))
        checks.push_back({.rule = rule, .origin = RuleOrigin::spec});
    if (const auto rule = calculatorRule(grid.sweep(), variables)) {
        // A spec may name it as a rule, to have its point measured.
        const auto same = std::ranges::find_if(checks, [&](const RuleCheck& check) {
            return std::ranges::is_permutation(check.rule.settings, rule->settings);
        });
        (same == checks.end() ? checks.emplace_back(RuleCheck{.rule = *rule}) : *same).origin =
            RuleOrigin::calculator;
    }
    for (const Rule& rule : userRules)
        checks.push_back({.rule = rule});
    for (RuleCheck& check : checks) {
        try {
            check.point = pointOf(grid.sweep(), check.rule, variables);
            land(analysis, check);
        } catch (const Error& problem) {
            check.problem = problem.what();
        }
    }
    return checks;
}

std::vector<RuleCheck> checkRules(const GroupAnalysis& analysis) {
    return checkRules(analysis, analysis.grid->view().rules);
}

} // namespace plateau
