#include "core/analysis/data/grid.h"

#include "core/analysis/data/axis_roles.h"
#include "core/support/error.h"
#include "core/support/numbers.h"

#include <algorithm>
#include <numeric>

namespace plateau {
namespace {

Value valueOf(const Axis& axis, std::uint32_t index) {
    return index == noValue ? Value::word("–") : axis.values[index];
}

/// Puts `used` in the order drawn: a planned axis of words keeps the user's order.
GridAxis makeAxis(const ConfigurationTable& table, std::size_t source, std::vector<std::uint32_t>& used) {
    const Axis& axis = table.sweep().axes[source];
    GridAxis result{.name = axis.name, .source = source};
    result.numeric = std::ranges::all_of(
        used, [&](auto value) { return value != noValue && axis.values[value].isNumber(); });
    if (result.numeric || !table.sweep().planned)
        std::ranges::sort(used, {}, [&](auto value) { return table.rank(source, value); });
    for (const auto value : used)
        result.values.push_back(valueOf(axis, value));
    return result;
}

CellState stateOf(Status status) {
    if (status == Status::ok)
        return CellState::measured;
    return status == Status::pruned || status == Status::wrongShape ? CellState::skipped : CellState::failed;
}

} // namespace

std::vector<std::uint32_t> pinnedConfigurations(const Sweep& sweep, const GroupConfigurations& group,
                                                const std::vector<Pin>& pins) {
    std::vector<std::uint32_t> kept(group.configurations.size());
    std::iota(kept.begin(), kept.end(), 0U);
    for (const auto& pin : pins) {
        if (const auto axis = findAxis(sweep.axes, pin.name)) {
            const auto& values = sweep.axes[*axis].values;
            const auto wanted = std::ranges::find(values, pin.value) - values.begin();
            std::erase_if(kept, [&](auto index) { return group.columns[*axis][index] != wanted; });
        }
    }
    return kept;
}

std::vector<std::string> metricNames(const Grid& grid) {
    return metricNames(grid.table(), grid.source(), grid.view());
}

Grid::Grid(std::shared_ptr<const ConfigurationTable> table, std::size_t group, const View& view)
    : table_(std::move(table)), group_(group), view_(view), pins_(view.pins),
      converter_(*table_, source(), view) {
    std::erase_if(pins_, [&](const Pin& pin) { return !findAxis(sweep().axes, pin.name); });
    const auto kept = pinnedConfigurations(sweep(), source(), pins_);
    const AxisRoles roles(*table_, source(), kept);
    for (std::size_t axis = 0; axis < sweep().axes.size(); ++axis) {
        const auto isThis = [&](const Pin& pin) { return findAxis(sweep().axes, pin.name) == axis; };
        if (!roles.isConstant(axis) && std::ranges::none_of(pins_, isThis))
            varyingAxes_.push_back(axis);
    }

    std::vector<std::size_t> shown;
    for (const auto& name : view.axes)
        if (const auto axis = findAxis(sweep().axes, name); axis && !roles.values(*axis).empty())
            shown.push_back(*axis);
    if (shown.empty())
        shown = roles.choose(varyingAxes_);
    // A single configuration still has a place.
    if (shown.empty() && !kept.empty())
        for (std::size_t axis = 0; axis < sweep().axes.size() && shown.size() < maxGridAxes; ++axis)
            if (roles.value(axis, 0) != noValue)
                shown.push_back(axis);

    std::vector<std::uint32_t> places(kept.size());
    std::size_t total = 1;
    for (const auto axis : shown) {
        auto used = roles.values(axis);
        axes_.push_back(makeAxis(*table_, axis, used));
        total *= used.size();
        if (total > maxGridCells)
            throw Error("these axes make more than {} cells; choose fewer with --axes",
                        formatCount(maxGridCells));
        const auto slots = static_cast<std::uint32_t>(sweep().axes[axis].values.size());
        std::vector<std::uint32_t> coordinates(slots + 1);
        const auto count = static_cast<std::uint32_t>(used.size());
        for (std::uint32_t i = 0; i < count; ++i)
            coordinates[std::min(used[i], slots)] = i;
        for (std::size_t nth = 0; nth < kept.size(); ++nth)
            places[nth] = places[nth] * count + coordinates[std::min(roles.value(axis, nth), slots)];
    }
    cells_.resize(total);
    for (const auto& axis : axes_)
        strides_.push_back(total /= axis.values.size());

    for (const auto axis : varyingAxes_) {
        if (std::ranges::count(shown, axis) > 0)
            continue;
        std::vector<std::optional<std::uint32_t>> seen(cells_.size());
        bool differs = sweep().planned;
        for (std::size_t nth = 0; nth < kept.size() && !differs; ++nth) {
            auto& first = seen[places[nth]];
            differs = first && *first != roles.value(axis, nth);
            first = roles.value(axis, nth);
        }
        if (differs)
            collapsedAxes_.push_back(axis);
    }
    fill(kept, places);
    if (view.collapse == Collapse::median)
        takeMedians(kept, places);
    indexCells();
}

void Grid::indexCells() {
    const auto count = static_cast<std::uint32_t>(cells_.size());
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        auto& along = coordinates_.emplace_back();
        while (along.size() < count)
            for (std::uint32_t at = 0; at < axes_[axis].values.size(); ++at)
                along.insert(along.end(), strides_[axis], at);
    }
    for (std::uint32_t cell = 0; cell < count; ++cell)
        if (cells_[cell].state == CellState::measured)
            ranking_.push_back(cell);
    std::ranges::stable_sort(ranking_, {}, [&](std::uint32_t cell) { return cells_[cell].cost; });
}

