#include "core/report/command_words.h"

#include "core/analysis/data/cell_names.h"
#include "core/formats/import.h"
#include "core/model/known_facts.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/core.h>
#include <fmt/format.h>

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

/// A long run of whole numbers in even steps is written as a range.
std::string valuesText(const std::vector<Value>& values) {
    constexpr std::size_t mostListed = 12;
    const auto isPlain = [](const Value& value) {
        return value.number() >= 0 && isWhole(value.number()) && value.text() == formatExact(value.number());
    };
    if (values.size() <= mostListed || !std::ranges::all_of(values, isPlain))
        return joinValues(values, ",");
    const double step = values[1].number() - values[0].number();
    const auto breaks = [&](const Value& a, const Value& b) { return b.number() - a.number() != step; };
    if (step < 0 || std::ranges::adjacent_find(values, breaks) != values.end())
        return joinValues(values, ",");
    return fmt::format("{}..{}{}", values.front().text(), values.back().text(),
                       step == 1 ? "" : ":" + formatExact(step));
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
    if (view.collapse)
        addFlag(words, "--others", collapseName(*view.collapse));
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
    const Group& own = table.groups()[group].group;
    for (const auto& entry : groupKey(own)) {
        const auto isPinned = [&](const Pin& pin) { return equalsIgnoringCase(pin.name, entry.first); };
        // Where the sides are two builds, the build has told them apart.
        if (std::ranges::count(table.sharedKey(), entry) == 0 && std::ranges::none_of(view.pins, isPinned) &&
            (entry.first != side::key || table.sweep().builds.size() < 2))
            view.pins.push_back({entry.first, Value::parse(entry.second)});
    }
    return view;
}

std::string nextCommand(const Analysis& analysis, const GroupAnalysis& group, const Step& step) {
    return commandOn("next", analysis, narrowedTo(*analysis.table, group.grid->groupIndex(), analysis.view),
                     {"--do", std::string(stepKindName(step.kind))});
}

std::string pickCommand(const Analysis& analysis, const Words& last) {
    return commandOn("pick", analysis, analysis.view, last);
}

std::string beSureCommand(const Analysis& analysis) {
    return canMeasureMore(analysis.table->sweep())
               ? commandOn("next", analysis, analysis.view,
                           {"--do", std::string(stepKindName(StepKind::pick))})
               : "";
}

std::string reportCommand(const Analysis& analysis) {
    return commandOn("report", analysis, analysis.view, {});
}

Words requestWords(const SweepRequest& request) {
    Words words;
    const auto addNumber = [&](const char* flag, std::optional<double> number) {
        addFlag(words, flag, number ? formatExact(*number) : "");
    };
    if (!request.spec.empty())
        words.push_back(request.spec);
    for (const std::string& kernel : request.kernels)
        addFlag(words, "--kernel", kernel);
    for (const Axis& axis : request.axes)
        addFlag(words, "--axis", axis.name + "=" + valuesText(axis.values));
    for (const std::string& shape : request.shapes)
        addFlag(words, "--shape", shape);
    for (const auto& cell : request.cells) {
        Words settings;
        for (const Pin& pin : cell)
            settings.push_back(pin.name + "=" + pin.value.text());
        addFlag(words, "--at", join(settings, ","));
    }
    if (request.search && !request.budget.isLimited())
        words.emplace_back("--search");
    addFlag(words, "--budget", request.budget.text());
    addFlag(words, "--seed", request.seed ? std::to_string(*request.seed) : "");
    addFlag(words, "--from", request.from);
    addNumber("--timeout", request.timeout);
    addFlag(words, "--cache", request.cache ? cacheModeName(*request.cache) : "");
    addFlag(words, "--scope",
            request.scope ? replaceAll(std::string(timingScopeName(*request.scope)), " ", "-") : "");
    addNumber("--rounds", request.rounds);
    addFlag(words, "--binary", request.binary);
    if (request.profile)
        words.emplace_back("--profile");
    if (request.energy)
        words.emplace_back("--energy");
    addFlag(words, "--against", request.against.spec);
    addFlag(words, "--against-source", request.against.source);
    addFlag(words, "--against-flags", shellLine(request.against.flags));
    for (const std::string& revision : request.against.revisions)
        addFlag(words, "--rev", revision);
    addFlag(words, "--label", request.label);
    addNumber("--device", request.device);
    addNumber("--jobs", request.jobs);

    const Placement& place = request.place;
    addFlag(words, "--host", place.host);
    addFlag(words, "--remote-program", place.program);
    addFlag(words, "--devices", fmt::format("{}", fmt::join(place.devices, ",")));
    if (place.slurm)
        words.insert(words.end(), {"--slurm", "--tasks", std::to_string(place.tasks)});
    addFlag(words, "--sbatch", shellLine(place.sbatch));
    addFlag(words, "--shard", request.shard.count > 0 ? request.shard.text() : "");
    if (!request.command.empty())
        words.emplace_back("--");
    words.insert(words.end(), request.command.begin(), request.command.end());
    return words;
}

std::string ncuCommand(const Terrain& terrain, const Configuration& configuration) {
    const Sweep& sweep = terrain.sweep();
    if (!sweep.request || !ranOnCard(sweep))
        return "";
    const SweepRequest& asked = *sweep.request;
    SweepRequest request{.spec = asked.spec,
                         .command = asked.command,
                         .cache = asked.cache,
                         .against = asked.against,
                         .device = asked.device};
    if (sweep.isProgram()) {
        request.kernels = {terrain.group().kernel};
        request.cells = {settingsOf(terrain, configuration)};
    } else {
        request.shapes = {terrain.group().askedShape};
        for (const Pin& pin : settingsOf(terrain, configuration))
            request.axes.push_back({pin.name, {pin.value}});
    }
    return "ncu --set full --target-processes all --profile-from-start off -f -o cell plateau run --once " +
           shellLine(requestWords(request));
}

std::string runCommand(const Sweep& sweep) {
    if (!sweep.request)
        return "";
    // The grid as it was, whatever the spec has now. A flag cannot spell a word with a comma.
    SweepRequest request = *sweep.request;
    if (!sweep.isProgram())
        request.axes = sweep.axes;
    request.shapes = sweep.space.shapes;
    std::erase_if(request.axes, [](const Axis& axis) {
        return joinValues(axis.values, "").find(',') != std::string::npos;
    });
    return "plateau run " + shellLine(requestWords(request));
}

} // namespace plateau
