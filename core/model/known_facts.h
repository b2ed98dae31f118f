#pragma once

// Entries of `Facts::extras` and `Sweep::about` that analysis understands. The runner writes them, and a
// column of an imported file may have the same name.

#include "core/model/sweep.h"

namespace plateau {

namespace fact {
/// Of a CUDA launch.
inline constexpr std::string_view threadsPerBlock = "threads per block";
inline constexpr std::string_view blocksInGrid = "blocks in grid";
/// The occupancy calculator's suggestion for the row's kernel: `grids` blocks of `blocks` threads.
inline constexpr std::string_view suggestedGrids = "suggested grids";
inline constexpr std::string_view suggestedBlocks = "suggested blocks";
/// From the spec's [work]: the bytes that a tile keeps in use, and the elements that a launch handles.
inline constexpr std::string_view workingSet = "working set";
inline constexpr std::string_view elements = "elements";
} // namespace fact

/// The extra of this name, where it is a number.
std::optional<double> numberFact(const Facts& facts, std::string_view name);

/// By name. A CUDA card has sm_count, warp_size, max_threads_per_block, max_threads_per_sm,
/// max_blocks_per_sm, registers_per_sm, shared_per_sm, shared_per_block and l2_bytes. A CPU has cores, and
/// l1_bytes, l2_bytes and l3_bytes where the system tells.
using DeviceProperties = std::map<std::string, double>;

/// Empty where the sweep does not record them.
DeviceProperties deviceProperties(const Sweep& sweep);
void setDeviceProperties(Sweep& sweep, const DeviceProperties& properties);

/// The entry of `Sweep::about` that holds the user's note.
inline constexpr const char* noteKey = "note";

/// A list in `about`, as "NAME 0", "NAME 1" and so on.
void storeList(Sweep& sweep, std::string_view name, const std::vector<std::string>& texts);
std::vector<std::string> storedList(const Sweep& sweep, std::string_view name);

/// The key of `Group::other` that tells apart the sides of a sweep that measured two builds together, and its
/// values. The control is the first build measured once more.
namespace side {
inline constexpr const char* key = "side";
inline constexpr const char* first = "first";
inline constexpr const char* second = "second";
inline constexpr const char* control = "control";
} // namespace side

} // namespace plateau
