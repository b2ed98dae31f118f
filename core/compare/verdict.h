#pragma once

// Whether a cell got faster or slower, from its timings alone. docs/methods.md states the rules.

#include "core/model/statistics.h"

namespace plateau {

/// The second build against the first. Timings alone give only the first four.
enum class Change : std::uint8_t {
    faster,
    slower,
    same,
    unclear,
    newlyFails,
    newlyWorks,
    onlyFirst,
    onlySecond,
    /// Neither build measured it.
    neither
};
inline constexpr EnumNames<Change, 9> changeName{{"faster", "slower", "same", "unclear", "newly fails",
                                                  "newly works", "only in the first", "only in the second",
                                                  "measured in neither"}};

/// Why a cell that both builds measured has its verdict.
enum class Ground : std::uint8_t {
    // Faster or slower:
    tested,
    largeGap,
    // The same:
    withinFloor,
    sameCode,
    // Unclear:
    noSpread,
    withinSpread,
    tooNoisy,
    controlDisagrees,
    maybeEmptied
};
inline constexpr EnumNames<Ground, 9> groundName{{"tested", "large_gap", "within_floor", "same_code",
                                                  "no_spread", "within_spread", "too_noisy",
                                                  "control_disagrees", "maybe_emptied"}};

inline constexpr double defaultFloor = 0.01;

struct VerdictRule {
    /// A smaller relative difference is never a win or a loss.
    double floor = defaultFloor;
    /// A relative interquartile range, for timings that have no spread of their own.
    std::optional<double> statedSpread;

    bool operator==(const VerdictRule&) const = default;
};

/// One build's measurement of one cell.
struct Timing {
    Summary summary;
    /// Ascending. Empty where the source gives only the summary.
    std::vector<double> samples;

    /// From at least one positive sample, in any order.
    static Timing of(std::vector<double> samples);
};

struct TimingPair {
    Timing first;
    Timing second;
    /// The first build measured once more, in the same rounds.
    std::optional<Timing> control;
    /// Pairs of one family, such as one kernel at one shape, share what they show of the noise.
    std::size_t family = 0;
    /// Whether the figures are throughputs.
    bool higherIsBetter = false;
    /// A pair that is not asked about still shows the noise, but is no test to allow for, and stays unclear.
    bool asked = true;
};

struct Judgement {
    Change change = Change::unclear;
    Ground ground = Ground::noSpread;
    /// Of the medians: second over first, in time.
    double ratio = 1;
    /// Half the width of the ratio's 95 % interval, as a fraction of it. Empty with no spread.
    std::optional<double> margin;
};

/// One judgement for each pair, allowing for how many there are. It takes about a microsecond a sample, so it
/// can be asked after every round of a run.
std::vector<Judgement> judgeCells(std::span<const TimingPair> pairs, const VerdictRule& rule = {});

} // namespace plateau
