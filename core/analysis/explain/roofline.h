#pragma once

// Profiled cells against what their card was measured to do at most.

#include "core/analysis/explain/profile.h"
#include "core/analysis/plateau/reading.h"

namespace plateau {

struct RooflinePoint {
    const Configuration* configuration = nullptr;
    /// The spec's flops, or else those that the pipes counted.
    double operations = 0;
    double seconds = 0;
    /// At least a sector each.
    double dramBytes = 0;
    double l2Bytes = 0;

    double rate() const { return operations / seconds; }
};

/// The unit that is nearest to its limit.
struct Bound {
    /// The counter of its use, or of its traffic where its limit was measured.
    std::string_view counter;
    double share = 0;

    /// Otherwise the cell mostly waits.
    bool binds() const { return share >= 0.6; }
};

struct Roofline {
    /// In bytes or operations a second.
    double dram = 0;
    double l2 = 0;
    double compute = 0;
    /// The counter of the pipe that does the arithmetic, and whose limit `compute` is.
    std::string_view pipe;
    /// Whether the operations are the spec's.
    bool stated = false;
    /// The fastest first.
    std::vector<RooflinePoint> points;
    /// The pick, or else the fastest that was profiled.
    RooflinePoint focus;
    Bound bound;

    /// The most operations a second that the limits allow with this traffic.
    double allowed(const RooflinePoint& point) const;
};

/// Empty unless a cell was profiled on a card whose limits are known.
std::optional<Roofline> rooflineOf(const Reading& reading);

} // namespace plateau
