#pragma once

// The measurements that profiling adds to a cell. docs/explaining.md says what each one counts.

#include "core/model/known_measurement.h"

namespace plateau {
namespace counter {

/// Of the SM that was busy for longest. Every profile on a card has it.
inline constexpr std::string_view smCycles = "sm_cycles";
/// The average SM's busy cycles over those.
inline constexpr std::string_view smsBusy = "sms_busy";
inline constexpr std::string_view occupancy = "achieved_occupancy";
inline constexpr std::string_view blocks = "blocks_launched";
/// On a card, one for each warp.
inline constexpr std::string_view instructions = "instructions";
inline constexpr std::string_view activeLanes = "active_lanes";
inline constexpr std::string_view operations = "operations";

// Shares of the cycles in which an SM was busy.
inline constexpr std::string_view issue = "issue_busy";
inline constexpr std::string_view fmaPipe = "fma_pipe";
inline constexpr std::string_view aluPipe = "alu_pipe";
inline constexpr std::string_view fp64Pipe = "fp64_pipe";
inline constexpr std::string_view specialPipe = "special_pipe";
inline constexpr std::string_view tensorPipe = "tensor_pipe";
inline constexpr std::string_view l1Pipe = "l1_pipe";

inline constexpr std::string_view sharedAccesses = "shared_accesses";
inline constexpr std::string_view bankConflicts = "bank_conflicts";
inline constexpr std::string_view sharedAtomics = "shared_atomics";
inline constexpr std::string_view globalRequests = "global_requests";
inline constexpr std::string_view sectorsPerRequest = "sectors_per_request";
/// The bytes that threads asked for, over those of the sectors that hold them.
inline constexpr std::string_view sectorUse = "sector_use";
inline constexpr std::string_view localTraffic = "local_traffic";
inline constexpr std::string_view l1HitRate = "l1_hit_rate";
/// What the SMs ask of it.
inline constexpr std::string_view l2Traffic = "l2_traffic";
inline constexpr std::string_view l2HitRate = "l2_hit_rate";
inline constexpr std::string_view dramTraffic = "dram_traffic";
inline constexpr std::string_view atomics = "atomics";

// The time that the work takes at the unit's nominal rate, over the cell's median.
/// Of its busiest part: data, tags, or the way in or out.
inline constexpr std::string_view l2Busy = "l2_busy";
inline constexpr std::string_view dramBusy = "dram_busy";
/// Of the L2 slice that has most atomics to do.
inline constexpr std::string_view atomicsBusy = "atomics_busy";

/// The names of the cycles that a warp waits for each instruction, by reason, begin so.
inline constexpr std::string_view stallPrefix = "stall_";

/// Every profile on a processor has it.
inline constexpr std::string_view cpuCycles = "cpu_cycles";
inline constexpr std::string_view l1Misses = "l1_misses";
inline constexpr std::string_view cacheMisses = "cache_misses";
inline constexpr std::string_view branchMisses = "branch_misses";

} // namespace counter

inline constexpr auto knownCounters = std::to_array<KnownMeasurement>({
    {counter::smCycles, "SM cycles"},
    {counter::smsBusy, "SMs busy", fractionUnit, true},
    {counter::occupancy, "achieved occupancy", fractionUnit, true},
    {counter::blocks, "blocks launched"},
    {counter::instructions, "instructions"},
    {counter::activeLanes, "active lanes", "", true},
    {counter::operations, "operations"},
    {counter::issue, "issue slots used", fractionUnit, true},
    {counter::fmaPipe, "FMA pipe", fractionUnit, true},
    {counter::aluPipe, "integer pipe", fractionUnit, true},
    {counter::fp64Pipe, "FP64 pipe", fractionUnit, true},
    {counter::specialPipe, "special pipe", fractionUnit, true},
    {counter::tensorPipe, "tensor pipe", fractionUnit, true},
    {counter::l1Pipe, "L1 and shared pipe", fractionUnit},
    {counter::sharedAccesses, "shared accesses"},
    {counter::bankConflicts, "bank conflicts"},
    {counter::sharedAtomics, "shared atomics"},
    {counter::globalRequests, "global requests"},
    {counter::sectorsPerRequest, "sectors per request"},
    {counter::sectorUse, "sector use", fractionUnit, true},
    {counter::localTraffic, "local traffic", "B"},
    {counter::l1HitRate, "L1 hit rate", fractionUnit, true},
    {counter::l2Traffic, "L2 traffic", "B"},
    {counter::l2HitRate, "L2 hit rate", fractionUnit, true},
    {counter::dramTraffic, "DRAM traffic", "B"},
    {counter::atomics, "global atomics"},
    {counter::l2Busy, "L2 busy", fractionUnit},
    {counter::dramBusy, "DRAM busy", fractionUnit},
    {counter::atomicsBusy, "atomic unit busy", fractionUnit},
    {"stall_memory", "wait: memory"},
    {"stall_shared", "wait: shared"},
    {"stall_barrier", "wait: barrier"},
    {"stall_shared_queue", "wait: shared queue"},
    {"stall_memory_queue", "wait: memory queue"},
    {"stall_pipe", "wait: busy pipe"},
    {"stall_dispatch", "wait: dispatch"},
    {"stall_dependency", "wait: dependency"},
    {"stall_fetch", "wait: fetch"},
    {"stall_tensor", "wait: tensor cores"},
    {counter::cpuCycles, "cycles"},
    {counter::l1Misses, "L1 misses"},
    {counter::cacheMisses, "last-level misses"},
    {counter::branchMisses, "branch misses"},
});

constexpr bool isCounter(std::string_view name) {
    return findKnown(knownCounters, name) != nullptr;
}

/// Of one launch among many that run back to back.
inline constexpr std::string_view energyName = "energy";
inline constexpr std::string_view energyUnit = "mJ";

/// The device properties that hold a card's measured limits, in bytes or operations a second.
namespace limit {
inline constexpr const char* dram = "dram_limit";
inline constexpr const char* l2 = "l2_limit";
inline constexpr const char* fp32 = "fp32_limit";
inline constexpr const char* fp64 = "fp64_limit";
} // namespace limit

} // namespace plateau
