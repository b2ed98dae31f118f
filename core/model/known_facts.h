#pragma once

// The entries of `Sweep::about` and `Group::other` that Plateau itself writes and reads.

#include "core/model/sweep.h"

namespace plateau {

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

/// One of those values, or "" where the sweep has one build.
std::string sideOf(const Group& group);

/// The list in `about` that names the two sides, where there are two.
inline constexpr std::string_view sideLabelsKey = "against label";

/// Whether its rows are what a command printed, rather than what Plateau timed.
bool ranCommand(const Sweep& sweep);
/// Whether it lies in the database into which Plateau measured it, rather than in an export or an import of
/// one.
bool canMeasureMore(const Sweep& sweep);
/// Whether Plateau timed its launches on a CUDA card.
bool ranOnCard(const Sweep& sweep);

} // namespace plateau
