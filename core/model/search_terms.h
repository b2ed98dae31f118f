#pragma once

#include "core/support/enum_names.h"

#include <cstdint>
#include <optional>
#include <string>

namespace plateau {

/// What a search may spend. With neither limit, it goes on until it is settled.
struct Budget {
    /// Over all shapes, and over all runs of the sweep.
    std::optional<std::size_t> cells;
    /// Of one run.
    std::optional<double> seconds;

    /// "200", "30s", "5m" or "2h". Throws Error on anything else.
    static Budget parse(std::string_view text);
    /// As `parse` reads it; empty for no limit.
    std::string text() const;
    bool isLimited() const { return cells || seconds; }
    bool operator==(const Budget&) const = default;
};

/// Throws Error unless it is a whole number from 0 on.
std::uint64_t parseSeed(std::string_view text);

/// Why a search ended. Of several reasons, the last counts for the whole sweep.
enum class SearchStop : std::uint8_t { exhausted, settled, budget, interrupted };
inline constexpr EnumNames<SearchStop, 4> searchStopName{{"exhausted", "settled", "budget", "interrupted"}};

/// The search of one shape, or of all.
struct SearchRecord {
    /// How many configurations are allowed.
    double space = 0;
    bool estimated = false;
    SearchStop stop = SearchStop::interrupted;

    bool operator==(const SearchRecord&) const = default;
};

} // namespace plateau
