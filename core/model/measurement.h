#pragma once

#include "core/model/counters.h"

#include <string>
#include <vector>

namespace plateau {

/// What a figure measures.
struct Metric {
    std::string name = "time";
    /// Empty where it is unknown. A group's times are always in "ms" where it is known.
    std::string unit = "ms";
    bool higherIsBetter = false;

    bool operator==(const Metric&) const = default;
};

/// One of a row's named figures beside its samples.
struct Measurement {
    Metric metric;
    double value = 0;
    /// Where it was taken several times. `value` is then their median.
    std::vector<double> samples;

    bool operator==(const Measurement&) const = default;
};

/// The names of the measurements that analysis understands. A column of a file may have one too.
namespace fact {

inline constexpr std::string_view registers = "registers";
inline constexpr std::string_view sharedBytes = "shared_bytes";
inline constexpr std::string_view localBytes = "local_bytes";
inline constexpr std::string_view blocksPerSm = "blocks_per_sm";
/// Resident warps over the most that a multiprocessor holds.
inline constexpr std::string_view occupancy = "occupancy";
inline constexpr std::string_view compileMs = "compile_ms";
inline constexpr std::string_view allocateMs = "allocate_ms";
inline constexpr std::string_view copyMs = "copy_ms";
inline constexpr std::string_view threadsPerBlock = "threads per block";
inline constexpr std::string_view blocksInGrid = "blocks in grid";
/// The occupancy calculator's suggestion for the row's kernel: `grids` blocks of `blocks` threads.
inline constexpr std::string_view suggestedGrids = "suggested grids";
inline constexpr std::string_view suggestedBlocks = "suggested blocks";
/// From the spec's [work]: the bytes that a tile keeps in use, and the elements that a launch handles.
inline constexpr std::string_view workingSet = "working set";
inline constexpr std::string_view elements = "elements";

} // namespace fact

/// Workers report figures by name alone. One that is not listed has no unit, and lower is better.
inline constexpr auto knownMeasurements = std::to_array<KnownMeasurement>({
    {fact::registers, "registers", "", false, true},
    {fact::sharedBytes, "shared memory", "B", false, true},
    {fact::localBytes, "local memory", "B", false, true},
    {fact::blocksPerSm, "blocks per SM", "", true, true},
    {fact::occupancy, "occupancy", fractionUnit, true, true},
    {fact::compileMs, "compiling", "ms", false, true},
    {fact::allocateMs, "allocating", "ms", false, true},
    {fact::copyMs, "copying", "ms", false, true},
    {fact::workingSet, "working set", "B"},
});

/// Its entry above or among the counters, or a plain one. That refers to `name`.
constexpr KnownMeasurement knownAs(std::string_view name) {
    const KnownMeasurement* known = findKnown(knownMeasurements, name);
    if (known == nullptr)
        known = findKnown(knownCounters, name);
    return known != nullptr ? *known : KnownMeasurement{name, name};
}

inline Metric metricNamed(std::string_view name) {
    const KnownMeasurement known = knownAs(name);
    return {std::string(name), std::string(known.unit), known.higherIsBetter};
}

} // namespace plateau
