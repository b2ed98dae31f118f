#include "core/analysis/data/grid.h"

#include "core/analysis/data/gaps.h"
#include "core/analysis/data/implied_rows.h"
#include "core/support/error.h"
#include "core/support/numbers.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

std::vector<std::size_t> axesToShow(const Terrain& terrain, const View& view) {
    const auto& axes = terrain.sweep().axes;
    std::vector<std::size_t> shown;
    for (const auto& name : view.axes)
        if (const auto axis = findAxis(axes, name); axis && !terrain.axis(*axis).values.empty())
            shown.push_back(*axis);
    if (shown.empty())
        shown = terrain.defaultAxes();
    // A single configuration still has a place.
    if (shown.empty() && !terrain.all().empty())
        for (std::size_t axis = 0; axis < axes.size() && shown.size() < maxGridAxes; ++axis)
            if (terrain.pointOf(*terrain.all().front())[axis] != noValue)
                shown.push_back(axis);
    return shown;
}

} // namespace

std::vector<std::string> metricNames(const Grid& grid) {
    return metricNames(grid.table(), grid.terrain().source(), grid.view());
}

Grid::Grid(std::shared_ptr<const Terrain> terrain, const View& view, Point through)
    : terrain_(std::move(terrain)), view_(view), through_(std::move(through)) {
    through_.resize(sweep().axes.size(), noValue);
    std::size_t total = 1;
    for (const auto axis : axesToShow(*terrain_, view)) {
        total *= axes_.emplace_back(terrain_->axis(axis)).values.size();
        if (total > maxGridCells)
            throw Error("these axes make more than {} cells; choose fewer with --axes",
                        formatCount(maxGridCells));
    }
    cells_.resize(total);
    for (const auto& axis : axes_)
        strides_.push_back(total /= axis.values.size());
    findHiddenAxes();
    fill();
    if (!held_.empty())
        addStandIns();
    if (collapse() == Collapse::median)
        takeMedians();
    if (sweep().isSearched() && isPlane())
        markForbidden();
}

void Grid::markForbidden() {
    const Gaps gaps(*terrain_);
    for (std::size_t cell = 0; cell < cells_.size() && cells_.size() <= mostPrunedRows; ++cell)
        cells_[cell].forbidden =
            cells_[cell].state == CellState::untried && gaps.at(pointAt(cell)) == Gap::forbidden;
}

void Grid::findHiddenAxes() {
    for (const auto axis : terrain_->freeAxes()) {
        if (placeOfAxis(axis))
            continue;
        // In a file, the shown axes together may settle this one.
        bool differs = sweep().planned || sweep().isSearched();
        std::vector<std::uint32_t> seen(differs ? 0 : cells_.size(), noValue);
        for (auto one = terrain_->all().begin(); !differs && one != terrain_->all().end(); ++one) {
            const std::uint32_t own = terrain_->coordinate(**one, axis);
            const std::uint32_t other = std::exchange(seen[cellOf(**one)], own);
            differs = other != noValue && other != own;
        }
        if (differs)
            hidden_.push_back(axis);
        if (differs && collapse() == Collapse::held && !terrain_->namesConfigurations(axis))
            held_.push_back(axis);
    }
}

void Grid::fill() {
    const auto& columns = terrain_->source().columns;
    for (const Configuration* one : terrain_->all()) {
        const std::size_t place = cellOf(*one);
        Cell& cell = cells_[place];
        const CellState state = stateOf(one);
        cell.collapsed += state == CellState::measured ? 1 : 0;
        if (std::ranges::any_of(
                held_, [&](auto axis) { return columns[axis][terrain_->indexOf(*one)] != through_[axis]; }))
            continue;
        // The order of CellState is the order of precedence: a measurement over a failure over a pruned one.
        if (cell.state == CellState::untried || state < cell.state ||
            (state == CellState::measured && terrain_->cost(*one) < cell.cost))
            show(place, one);
    }
    if (const Configuration* own = terrain_->find(through_);
        own != nullptr && collapse() == Collapse::held && !hidden_.empty())
        show(cellOf(*own), own);
}

