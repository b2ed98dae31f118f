#include "app/commands/commands.h"
#include "app/commands/terminal_run.h"
#include "app/view_flags.h"
#include "core/analysis/analysis.h"
#include "core/report/cell_facts.h"
#include "core/report/text_table.h"
#include "core/report/wording.h"
#include "core/spec/load.h"
#include "core/spec/overrides.h"
#include "core/spec/plan.h"
#include "core/store/database.h"
#include "core/support/files.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>

namespace plateau::commands {
namespace {

/// Narrows the spec to the cell nearest the middle of its grid that its constraints allow.
void narrowToOneCell(Spec& spec) {
    spec.shapes.resize(1);
    spec.rules.clear();
    const Plan plan(spec);
    const auto unfitness = [&](const PlannedCell& cell) {
        return std::pair(!cell.skipped.empty(), remoteness(spec, cell));
    };
    const auto at = std::ranges::min_element(plan.cells(), {}, unfitness)->at;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        spec.axes[axis].values = {spec.axes[axis].values[at[axis]]};
}

std::string describeCheck(const GroupAnalysis& group) {
    const Grid& grid = *group.grid;
    std::vector<std::string> settings;
    for (const auto& axis : grid.sweep().axes)
        settings.push_back(axis.name + " = " + axis.values.front().text());
    const Configuration& configuration = *grid[0].configuration;
    std::string text =
        fmt::format("{} at {}: {}\n{}\n\n", oneLine(groupTitle(grid.table(), grid.groupIndex())),
                    join(settings, ", "), statusName(configuration.status), oneLine(caption(grid), 1000));
    std::vector<std::vector<std::string>> rows;
    for (const auto& fact : cellFacts(grid, group.reading, 0))
        if (fact.label != "standing")
            rows.push_back({fact.label, fact.text});
    text += textTable(rows, "ll");
    if (const std::string_view log = trim(grid.table().row(configuration).facts().log); !log.empty())
        text += fmt::format("\nLog\n{}\n", log);
    return text;
}

} // namespace

int check(const Arguments& arguments) {
    std::string name;
    std::vector<Pin> place;
    SpecFlags specFlags;
    Flags flags("plateau check",
                "Runs one cell, and shows the compiler's log and the worst mismatch. It stores nothing.");
    flags.text("SPEC", "", name, "A .toml file, a .py script, or a name from `plateau list --builtins`");
    flags.handle(
        "--at", "NAME=VALUE,...",
        [&](const std::string& text) {
            std::ranges::transform(split(text, ','), std::back_inserter(place), parsePin);
        },
        "The cell; axes that are left out take a middle value", true);
    specFlags.addTo(flags);
    flags.require("SPEC");
    if (!flags.parse(arguments))
        return exitDone;

    RunRequest request = specFlags.request(loadSpec(name));
    for (const auto& pin : place)
        overrideAxis(request.spec, {pin.name, {pin.value}});
    narrowToOneCell(request.spec);
    const TemporaryFolder folder;
    request.database = folder.path() / "check.db";
    request.explain = true;
    if (runInTerminal(request, false).stopped)
        return exitInterrupted;
    std::vector<std::string> texts;
    for (const auto& group : analyse(loadSweep(request.database)).groups)
        texts.push_back(describeCheck(group));
    printResult(join(texts, "\n"));
    return exitDone;
}

} // namespace plateau::commands
