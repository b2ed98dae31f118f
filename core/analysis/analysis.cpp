#include "core/analysis/analysis.h"

#include "core/analysis/plateau/warnings.h"
#include "core/model/known_facts.h"
#include "core/model/shape.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

void checkAxes(const Sweep& sweep, const View& view) {
    if (view.axes.size() > maxGridAxes)
        throw Error("--axes takes at most {} axes, not {}", maxGridAxes, view.axes.size());
    std::vector<std::size_t> seen;
    for (const auto& name : view.axes) {
        const auto axis = findAxis(sweep.axes, name);
        if (!axis)
            throw Error("--axes: there is no axis '{}'; this sweep has {}", name,
                        sweep.axes.empty() ? "none" : joinAsList(axisNames(sweep.axes)));
        if (std::ranges::count(seen, *axis) > 0)
            throw Error("--axes names {} twice", name);
        seen.push_back(*axis);
    }
    if (!view.sizeAxis.empty() && !findAxis(sweep.axes, view.sizeAxis))
        throw Error("--size-axis: there is no axis '{}'; this sweep has {}", view.sizeAxis,
                    sweep.axes.empty() ? "none" : joinAsList(axisNames(sweep.axes)));
}

/// The group's value for a name that `--where` can take, dimensions of the shape included.
std::optional<std::string> groupValue(const Group& group, std::string_view name) {
    for (const auto& [key, value] : groupKey(group))
        if (equalsIgnoringCase(key, name))
            return value;
    const auto names = split(group.dimensions, ',');
    const auto sizes = parseShape(group.shape);
    for (std::size_t i = 0; i < std::min(names.size(), sizes.size()); ++i)
        if (equalsIgnoringCase(names[i], name))
            return Value(sizes[i].size).text();
    return std::nullopt;
}

bool satisfies(const Sweep& sweep, const Group& group, const Pin& pin) {
    if (findAxis(sweep.axes, pin.name))
        return true;
    const auto value = groupValue(group, pin.name);
    if (!value)
        return false;
    if (equalsIgnoringCase(pin.name, "build")) {
        const Build* build = sweep.buildOf(group);
        return value->starts_with(pin.value.text()) || (build != nullptr && build->label == pin.value.text());
    }
    return Value::parse(*value) == pin.value ||
           (equalsIgnoringCase(pin.name, "shape") && sameShape(*value, pin.value.text()));
}

void checkPin(const ConfigurationTable& table, const Pin& pin) {
    const Sweep& sweep = table.sweep();
    std::vector<Value> known;
    if (const auto axis = findAxis(sweep.axes, pin.name)) {
        known = sweep.axes[*axis].values;
        if (std::ranges::count(known, pin.value) > 0)
            return;
    } else {
        for (const auto& group : table.groups()) {
            if (satisfies(sweep, group.group, pin))
                return;
            if (const auto value = groupValue(group.group, pin.name))
                known.push_back(Value::parse(*value));
        }
    }
    if (known.empty())
        throw Error("--where: there is no axis '{}'; this sweep has {}", pin.name,
                    joinAsList(axisNames(sweep.axes)));
    std::sort(known.begin(), known.end());
    known.erase(std::unique(known.begin(), known.end()), known.end());
    throw Error("--where: no row has {} = {}; its values are {}", pin.name, pin.value.text(),
                oneLine(joinValues(known, ", ")));
}

} // namespace

bool isControl(const Group& group) {
    return sideOf(group) == side::control;
}

std::vector<std::size_t> viewedGroups(const ConfigurationTable& table, const View& view) {
    const bool sideAskedFor = std::ranges::any_of(
        view.pins, [](const Pin& pin) { return equalsIgnoringCase(pin.name, side::key); });
    std::vector<std::size_t> viewed;
    for (std::size_t index = 0; index < table.groups().size(); ++index) {
        const Group& group = table.groups()[index].group;
        if ((sideAskedFor || !isControl(group)) && std::ranges::all_of(view.pins, [&](const Pin& pin) {
                return satisfies(table.sweep(), group, pin);
            }))
            viewed.push_back(index);
    }
    return viewed;
}

Point focusOf(const Reading& reading) {
    const Terrain& terrain = *reading.terrain;
    if (reading.focus() != nullptr)
        return terrain.pointOf(*reading.focus());
    const auto failed = std::ranges::find(terrain.all(), CellState::failed, stateOf);
    if (!terrain.all().empty())
        return terrain.pointOf(failed != terrain.all().end() ? **failed : *terrain.all().front());
    Point first;
    for (std::size_t axis = 0; axis < terrain.sweep().axes.size(); ++axis)
        first.push_back(terrain.axis(axis).indices.empty() ? noValue : terrain.axis(axis).indices.front());
    return first;
}

GroupAnalysis analyse(std::shared_ptr<const Terrain> terrain, const View& view,
                      const std::optional<Point>& through) {
    GroupAnalysis result{.reading = readTerrain(terrain, view.tolerance)};
    result.grid =
        std::make_shared<const Grid>(std::move(terrain), view, through.value_or(focusOf(result.reading)));
    result.warnings = readingWarnings(*result.grid, result.reading);
    return result;
}

Analysis analyse(std::shared_ptr<const ConfigurationTable> table, const View& view) {
    const Sweep& sweep = table->sweep();
    checkAxes(sweep, view);
    for (const auto& pin : view.pins)
        checkPin(*table, pin);

    Analysis analysis{.table = std::move(table), .view = view};
    analysis.warnings = sweepWarnings(*analysis.table);
    for (const auto index : viewedGroups(*analysis.table, view)) {
        auto terrain = std::make_shared<const Terrain>(analysis.table, index, view);
        if (terrain->pins().empty() || !terrain->all().empty())
            analysis.groups.push_back(analyse(std::move(terrain), view));
    }
    if (analysis.groups.empty() && !view.pins.empty())
        throw Error("--where: no row has all of these values");
    return analysis;
}

Analysis analyse(Sweep sweep, const View& view) {
    return analyse(
        std::make_shared<const ConfigurationTable>(std::make_shared<const Sweep>(std::move(sweep))), view);
}

} // namespace plateau
