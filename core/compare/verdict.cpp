#include "core/compare/verdict.h"

#include "core/compare/noise.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// The share of wins and losses that may be false, even were every other cell off by the whole floor.
constexpr double falseShare = 0.02;
/// However many cells changed, one that is likelier than this to be chance is not among them.
constexpr double greatestChance = 0.2;
/// The chance that any cell at all shows a large gap by accident.
constexpr double gapChance = 0.01;
/// The chance that a change of twice the floor is called the same.
constexpr double missChance = 0.05;

/// The chance of a shift this large, either way, where the true one is just at the floor.
double chanceOfShift(double size, const Uncertainty& error, double floor) {
    return error.chanceAbove(size - floor) + error.chanceAbove(size + floor);
}

/// Whether the second timing differs from `from` by more than the floor, and in the direction of `sign`.
bool clearsFloor(const Timing& from, const TimingPair& pair, double sign, double floor) {
    const double ratio = pair.second.summary.median / from.summary.median;
    return (ratio - 1) * sign > 0 && std::abs((pair.higherIsBetter ? 1 / ratio : ratio) - 1) > floor + 1e-12;
}

/// What keeps one pair from being a win or a loss, whatever the other pairs show. Empty if nothing does.
std::optional<Ground> obstacle(const TimingPair& pair, const Shift& shift, double floor) {
    if (!clearsFloor(pair.first, pair, shift.size, floor))
        return Ground::tooNoisy;
    if (std::abs(pair.second.summary.median - pair.first.summary.median) <= shift.spread)
        return Ground::withinSpread;
    if (pair.control && !clearsFloor(*pair.control, pair, shift.size, floor))
        return Ground::controlDisagrees;
    return std::nullopt;
}

bool isLevel(const Judgement& judgement, const Shift& shift, double floor) {
    return std::abs(judgement.ratio - 1) <= floor + 1e-12 &&
           (shift.stated ||
            shift.sampling.chanceAbove(std::log1p(2 * floor) - std::abs(shift.size)) <= missChance);
}

/// The greatest chance that still counts: Benjamini and Hochberg's step-up among the candidates, with
/// Storey's estimate of how many of all cells are unchanged.
double chanceLimit(const std::vector<double>& all, std::vector<double> candidates) {
    const auto unremarkable =
        std::ranges::count_if(all, [](double chance) { return chance > greatestChance; });
    const double unchanged = std::min(static_cast<double>(all.size()),
                                      static_cast<double>(unremarkable + 1) / (1 - greatestChance));
    std::ranges::sort(candidates);
    for (std::size_t rank = candidates.size(); rank > 0; --rank)
        if (candidates[rank - 1] <=
            std::min(greatestChance, falseShare * static_cast<double>(rank) / unchanged))
            return candidates[rank - 1];
    return -1;
}

/// A gap that no cell would show by chance. Only the noisiest cells could, so only they raise it.
double largeGap(const std::vector<Uncertainty>& errors, double floor) {
    double low = floor;
    double high = floor + 20;
    for (int step = 0; step < 16; ++step) {
        const double gap = (low + high) / 2;
        double chance = 0;
        for (auto error = errors.begin(); error != errors.end() && chance <= gapChance; ++error)
            chance += chanceOfShift(gap, *error, floor);
        (chance <= gapChance ? high : low) = gap;
    }
    return high;
}

} // namespace

Timing Timing::of(std::vector<double> samples) {
    const Summary summary = summarise(samples);
    return {summary, std::move(samples)};
}

std::vector<Judgement> judgeCells(std::span<const TimingPair> pairs, const VerdictRule& rule) {
    const auto shifts = estimateShifts(pairs, rule);
    const double logFloor = std::log1p(rule.floor);
    std::vector<Judgement> judgements(pairs.size());
    std::vector<Uncertainty> errors;
    std::vector<double> chances;
    std::vector<std::size_t> candidates;
    std::vector<double> candidateChances;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        Judgement& judgement = judgements[i];
        const double ratio = pairs[i].second.summary.median / pairs[i].first.summary.median;
        judgement.ratio = pairs[i].higherIsBetter ? 1 / ratio : ratio;
        if (!shifts[i] || !pairs[i].asked)
            continue;
        const Shift& shift = *shifts[i];
        judgement.margin = shift.total.margin();
        errors.push_back(shift.total);
        chances.push_back(chanceOfShift(std::abs(shift.size), shift.total, logFloor));
        const auto hindrance = obstacle(pairs[i], shift, rule.floor);
        judgement.ground = hindrance.value_or(Ground::tooNoisy);
        if (!hindrance) {
            candidates.push_back(i);
            candidateChances.push_back(chances.back());
        } else if (isLevel(judgement, shift, rule.floor)) {
            judgement.change = Change::same;
            judgement.ground = Ground::withinFloor;
        }
    }

    const double limit = chanceLimit(chances, candidateChances);
    const double gap = candidates.empty() ? 0 : largeGap(errors, logFloor);
    for (std::size_t nth = 0; nth < candidates.size(); ++nth) {
        Judgement& judgement = judgements[candidates[nth]];
        const bool passed = candidateChances[nth] <= limit;
        if (passed || std::abs(shifts[candidates[nth]]->size) >= gap) {
            judgement.change = judgement.ratio < 1 ? Change::faster : Change::slower;
            judgement.ground = passed ? Ground::tested : Ground::largeGap;
        }
    }
    return judgements;
}

} // namespace plateau
