#include "core/report/command_words.h"

#include "core/formats/import.h"
#include "core/model/known_facts.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <fmt/core.h>

namespace plateau {
namespace {

void addFlag(Words& words, const std::string& flag, std::string_view value) {
    if (value.starts_with('-'))
        words.push_back(flag + "=" + std::string(value));
    else if (!value.empty())
        words.insert(words.end(), {flag, std::string(value)});
}

std::string commandOn(const char* command, const Analysis& analysis, const View& view, const Words& last) {
    Words words{"plateau", command};
    for (const Words& more : {analysis.source, viewWords(view), last})
        words.insert(words.end(), more.begin(), more.end());
    return shellLine(words);
}

} // namespace

Words sourceWords(const std::string& source, const ImportOptions& options) {
    Words words{source.starts_with('-') ? "./" + source : source};
    addFlag(words, "--shape", options.shape);
    for (const auto& [column, role] : options.roles)
        addFlag(words, "--column", column + "=" + std::string(columnRoleName(role)));
    addFlag(words, "--unit", options.unit);
    if (options.higherIsBetter)
        addFlag(words, "--better", *options.higherIsBetter ? "higher" : "lower");
    if (options.spreadKind && options.spreadKind != SpreadKind::asGiven)
        addFlag(words, "--spread",
                options.spreadKind == SpreadKind::standardDeviation
                    ? "stdev"
                    : toLower(spreadKindName(*options.spreadKind)));
    addFlag(words, "--header", join(options.columnNames, ","));
    if (options.separator)
        addFlag(words, "--separator", options.separator == '\t' ? "tab" : std::string(1, *options.separator));
    if (options.decimalMark)
        addFlag(words, "--decimal", options.decimalMark == ',' ? "comma" : "point");
    if (options.format)
        addFlag(words, "--format", formatName(*options.format));
    return words;
}

Words viewWords(const View& view) {
    Words words;
    addFlag(words, "--axes", join(view.axes, ","));
    for (const Pin& pin : view.pins)
        addFlag(words, "--where", pin.name + "=" + pin.value.text());
    if (view.collapse != Collapse::best)
        addFlag(words, "--others", collapseName(view.collapse));
    addFlag(words, "--metric", view.metric);
    if (view.elements)
        addFlag(words, "--elements", formatExact(*view.elements));
    for (const Rule& rule : view.rules)
        addFlag(words, "--rule",
                (rule.name == formatSettings(rule) ? "" : rule.name + ": ") + formatSettings(rule));
    addFlag(words, "--size-axis", view.sizeAxis);
    if (view.tolerance != defaultTolerance)
        addFlag(words, "--tolerance", fmt::format("{:.12g}", view.tolerance * 100));
    return words;
}

View narrowedTo(const ConfigurationTable& table, std::size_t group, View view) {
    for (const auto& [name, value] : groupKey(table.groups()[group].group)) {
        View narrower = view;
        narrower.pins.push_back({name, Value::parse(value)});
        if (viewedGroups(table, narrower) != viewedGroups(table, view))
            view = std::move(narrower);
    }
    return view;
}

std::string nextCommand(const Analysis& analysis, const GroupAnalysis& group, const Step& step) {
    return commandOn("next", analysis, narrowedTo(*analysis.table, group.grid->groupIndex(), analysis.view),
                     {"--do", std::string(stepKindName(step.kind))});
}

std::string reportCommand(const Analysis& analysis) {
    return commandOn("report", analysis, analysis.view, {});
}

std::string runCommand(const Sweep& sweep) {
    const Words script = storedList(sweep, "word");
    if (script.empty() && sweep.aboutText("spec").empty())
        return "";
    Words words{"plateau", "run"};
    if (script.empty())
        words.push_back(sweep.aboutText("spec"));
    for (const Axis& axis : sweep.axes)
        addFlag(words, "--axis", axis.name + "=" + joinValues(axis.values, ","));
    for (const std::string& shape : split(sweep.aboutText("shapes"), ';'))
        addFlag(words, "--shape", shape);
    for (const auto& [name, usual] : {std::pair("cache", "cold"), {"scope", "kernel"}, {"rounds", "1"}})
        if (sweep.aboutText(name) != usual)
            addFlag(words, std::string("--") + name, replaceAll(sweep.aboutText(name), " ", "-"));
    if (sweep.aboutText("against origin") == "request") {
        addFlag(words, "--against", sweep.aboutText("against spec 0"));
        addFlag(words, "--against-source", sweep.aboutText("against source 0"));
        addFlag(words, "--against-flags", shellLine(storedList(sweep, "against flag")));
        for (const std::string& revision : storedList(sweep, "against revision"))
            addFlag(words, "--rev", revision);
    }
    if (!script.empty()) {
        addFlag(words, "--binary", sweep.aboutText("binary"));
        words.emplace_back("--");
        words.insert(words.end(), script.begin(), script.end());
    }
    return shellLine(words);
}

} // namespace plateau
