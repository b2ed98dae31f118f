#pragma once

#include "core/analysis/data/terrain.h"

namespace plateau {

/// Finds the configurations nearest to a point: fewest axes moved, then fewest steps, then the fastest.
class Nearest {
public:
    /// Among `candidates`, which are the terrain's. The terrain must outlive it.
    Nearest(const Terrain& terrain, Configurations candidates);

    /// Sets the point. It compares every candidate, sixteen at a time.
    void lookFrom(const Point& at);
    /// Of those whose coordinate on the axis is from `low` to `high`, but not the point's. Null if none is.
    const Configuration* within(std::size_t axis, std::uint32_t low, std::uint32_t high) const;

private:
    /// Axes moved, and steps.
    std::pair<std::size_t, std::size_t> distanceTo(const Configuration& other) const;

    const Terrain& terrain_;
    Configurations candidates_;
    /// For each free axis, the low byte of each candidate's coordinate.
    std::vector<std::vector<std::uint8_t>> bytes_;
    /// By axis: the coordinates that some candidate has, ascending.
    std::vector<std::vector<std::uint32_t>> occurring_;
    std::vector<std::uint32_t> from_;
    /// In how many of those bytes each candidate differs from the point.
    std::vector<std::uint8_t> differing_;
};

} // namespace plateau
