#include "core/run/follow_up.h"

#include "core/run/resume.h"
#include "core/spec/load.h"
#include "core/store/database.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

std::vector<std::vector<Value>> cellValues(const Step& step, const std::vector<std::string>& axes) {
    std::vector<std::vector<Value>> cells;
    for (const auto& settings : step.cells) {
        std::vector<Value> values;
        for (const auto& axis : axes) {
            const auto setting = std::ranges::find(settings, axis, &Pin::name);
            if (setting == settings.end())
                throw Error("one of the cells to measure has no value for {}", axis);
            values.push_back(setting->value);
        }
        if (std::ranges::count(cells, values) == 0)
            cells.push_back(std::move(values));
    }
    if (cells.empty())
        throw Error("there is no cell to measure");
    return cells;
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

RunRequest followUp(const Step& step, const std::filesystem::path& database, std::int64_t sweep) {
    RunRequest request = storedRequest(database, loadSweep(database, sweep));
    Spec& spec = request.spec;
    const auto cells = cellValues(step, axisNames(spec.axes));
    if (step.added.empty()) {
        request.again = cells;
        request.againShape = step.shape;
    }
    for (const Axis& more : step.added) {
        addMissing(spec.axes.at(findAxis(spec.axes, more.name).value()).values, more.values);
        spec.overridden.insert(more.name);
    }
    if (!spec.only.empty())
        addMissing(spec.only, cells);
    return request;
}

RunRequest followUpByCommand(const Step& step, const std::vector<std::string>& command,
                             const std::filesystem::path& database) {
    std::vector<std::string> names;
    for (const Pin& setting : step.cells.empty() ? std::vector<Pin>{} : step.cells.front())
        names.push_back(setting.name);
    const auto cells = cellValues(step, names);
    std::vector<Axis> axes;
    for (const auto& name : names) {
        Axis axis{asIdentifier(name), {}};
        for (const auto& values : cells)
            addMissing(axis.values, {values[axes.size()]});
        std::sort(axis.values.begin(), axis.values.end());
        axes.push_back(std::move(axis));
    }
    RunRequest request{.spec = commandSpec(command, std::move(axes)), .database = database};
    request.spec.only = cells;
    // A single run could be as lucky as the one that it is meant to check.
    request.spec.command.rounds = step.added.empty() ? 3 : 1;
    return request;
}

} // namespace plateau
