#pragma once

#include "core/support/enum_names.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace plateau {

enum class SpreadKind : std::uint8_t { iqr, range, standardDeviation, asGiven };
inline constexpr EnumNames<SpreadKind, 4> spreadKindName{{"IQR", "range", "standard deviation", "as given"}};

/// A median with its spread, in one unit.
struct Summary {
    double median = 0;
    /// Empty where the spread is unknown, which is not a spread of zero.
    std::optional<double> spread;
    SpreadKind kind = SpreadKind::iqr;
    /// The number of samples behind the figures, or zero where it is unknown.
    std::uint32_t reps = 0;

    std::optional<double> relativeSpread() const;
    bool operator==(const Summary&) const = default;
};

struct Quartiles {
    double least = 0;
    double lower = 0;
    double median = 0;
    double upper = 0;
    double greatest = 0;
};

// All of these need at least one value.

/// Interpolates linearly between the two nearest of the sorted values.
double quantile(std::span<const double> sorted, double fraction);
double median(std::vector<double> values);
Quartiles quartiles(std::vector<double> values);
/// The median and interquartile range; one sample has no spread. Sorts `samples`.
Summary summarise(std::span<double> samples);

} // namespace plateau
