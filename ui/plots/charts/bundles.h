#pragma once

// The figures behind parallel coordinates. A line for each of 250,000 configurations could be neither drawn
// nor read, so they are counted by the way that they take.

#include "core/analysis/plateau/reading.h"

namespace plateau::ui {

class Scene;

/// The configurations that pass from one place on an axis to one on the next.
struct Bundle {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::uint32_t all = 0;
    std::uint32_t brushed = 0;
};

/// One value of an axis, or a run of them on a long one.
struct Stop {
    /// These two count the measured configurations under the brush. The fastest is null where there is none.
    std::uint32_t count = 0;
    const Configuration* fastest = nullptr;
};

struct Bundles {
    /// The free axes: those of the map first, then by effect. The slowdown follows them as one more.
    std::vector<std::size_t> axes;
    /// For each of those, and the slowdown.
    std::vector<std::vector<Stop>> stops;
    /// Between each two.
    std::vector<std::vector<Bundle>> between;
    /// The `lossHeight` at the slowdown's end. Slower configurations lie there too.
    double tallest = 0;
    /// Those that get a line each: the fastest under the brush, the plateau among them.
    Configurations lines;
    std::size_t brushed = 0;

    /// Where a measured configuration passes the nth axis.
    std::uint32_t stopOf(const Reading& reading, const Configuration& configuration, std::size_t nth) const;
};

/// For a scene with a measured configuration. It reads them all.
Bundles bundleConfigurations(const Scene& scene);

} // namespace plateau::ui
