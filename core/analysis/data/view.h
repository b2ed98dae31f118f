#pragma once

#include "core/model/rule.h"
#include "core/support/enum_names.h"

#include <cstdint>

namespace plateau {

/// Which configuration stands for a cell where further axes vary: the one with the selection's values on
/// those, or the best or the median over them.
enum class Collapse : std::uint8_t { held, best, median };
inline constexpr EnumNames<Collapse, 3> collapseName{{"held", "best", "median"}};

inline constexpr std::size_t maxGridAxes = 3;
inline constexpr std::size_t maxGridCells = 2'000'000;

inline constexpr double defaultTolerance = 0.05;
/// How far past the level a cell is still borderline, where the noise is no larger.
inline constexpr double leastMargin = 0.01;

/// How a user wants to look at a sweep.
struct View {
    /// One to three names. Empty picks the tile sizes, else the axes with most effect.
    std::vector<std::string> axes;
    /// Each keeps only the rows whose axis, or whose group's kernel, shape, device or build, has this value.
    std::vector<Pin> pins;
    /// By default a map holds them, and JSON takes the best.
    std::optional<Collapse> collapse;
    /// Empty for the metric that was measured; else one of `metricNames`.
    std::string metric;
    double tolerance = defaultTolerance;
    /// The elements that a launch handles, where the rows do not say.
    std::optional<double> elements;
    /// The user's own rules of thumb.
    std::vector<Rule> rules;
    /// The axis that is the problem's size, where its name does not show it.
    std::string sizeAxis;

    bool operator==(const View&) const = default;
};

} // namespace plateau
