#include "core/run/follow_up.h"

#include "core/run/inspect/inspector.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/lists.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

void checkHasCells(const std::vector<Step>& steps) {
    if (std::ranges::all_of(steps,
                            [](auto& step) { return step.cells.empty() && step.kind != StepKind::search; }))
        throw Error("there is no cell to measure");
}

Observable observableOf(StepKind kind) {
    return kind == StepKind::profile  ? Observable::counters
           : kind == StepKind::energy ? Observable::energy
                                      : Observable::time;
}

/// Makes room in the request's grid for these values.
void addValues(SweepRequest& request, const Axis& more) {
    const auto known = findAxis(request.axes, more.name);
    addMissing((known ? request.axes[*known] : request.axes.emplace_back(Axis{more.name, {}})).values,
               more.values);
}

/// A column's name as a variable can have it: "Block size" becomes Block_size.
std::string asIdentifier(std::string name) {
    std::ranges::replace_if(
        name,
        [](char letter) {
            return !isIdentifier(std::string{'a', letter});
        },
        '_');
    return isIdentifier(name) ? name : "x" + name;
}

} // namespace

RunOptions followUp(const std::vector<Step>& steps, const std::filesystem::path& database,
                    std::int64_t sweep) {
    checkHasCells(steps);
    RunOptions options = resumeOptions(database, sweep);
    options.againFor = observableOf(steps.front().kind);
    if (steps.front().kind == StepKind::search) {
        options.searchOn = true;
        options.request.budget = {};
        return options;
    }
    const bool isProgram = loadHeader(database, sweep).isProgram();
    const bool adds = std::ranges::any_of(steps, [](const Step& step) { return !step.added.empty(); });
    for (const Step& step : steps) {
        // A search measures no new value across its whole grid.
        if (isProgram || !adds || options.request.search)
            addMissing(options.again[step.shape], step.cells);
        if (isProgram)
            continue;
        for (const Axis& more : step.added)
            addValues(options.request, more);
        if (!options.request.cells.empty())
            addMissing(options.request.cells, step.cells);
    }
    return options;
}

RunOptions followUpByCommand(const std::vector<Step>& steps, const std::vector<std::string>& command,
                             const std::filesystem::path& database) {
    checkHasCells(steps);
    if (observableOf(steps.front().kind) != Observable::time)
        throw Error("{}", commandsAreOutOfReach);
    SweepRequest request{.command = command, .folder = std::filesystem::current_path()};
    std::vector<std::vector<Pin>> cells;
    for (const Step& step : steps)
        addMissing(cells, step.cells);
    for (auto& settings : cells) {
        for (Pin& setting : settings) {
            setting.name = asIdentifier(setting.name);
            addValues(request, {setting.name, {setting.value}});
        }
        addMissing(request.cells, {settings});
    }
    for (Axis& axis : request.axes)
        std::sort(axis.values.begin(), axis.values.end());
    // A single run could be as lucky as the one that it is meant to check.
    if (std::ranges::all_of(steps, [](const Step& step) { return step.added.empty(); }))
        request.rounds = 3;
    return {.request = std::move(request), .database = database};
}

} // namespace plateau
