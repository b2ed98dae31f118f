#include "core/analysis/data/cell_names.h"

#include "core/analysis/data/axis_roles.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

bool showsTiles(const Grid& grid) {
    return grid.axes().size() > 1 && std::ranges::all_of(grid.axes(), [](const GridAxis& axis) {
               return axis.numeric && tileDimension(axis.name).has_value();
           });
}

} // namespace

std::string listOfNames(std::vector<std::string> names, std::size_t all) {
    if (all > names.size())
        names.push_back(formatCount(all - names.size()) + " more");
    if (names.size() < 2 || names.front().find(", ") == std::string::npos)
        return joinAsList(names);
    names.back().insert(0, "and ");
    return join(names, "; ");
}

std::string cellName(const Grid& grid, std::size_t cell) {
    const auto at = grid.at(cell);
    if (at.empty())
        return grid.group().kernel.empty() ? "the only cell" : grid.group().kernel;
    std::vector<Pin> shown;
    for (std::size_t axis = 0; axis < at.size(); ++axis)
        shown.push_back({grid.axes()[axis].name, at[axis]});
    return showsTiles(grid) ? joinValues(at, "×") : formatPins(shown);
}

std::string wholeName(const Grid& grid, const Point& at) {
    const auto cell = grid.cellOf(at);
    if (!cell)
        return formatPins(settingsOf(grid.sweep(), at));
    // An axis that names every configuration, as CUTLASS's Operation does, says it all.
    for (const auto axis : grid.hiddenAxes())
        if (grid.terrain().namesConfigurations(axis) && grid.terrain().find(at) != nullptr &&
            at[axis] != noValue)
            return grid.sweep().axes[axis].values[at[axis]].text();
    std::vector<Pin> hidden;
    for (const auto axis : grid.hiddenAxes())
        if (at[axis] != noValue)
            hidden.push_back({grid.sweep().axes[axis].name, grid.sweep().axes[axis].values[at[axis]]});
    return cellName(grid, *cell) +
           (hidden.empty() ? "" : (showsTiles(grid) ? " with " : ", ") + formatPins(hidden));
}

std::string wholeName(const Grid& grid, const Configuration& configuration) {
    return wholeName(grid, grid.terrain().pointOf(configuration));
}

std::string wholeNames(const Grid& grid, const std::vector<Point>& points, std::size_t limit) {
    std::vector<std::string> names;
    for (const Point& at :
         std::span(points).first(std::min(grid.hiddenAxes().size() > 2 ? 1 : limit, points.size())))
        names.push_back(wholeName(grid, at));
    return listOfNames(std::move(names), points.size());
}

std::string wholeNames(const Grid& grid, const Configurations& configurations, std::size_t limit) {
    std::vector<Point> points(configurations.size());
    for (std::size_t i = 0; i < std::min(limit, points.size()); ++i)
        points[i] = grid.terrain().pointOf(*configurations[i]);
    return wholeNames(grid, points, limit);
}

std::vector<Pin> settingsOf(const Sweep& sweep, const Point& at) {
    std::vector<Pin> settings;
    for (std::size_t axis = 0; axis < sweep.axes.size(); ++axis)
        if (at[axis] != noValue)
            settings.push_back({sweep.axes[axis].name, sweep.axes[axis].values[at[axis]]});
    return settings;
}

std::vector<Pin> settingsOf(const Terrain& terrain, const Configuration& configuration) {
    return settingsOf(terrain.sweep(), terrain.pointOf(configuration));
}

std::optional<Point> withSettings(const Sweep& sweep, Point at, const std::vector<Pin>& settings) {
    at.resize(sweep.axes.size(), noValue);
    for (const Pin& setting : settings) {
        const auto axis = findAxis(sweep.axes, setting.name);
        if (!axis)
            return std::nullopt;
        const auto& values = sweep.axes[*axis].values;
        at[*axis] = static_cast<std::uint32_t>(std::ranges::find(values, setting.value) - values.begin());
        if (at[*axis] == values.size())
            return std::nullopt;
    }
    return at;
}

std::vector<Pin> hiddenSettings(const Grid& grid, const Point& at) {
    auto settings = settingsOf(grid.sweep(), at);
    std::erase_if(settings, [&](const Pin& setting) {
        const std::size_t axis = *findAxis(grid.sweep().axes, setting.name);
        const bool pinned = std::ranges::any_of(grid.terrain().pins(), [&](const Pin& pin) {
            return findAxis(grid.sweep().axes, pin.name) == axis;
        });
        return (!pinned && std::ranges::count(grid.terrain().varyingAxes(), axis) == 0) ||
               grid.placeOfAxis(axis);
    });
    return settings;
}

std::string formatPins(const std::vector<Pin>& pins) {
    std::vector<std::string> pieces;
    pieces.reserve(pins.size());
    for (const auto& pin : pins)
        pieces.push_back(pin.name + " = " + pin.value.text());
    return join(pieces, ", ");
}

std::vector<std::string> axisNames(const Terrain& terrain, const std::vector<std::size_t>& axes) {
    std::vector<std::string> names;
    names.reserve(axes.size());
    for (const auto axis : axes)
        names.push_back(terrain.axis(axis).name);
    return names;
}

std::string_view cellNoun(const Grid& grid) {
    return showsTiles(grid) ? "tile" : "cell";
}

std::string_view wholeNoun(const Grid& grid) {
    return grid.hiddenAxes().empty() ? cellNoun(grid) : "configuration";
}

} // namespace plateau
