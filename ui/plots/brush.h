#pragma once

#include "core/analysis/plateau/reading.h"

namespace plateau::ui {

/// From one value of an axis to another, both included.
struct BrushRange {
    /// Empty for the loss, in per cent.
    std::string axis;
    Value from;
    Value to;

    bool operator==(const BrushRange&) const = default;
};

/// The part of a sweep that the user has marked. It changes no reading. An empty one marks nothing.
using Brush = std::vector<BrushRange>;

/// As `--brush` and the window spell the loss.
inline constexpr std::string_view lossName = "loss";

/// The brush with this range in place of any other on its axis.
Brush withRange(Brush brush, const BrushRange& range);
/// The coordinates that a range covers; empty where the terrain lacks its axis or values.
std::optional<std::pair<std::uint32_t, std::uint32_t>> coordinatesOf(const Terrain& terrain,
                                                                     const BrushRange& range);
/// For each configuration of the group, whether all the ranges hold it.
std::vector<char> brushedConfigurations(const Reading& reading, const Brush& brush);
/// "bm from 64 to 128 and loss from 0 to 10 %".
std::string describeBrush(const Brush& brush);

} // namespace plateau::ui
