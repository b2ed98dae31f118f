#pragma once

#include "core/analysis/data/terrain.h"

namespace plateau {

struct Sawtooth {
    std::size_t axis = 0;
    int period = 0;
    /// How many multiples it jumps past, and by how much.
    std::size_t jumps = 0;
    double leastJump = 0;
    double greatestJump = 0;

    /// Whether a value of its axis is a multiple of the period. Only those are read.
    bool keeps(const Value& value) const;
    bool keeps(const Terrain& terrain, const Configuration& configuration) const {
        return keeps(terrain.value(configuration, axis));
    }
    bool operator==(const Sawtooth&) const = default;
};

/// The first axis whose best time jumps by more than `tolerance` just past the multiples of 4, 8 … or 128.
std::optional<Sawtooth> findSawtooth(const Terrain& terrain, double tolerance);

} // namespace plateau
