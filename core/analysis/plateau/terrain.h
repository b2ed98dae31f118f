#pragma once

#include "core/analysis/plateau/sawtooth.h"

namespace plateau {

enum class Side : std::uint8_t { low, high };
inline constexpr EnumNames<Side, 2> sideName{{"low", "high"}};
inline constexpr std::array bothSides{Side::low, Side::high};

/// A grid as the reading walks it: which cells count, and which lie next to which.
class Terrain {
public:
    Terrain(const Grid& grid, const std::optional<Sawtooth>& sawtooth);

    const Grid& grid() const { return grid_; }
    /// As in the grid, except that a hole has failed and a cell between a sawtooth's multiples is skipped.
    CellState state(std::size_t cell) const { return states_[cell]; }
    /// The missing cells of a grid that is otherwise at least nine tenths present.
    const std::vector<std::size_t>& holes() const { return holes_; }
    /// The measured cells, fastest first.
    const std::vector<std::size_t>& ranking() const { return ranking_; }

    /// The next measured or failed cell along a numeric axis.
    std::optional<std::size_t> neighbour(std::size_t cell, std::size_t axis, Side side) const;
    /// The cells that a plateau can spread to: neighbours, other words, and one step along each ridge.
    std::vector<std::size_t> links(std::size_t cell) const;

private:
    std::optional<std::size_t> step(std::size_t cell, std::size_t axis, Side side) const;

    const Grid& grid_;
    std::optional<Sawtooth> sawtooth_;
    std::vector<CellState> states_;
    std::vector<std::size_t> holes_;
    std::vector<std::size_t> ranking_;
};

} // namespace plateau
