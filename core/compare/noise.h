#pragma once

// How far a ratio of timings may be off by chance. Everything is in logarithms, so in relative terms.

#include "core/compare/verdict.h"

namespace plateau {

struct Uncertainty {
    double variance = 0;
    /// The degrees of freedom behind the variance.
    double freedom = 1;

    /// Of a sum of independent errors, after Welch and Satterthwaite.
    Uncertainty operator+(const Uncertainty& other) const;
    /// The chance of an error above `error`, which may be negative, by Student's t.
    double chanceAbove(double error) const;
    /// Half the width of a 95 % interval.
    double margin() const;
};

/// The logarithm of second over first, in the figures' own unit.
struct Shift {
    double size = 0;
    /// From the samples alone.
    Uncertainty sampling;
    /// With what separate runs differ by besides.
    Uncertainty total;
    /// The larger of the two spreads, and at least a step of the timer. It is no logarithm.
    double spread = 0;
    /// Whether a stated spread stood in for one that is unknown.
    bool stated = false;
};

/// One for each pair; empty where a spread is unknown.
std::vector<std::optional<Shift>> estimateShifts(std::span<const TimingPair> pairs, const VerdictRule& rule);

} // namespace plateau