void Grid::fill(std::span<const std::uint32_t> configurations, std::span<const std::uint32_t> places) {
    const auto& all = source().configurations;
    for (std::size_t nth = 0; nth < places.size(); ++nth) {
        const Configuration& configuration = all[configurations[nth]];
        Cell& cell = cells_[places[nth]];
        const CellState state = stateOf(configuration.status);
        const double itsCost = state == CellState::measured ? cost(configuration) : 0;
        // The order of CellState is the order of precedence: a measurement over a failure over a pruned one.
        if (cell.state == CellState::untried || state < cell.state ||
            (state == cell.state && itsCost < cell.cost)) {
            cell.state = state;
            cell.configuration = &configuration;
            cell.cost = itsCost;
        }
        if (state != CellState::measured)
            continue;
        const double firstCost =
            configuration.firstMedian > 0 ? cost(configuration, configuration.firstMedian) : itsCost;
        if (cell.collapsed++ == 0 || firstCost < cell.firstCost) {
            cell.first = &configuration;
            cell.firstCost = firstCost;
        }
    }
}

void Grid::takeMedians(std::span<const std::uint32_t> configurations, std::span<const std::uint32_t> places) {
    const auto& all = source().configurations;
    // Each cell's costs and configurations lie together, up to its entry in `ends`.
    std::vector<std::size_t> ends(cells_.size() + 1);
    for (std::size_t index = 0; index < cells_.size(); ++index)
        ends[index + 1] = ends[index] + cells_[index].collapsed;
    std::vector<std::pair<double, std::uint32_t>> costs(ends.back());
    for (std::size_t nth = 0; nth < places.size(); ++nth)
        if (all[configurations[nth]].status == Status::ok)
            costs[ends[places[nth]]++] = {cost(all[configurations[nth]]), configurations[nth]};
    for (std::size_t index = 0; index < cells_.size(); ++index) {
        Cell& cell = cells_[index];
        if (cell.collapsed < 2)
            continue;
        const auto own = std::span(costs).subspan(ends[index] - cell.collapsed, cell.collapsed);
        // The faster of two middle rows, never their mean: a cell is always something that was measured.
        const auto middle = own.begin() + (cell.collapsed - 1) / 2;
        std::nth_element(own.begin(), middle, own.end());
        cell.first = cell.configuration = &all[middle->second];
        cell.cost = middle->first;
        cell.firstCost = cell.first->firstMedian > 0 ? cost(*cell.first, cell.first->firstMedian) : cell.cost;
    }
}

std::size_t Grid::count(CellState state) const {
    return static_cast<std::size_t>(std::ranges::count(cells_, state, &Cell::state));
}

std::vector<Value> Grid::at(std::size_t cell) const {
    std::vector<Value> values;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        values.push_back(axes_[axis].values[coordinate(cell, axis)]);
    return values;
}

std::optional<std::size_t> Grid::find(const std::vector<Value>& values) const {
    std::size_t cell = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        const auto& own = axes_[axis].values;
        const Value& wanted = values.at(axis);
        const auto found = axes_[axis].numeric ? std::lower_bound(own.begin(), own.end(), wanted)
                                               : std::ranges::find(own, wanted);
        if (found == own.end() || *found != wanted)
            return std::nullopt;
        cell += static_cast<std::size_t>(found - own.begin()) * strides_[axis];
    }
    return cell;
}

std::optional<std::size_t> Grid::cellOf(const Configuration& configuration) const {
    std::vector<Value> values;
    for (const GridAxis& axis : axes_)
        values.push_back(valueOf(sweep().axes[axis.source], table_->row(configuration).at[axis.source]));
    return find(values);
}

} // namespace plateau
