#pragma once

#include "core/analysis/data/configuration_table.h"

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
    idleSms,
    // Only counters show these.
    bankConflicts,
    coalescing,
    traffic,
    atomics,
    instructions,
    pipe,
    stall,
    branchMisses
};
inline constexpr EnumNames<CauseKind, 17> causeKindName{
    {"failure", "spills", "shared_memory", "blocks_per_sm", "occupancy", "cache", "partial_warp",
     "partial_wave", "idle_sms", "bank_conflicts", "coalescing", "traffic", "atomics", "instructions", "pipe",
     "stall", "branch_misses"}};

struct CounterChange {
    std::string_view name;
    double before = 0;
    double after = 0;
};

/// What the counters of two cells show of why one is slower.
struct MeasuredCause {
    CauseKind kind = CauseKind::stall;
    /// Of the loss, at most 1. Units work side by side, so the shares of several can add up to more.
    double share = 0;
    /// The first is the one that it is named after.
    std::vector<CounterChange> counters;
};

/// A stored fact that changes across an edge, the way that costs time, on most of its walks.
struct FactCause {
    CauseKind kind = CauseKind::failure;
    /// How many of the edge's walks show it.
    std::size_t walks = 0;
    /// The two sides of its commonest crossing.
    const Configuration* inside = nullptr;
    const Configuration* outside = nullptr;
    /// The fact in those cells: bytes of local or shared memory or of the working set, blocks per SM,
    /// occupancy, threads per block, waves or blocks. Zero for a failure.
    double before = 0;
    double after = 0;
    /// What was outgrown, in bytes: a cache level, or the shared memory of an SM. For idle SMs, how many the
    /// card has. Else zero.
    double limit = 0;
    /// The cache level, such as "L2". For a failure, its status and reason.
    std::string detail;
};

/// It has at least one of the two. With both, the fact is what makes the counter change.
struct Cause {
    const Configuration* inside = nullptr;
    const Configuration* outside = nullptr;
    std::optional<MeasuredCause> measured;
    std::optional<FactCause> fact;

    CauseKind kind() const {
        return measured && !(fact && fact->kind == CauseKind::partialWave) ? measured->kind : fact->kind;
    }
};

} // namespace plateau
