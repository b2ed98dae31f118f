#include "app/commands/commands.h"
#include "app/commands/terminal_run.h"
#include "app/source_flags.h"
#include "app/view_flags.h"
#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/model/known_facts.h"
#include "core/report/command_words.h"
#include "core/report/counter_wording.h"
#include "core/report/shipment_formats.h"
#include "core/report/tables.h"
#include "core/report/text_table.h"
#include "core/report/wording.h"
#include "core/run/follow_up.h"
#include "core/store/database.h"
#include "core/store/source.h"
#include "core/support/error.h"
#include "core/support/secrets.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau::commands {
namespace {

std::string listSteps(const Analysis& analysis) {
    std::string text;
    for (const auto& group : analysis.groups) {
        std::vector<std::vector<std::string>> rows;
        for (const Step& step : nextSteps(group))
            rows.push_back({fmt::format("--do {}", stepKindName(step.kind)), oneLine(step.sentence, 1000)});
        if (!rows.empty())
            text +=
                oneLine(groupTitle(*analysis.table, group.grid->groupIndex())) + "\n" + textTable(rows, "ll");
    }
    return text.empty() ? "The sweep leaves nothing in doubt.\n" : text;
}

bool isInspection(std::optional<StepKind> kind) {
    return kind == StepKind::profile || kind == StepKind::energy;
}

/// Those of all the groups.
std::vector<Step> stepsOfKind(const Analysis& analysis, StepKind kind) {
    if (kind == StepKind::pick)
        if (Step step = stepToBeSure(shipmentsFor(shapeMatrices(analysis.table, analysis.view),
                                                  {analysis.view.tolerance}, ShipmentFormat::json));
            !step.cells.empty())
            return {step};
    auto steps = isInspection(kind) ? inspectionSteps(analysis, kind) : std::vector<Step>();
    for (const auto& group : isInspection(kind) ? std::vector<GroupAnalysis>() : analysis.groups)
        std::ranges::copy_if(nextSteps(group), std::back_inserter(steps),
                             [&](auto& step) { return step.kind == kind; });
    if (steps.empty())
        throw Error("this sweep calls for no step '{}'; {}", stepKindName(kind),
                    isInspection(kind) ? "--at names any other cell"
                                       : "without --do, `plateau next` lists those that it does");
    for (const Step& step : steps)
        fmt::print(stderr, "{}\n", oneLine(step.sentence, 1000));
    return steps;
}

/// Null unless the group has it, and it ran.
const Configuration* timedCell(const GroupAnalysis& group, const std::vector<Pin>& settings) {
    const Terrain& terrain = group.grid->terrain();
    const auto at = withSettings(terrain.sweep(), focusOf(group.reading), settings);
    const Configuration* cell = at ? terrain.find(*at) : nullptr;
    return stateOf(cell) == CellState::measured ? cell : nullptr;
}

std::vector<Step> stepsOfCells(const Analysis& analysis, std::vector<std::vector<Pin>> cells, StepKind kind) {
    const auto& axes = analysis.table->sweep().axes;
    for (auto& settings : cells) {
        for (Pin& setting : settings) {
            const auto axis = findAxis(axes, setting.name);
            if (!axis)
                throw Error("--at: the sweep has no axis {}; its axes are {}", setting.name,
                            joinAsList(axisNames(axes)));
            setting.name = axes[*axis].name;
        }
        for (const Axis& axis : axes)
            if (!analysis.table->sweep().isProgram() && axis.values.size() == 1 &&
                std::ranges::count(settings, axis.name, &Pin::name) == 0)
                settings.push_back({axis.name, axis.values.front()});
    }
    std::vector<Step> steps;
    for (const auto& group : analysis.groups) {
        steps.push_back(
            {.kind = kind, .shape = analysis.view.pins.empty() ? "" : placeOf(*group.grid), .cells = cells});
        if (kind == StepKind::profile)
            steps.push_back(stepToProfile(group, {}));
    }
    for (const auto& settings : isInspection(kind) ? cells : std::vector<std::vector<Pin>>())
        if (std::ranges::none_of(analysis.groups, [&](auto& group) { return timedCell(group, settings); }))
            throw Error(
                "--at: {} was not timed, or failed; --do {} is for a whole configuration that has its time",
                formatPins(settings), stepKindName(kind));
    return steps.empty() ? std::vector{Step{.kind = kind, .cells = cells}} : steps;
}

/// Each cell's counters beside the pick's, and how to get the rest.
std::string describeProfiles(const Analysis& analysis, const std::vector<std::vector<Pin>>& cells) {
    doc::Document document;
    for (const GroupAnalysis& group : analysis.groups) {
        const Terrain& terrain = group.grid->terrain();
        for (const auto& settings : cells) {
            const Configuration* cell = timedCell(group, settings);
            if (cell == nullptr || !isProfiled(terrain, *cell))
                continue;
            document.add(doc::Heading{
                joinKnown({groupTitle(*analysis.table, group.grid->groupIndex()), formatPins(settings)})});
            if (const auto pair = profiledPair(group.reading, cell); pair && pair->second == cell) {
                document.add(doc::Paragraph{pairSentence(group, *pair)});
                document.add(counterTable(*group.grid, *pair, SIZE_MAX));
            } else {
                doc::Table table{.alignment = "lr"};
                for (const Measurement& one : terrain.table().row(*cell).facts().measurements)
                    if (isCounter(one.metric.name))
                        table.rows.push_back({std::string(knownAs(one.metric.name).label),
                                              formatCounter(one.metric.name, one.value)});
                document.add(table);
            }
            document.add(doc::Code{ncuCommand(terrain, *cell)});
        }
    }
    return doc::text(document);
}

} // namespace

