#include "core/analysis/plateau/terrain.h"

#include <algorithm>

namespace plateau {

Terrain::Terrain(const Grid& grid, const std::optional<Sawtooth>& sawtooth)
    : grid_(grid), sawtooth_(sawtooth) {
    // The cells that a running sweep has yet to reach are not holes, nor are those that may have been pruned.
    const bool nearlyFull = grid.sweep().state != SweepState::running && grid.source().unlisted.empty() &&
                            (grid.size() - grid.count(CellState::untried)) * 10 >= grid.size() * 9;
    states_.reserve(grid.size());
    for (std::size_t cell = 0; cell < grid.size(); ++cell) {
        CellState state = grid[cell].state;
        if (sawtooth && !sawtooth->keeps(grid, cell)) {
            state = CellState::skipped;
        } else if (state == CellState::untried && nearlyFull) {
            state = CellState::failed;
            holes_.push_back(cell);
        }
        states_.push_back(state);
    }
    ranking_.reserve(grid.ranking().size());
    for (const auto cell : grid.ranking())
        if (states_[cell] == CellState::measured)
            ranking_.push_back(cell);
}

std::optional<std::size_t> Terrain::step(std::size_t cell, std::size_t axis, Side side) const {
    const std::size_t count = grid_.axes()[axis].values.size();
    std::size_t coordinate = grid_.coordinate(cell, axis);
    while (side == Side::low ? coordinate-- > 0 : ++coordinate < count) {
        const std::size_t next = grid_.moved(cell, axis, coordinate);
        if (!sawtooth_ || sawtooth_->axis != axis || sawtooth_->keeps(grid_, next))
            return next;
    }
    return std::nullopt;
}

std::optional<std::size_t> Terrain::neighbour(std::size_t cell, std::size_t axis, Side side) const {
    auto next = step(cell, axis, side);
    while (next && states_[*next] != CellState::measured && states_[*next] != CellState::failed)
        next = step(*next, axis, side);
    return next;
}

std::vector<std::size_t> Terrain::links(std::size_t cell) const {
    std::vector<std::size_t> result;
    const auto add = [&](std::optional<std::size_t> other) {
        if (other && *other != cell && states_[*other] == CellState::measured)
            result.push_back(*other);
    };
    const auto& axes = grid_.axes();
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
        if (!axes[axis].numeric) {
            for (std::size_t word = 0; word < axes[axis].values.size(); ++word)
                add(grid_.moved(cell, axis, word));
            continue;
        }
        for (const Side side : bothSides)
            add(neighbour(cell, axis, side));
        if (const auto up = step(cell, axis, Side::high))
            for (std::size_t other = 0; other < axes.size(); ++other)
                if (other != axis && axes[other].numeric)
                    add(step(*up, other, Side::low));
    }
    return result;
}

} // namespace plateau