void Grid::addStandIns() {
    const Gaps gaps(*terrain_);
    if (!gaps.anyForbidden())
        return;
    // Axes moved, steps and cost. A cell that needs no stand-in has one that none can beat.
    using Distance = std::tuple<std::size_t, std::size_t, double>;
    std::vector<Distance> least(cells_.size());
    for (std::size_t cell = 0; cell < cells_.size(); ++cell) {
        const CellState state = cells_[cell].state;
        if (cells_[cell].collapsed > 0 &&
            (state == CellState::skipped ||
             (state == CellState::untried && gaps.at(pointAt(cell)) == Gap::forbidden)) &&
            cell != cellOf(through_))
            std::get<0>(least[cell]) = held_.size() + 1;
    }
    for (const Configuration* one : terrain_->all()) {
        const std::size_t cell = cellOf(*one);
        if (std::get<0>(least[cell]) == 0 || stateOf(one) == CellState::skipped)
            continue;
        Distance own{0, 0, one->status == Status::ok ? terrain_->cost(*one) : HUGE_VAL};
        for (const auto axis : held_) {
            const std::size_t steps = terrain_->steps(axis, terrain_->coordinate(*one, axis),
                                                      terrain_->coordinateOf(axis, through_[axis]));
            std::get<0>(own) += steps > 0 ? 1 : 0;
            std::get<1>(own) += steps;
        }
        if (own < least[cell]) {
            least[cell] = own;
            show(cell, one, true);
        }
    }
}

void Grid::takeMedians() {
    std::vector<std::uint32_t> passed(cells_.size());
    // The faster of two middle rows, never their mean: a cell is always something that was measured.
    for (const Configuration* one : terrain_->ranking())
        if (const std::size_t cell = cellOf(*one); passed[cell]++ == (cells_[cell].collapsed - 1) / 2)
            show(cell, one);
}

void Grid::show(std::size_t cell, const Configuration* configuration, bool standsIn) {
    Cell& own = cells_[cell];
    own.standsIn = standsIn;
    own.state = stateOf(configuration);
    own.configuration = configuration;
    own.cost = own.state == CellState::measured ? terrain_->cost(*configuration) : 0;
}

std::optional<std::size_t> Grid::placeOfAxis(std::size_t source) const {
    const auto found = std::ranges::find(axes_, source, &GridAxis::source);
    return found == axes_.end() ? std::nullopt : std::optional<std::size_t>(found - axes_.begin());
}

bool Grid::passesThrough(const Point& at) const {
    // The selection is never stood in for.
    if (const auto cell = cellOf(at); cell && cells_[*cell].standsIn)
        return false;
    if (held_.size() < hidden_.size() && collapse() == Collapse::held)
        return at == through_;
    return std::ranges::all_of(held_, [&](auto axis) { return at[axis] == through_[axis]; });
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

Point Grid::pointAt(std::size_t cell) const {
    if (const Configuration* configuration = cells_[cell].configuration)
        return terrain_->pointOf(*configuration);
    Point at = through_;
    // What follows from the cell's values is not known without a row.
    for (const auto axis : terrain_->varyingAxes())
        if (std::ranges::count(terrain_->freeAxes(), axis) == 0)
            at[axis] = noValue;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        at[axes_[axis].source] = axes_[axis].indices[coordinate(cell, axis)];
    return at;
}

std::optional<std::size_t> Grid::cellOf(const Point& at) const {
    std::size_t cell = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
        const std::uint32_t coordinate = terrain_->coordinateOf(axes_[axis].source, at[axes_[axis].source]);
        if (coordinate == noValue)
            return std::nullopt;
        cell += coordinate * strides_[axis];
    }
    return cell;
}

std::size_t Grid::cellOf(const Configuration& configuration) const {
    std::size_t cell = 0;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
        cell += terrain_->coordinate(configuration, axes_[axis].source) * strides_[axis];
    return cell;
}

std::optional<std::size_t> Grid::cellShowing(const Configuration* configuration) const {
    if (configuration == nullptr || cells_[cellOf(*configuration)].configuration != configuration)
        return std::nullopt;
    return cellOf(*configuration);
}

} // namespace plateau