int next(const Arguments& arguments) {
    const auto divide = std::ranges::find(arguments, "--");
    SourceFlags source;
    std::optional<StepKind> kind;
    std::vector<std::vector<Pin>> cells;
    std::string database;
    bool json = false;
    Flags flags("plateau next",
                "Lists what is worth measuring next, or measures it and appends the samples to the sweep.");
    source.addTo(flags);
    flags.handle(
        "--do", "STEP",
        [&](const std::string& text) {
            kind = stepKindName.parse(text);
            if (!kind)
                throw Error("must be {}, not '{}'", stepKindName.choices(), text);
        },
        "The step to take: " + stepKindName.choices());
    flags.handle(
        "--at", "NAME=VALUE,...", [&](const std::string& text) { cells.push_back(parseCell(text)); },
        "A cell to measure again, or with --do to profile; repeat it for several", true);
    flags.text("--db", "FILE", database, "Where the new sweep of a command goes");
    flags.toggle("--json", json, "Print the new reading as `plateau report --json` does");
    flags.footer("Plateau cannot run an imported sweep itself. Give the command that measures one cell, and "
                 "its results become a new sweep:\n"
                 "  plateau next results.csv --do spikes -- ./bench.sh");
    if (!flags.parse({arguments.begin(), divide}))
        return exitDone;

    const bool byCommand = divide != arguments.end();
    if (kind && !cells.empty() && !isInspection(kind))
        throw Error("give --do or --at, not both; only profile and energy take cells");
    if (!database.empty() && !byCommand)
        throw Error("--db only applies with a command; otherwise the samples go into the sweep itself");
    const Analysis analysis = source.analyse();
    if (!kind && cells.empty()) {
        if (byCommand || json)
            throw Error("say what to measure, with --do or --at");
        printResult(listSteps(analysis));
        return exitDone;
    }
    const auto steps = cells.empty() ? stepsOfKind(analysis, *kind)
                                     : stepsOfCells(analysis, cells, kind.value_or(StepKind::borderline));
    const Source origin = parseSource(source.source);
    const Sweep& sweep = analysis.table->sweep();
    // A sweep's own command is given again where that holds a secret.
    const Arguments command(byCommand ? divide + 1 : divide, arguments.end());
    const bool suppliesSecret =
        sweep.request && maskSecrets(command) == sweep.request->command && command != sweep.request->command;
    if (byCommand && (!suppliesSecret || !database.empty())) {
        const std::filesystem::path target = !database.empty()   ? std::filesystem::path(database)
                                             : origin.isDatabase ? origin.file
                                                                 : defaultDatabase();
        return runAndReport(followUpByCommand(steps, command, target), {.tolerance = source.view.tolerance},
                            json);
    }
    if (!canMeasureMore(sweep))
        throw Error("{} was imported, so Plateau cannot run it. After two dashes, give the command that "
                    "measures one cell: -- ./bench.sh",
                    source.source);
    const RunOptions options = followUp(steps, origin.file, sweep.id);
    if (kind != StepKind::profile || cells.empty() || json)
        return runAndReport(options, source.view, json);
    return runAndPrint(options, [&](const RunResult&) { return describeProfiles(source.analyse(), cells); });
}

} // namespace plateau::commands
