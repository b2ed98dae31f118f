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

std::string cellName(const Grid& grid, std::size_t cell) {
    const auto at = grid.at(cell);
    if (at.empty())
        return grid.group().kernel.empty() ? "the only cell" : grid.group().kernel;
    if (at.size() == 1)
        return grid.axes().front().name + " = " + at.front().text();
    return showsTiles(grid) ? joinValues(at, "×") : "(" + joinValues(at, ", ") + ")";
}

std::string cellNames(const Grid& grid, const std::vector<std::size_t>& cells, std::size_t limit) {
    std::vector<std::string> names;
    for (const auto cell : std::span(cells).first(std::min(limit, cells.size())))
        names.push_back(cellName(grid, cell));
    if (cells.size() > limit)
        names.push_back(formatCount(cells.size() - limit) + " more");
    return joinAsList(names);
}

std::vector<Pin> cellSettings(const Grid& grid, const Configuration& configuration) {
    std::vector<Pin> settings;
    const auto& axes = grid.sweep().axes;
    const auto& at = grid.table().row(configuration).at;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        if (at[axis] != noValue)
            settings.push_back({axes[axis].name, axes[axis].values[at[axis]]});
    return settings;
}

std::vector<Pin> cellSettings(const Grid& grid, std::size_t cell) {
    if (const Configuration* configuration = grid[cell].configuration)
        return cellSettings(grid, *configuration);
    std::vector<Pin> settings;
    for (std::size_t axis = 0; axis < grid.axes().size(); ++axis)
        settings.push_back({grid.axes()[axis].name, grid.at(cell)[axis]});
    return settings;
}

std::string formatPins(const std::vector<Pin>& pins) {
    std::vector<std::string> pieces;
    pieces.reserve(pins.size());
    for (const auto& pin : pins)
        pieces.push_back(pin.name + " = " + pin.value.text());
    return join(pieces, ", ");
}

std::string hiddenSettings(const Grid& grid, const Configuration& configuration) {
    auto settings = cellSettings(grid, configuration);
    std::erase_if(settings, [&](const Pin& setting) {
        const std::size_t axis = *findAxis(grid.sweep().axes, setting.name);
        const bool pinned = std::ranges::any_of(
            grid.pins(), [&](const Pin& pin) { return findAxis(grid.sweep().axes, pin.name) == axis; });
        return (!pinned && std::ranges::count(grid.varyingAxes(), axis) == 0) ||
               std::ranges::count(grid.axes(), axis, &GridAxis::source) > 0;
    });
    return formatPins(settings);
}

std::string hiddenSettings(const Grid& grid, std::size_t cell) {
    return grid[cell].configuration == nullptr ? "" : hiddenSettings(grid, *grid[cell].configuration);
}

std::string_view cellNoun(const Grid& grid) {
    return showsTiles(grid) ? "tile" : "cell";
}

} // namespace plateau
