#pragma once

// Why an edge is there. docs/explaining.md states the rules.

#include "core/analysis/plateau/reading.h"

namespace plateau {

enum class CauseKind : std::uint8_t {
    failure,
    spills,
    sharedMemory,
    blocksPerSm,
    occupancy,
    cache,
    partialWarp,
    partialWave,
    /// There are fewer blocks than SMs.
    idleSms,
    overhead
};
inline constexpr EnumNames<CauseKind, 10> causeKindName{
    {"failure", "spills", "shared_memory", "blocks_per_sm", "occupancy", "cache", "partial_warp",
     "partial_wave", "idle_sms", "overhead"}};

/// A stored fact that changes across an edge, the way that costs time, on most of its walks.
struct Cause {
    CauseKind kind = CauseKind::failure;
    /// How many of the edge's walks show it.
    std::size_t walks = 0;
    /// The two sides of its commonest crossing.
    const Configuration* inside = nullptr;
    const Configuration* outside = nullptr;
    /// The fact in those cells: bytes of local or shared memory or of the working set, blocks per SM,
    /// occupancy, threads per block, waves, blocks or tiles. Zero for a failure.
    double before = 0;
    double after = 0;
    /// What was outgrown, in bytes: a cache level, or the shared memory of an SM. For idle SMs, how many the
    /// card has. Else zero.
    double limit = 0;
    /// The cache level, such as "L2". For a failure, its status and reason. For overhead, what the figures
    /// count:
    /// "" for blocks; "M", "N" or "K" for tiles along that dimension; or the memory that shrank with the
    /// tile.
    std::string detail;
};

/// Whether the sweep is running, and most of the edge's crossings rest on a single sample so far.
bool awaitsSamples(const Terrain& terrain, const Edge& edge);
/// The weightiest first. Empty where the cause is unknown, and for an edge that is open, a tie or awaits
/// samples.
std::vector<Cause> edgeCauses(const Terrain& terrain, const Edge& edge);

} // namespace plateau
