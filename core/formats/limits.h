#pragma once

// What an import refuses to go past, so that a wrong file costs seconds rather than the machine's memory.

#include <cstddef>

namespace plateau::formats {

inline constexpr std::size_t maxUnpackedBytes = std::size_t{1} << 30;
inline constexpr std::size_t maxNesting = 64;
inline constexpr std::size_t maxRows = 10'000'000;
inline constexpr std::size_t maxColumns = 4096;
/// Rows times columns.
inline constexpr std::size_t maxTableCells = 200'000'000;
inline constexpr std::size_t maxAxes = 128;
inline constexpr std::size_t maxGroups = 10'000;
/// A longer table is read without its other results, which would take more memory than all the rest.
inline constexpr std::size_t maxRowsWithResults = 200'000;

} // namespace plateau::formats
