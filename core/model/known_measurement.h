#pragma once

#include <array>
#include <span>
#include <string_view>

namespace plateau {

struct KnownMeasurement {
    std::string_view name;
    /// For people.
    std::string_view label;
    std::string_view unit;
    bool higherIsBetter = false;
    /// Whether the database and the exports have a column of this name.
    bool hasColumn = false;
};

inline constexpr std::string_view fractionUnit = "fraction";

/// Null where it is not listed.
constexpr const KnownMeasurement* findKnown(std::span<const KnownMeasurement> list, std::string_view name) {
    for (const KnownMeasurement& known : list)
        if (known.name == name)
            return &known;
    return nullptr;
}

} // namespace plateau
