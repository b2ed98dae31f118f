#include "core/run/rounds.h"

#include "core/analysis/data/view.h"
#include "core/model/statistics.h"

#include <algorithm>

namespace plateau {

void Rounds::record(std::size_t cell, double ms) {
    Samples& samples = cells_[cell];
    auto& sorted = samples.sorted;
    sorted.insert(std::ranges::upper_bound(sorted, ms), ms);
    const bool wasBest = samples.median == best_;
    samples.median = quantile(sorted, 0.5);
    // For normal noise, the median's standard error is 0.93 IQR over the root of the count.
    samples.error = 0.93 * (quantile(sorted, 0.75) - quantile(sorted, 0.25)) / samples.median /
                    std::sqrt(static_cast<double>(sorted.size()));
    samples.retired = false;
    spentMs_ += ms + overheadMs_;
    if (samples.companion)
        return;
    if (wasBest)
        findBest();
    best_ = std::min(best_, samples.median);
    if (samples.median == best_)
        bestCount_ = static_cast<int>(sorted.size());
}

void Rounds::drop(std::size_t cell) {
    cells_.erase(cell);
    std::erase(round_, cell);
    findBest();
}

void Rounds::retireAll() {
    for (auto& entry : cells_)
        entry.second.retired = true;
}

void Rounds::findBest() {
    const auto cell = fastest(true);
    best_ = cell ? cells_.at(*cell).median : HUGE_VAL;
}

std::optional<std::size_t> Rounds::fastest(bool retiredToo) const {
    std::optional<std::size_t> found;
    double least = HUGE_VAL;
    for (const auto& [cell, samples] : cells_) {
        if (samples.median < least && !samples.companion && (retiredToo || !samples.retired)) {
            found = cell;
            least = samples.median;
        }
    }
    return found;
}

int Rounds::leastSamples(const Samples& samples) const {
    if (samples.retired)
        return 0;
    if (samples.companion)
        return bestCount_;
    // One sample could be a hiccup, but hardly one of four times the length.
    if (timing_.sparing && samples.median > 1.3 * best_)
        return std::min(timing_.slowSamples, samples.median > 4 * best_   ? 1
                                             : samples.median > 2 * best_ ? 2
                                                                          : 3);
    return samples.median <= 2 * best_ ? timing_.samples : timing_.slowSamples;
}

bool Rounds::satisfied(std::size_t cell) const {
    const auto found = cells_.find(cell);
    return found != cells_.end() && std::ssize(found->second.sorted) >= leastSamples(found->second);
}

std::pair<std::size_t, double> Rounds::owed() const {
    std::pair<std::size_t, double> total;
    for (const auto& [cell, samples] : cells_) {
        const auto missing = std::max<std::ptrdiff_t>(leastSamples(samples) - std::ssize(samples.sorted), 0);
        total.first += static_cast<std::size_t>(missing);
        total.second += static_cast<double>(missing) * samples.median;
    }
    return total;
}

std::vector<std::size_t> Rounds::next(bool gridComplete, double mostMs) {
    if (round_.empty()) {
        for (const auto& [cell, samples] : cells_) {
            const int least = leastSamples(samples);
            // Only cells near the best are compared closely enough for drift to matter.
            const int saved = gridComplete || samples.median > 2 * best_ ? 0 : least / 3;
            if (std::ssize(samples.sorted) < least - saved)
                round_.push_back(cell);
        }
        if (round_.empty() && gridComplete && best_ < HUGE_VAL)
            queueDoubtful();
        std::shuffle(round_.begin(), round_.end(), random_);
    }
    std::vector<std::size_t> batch;
    for (; !round_.empty() && batch.size() < 32; round_.pop_back()) {
        mostMs -= cells_.at(round_.back()).median;
        if (mostMs < 0 && !batch.empty())
            break;
        batch.push_back(round_.back());
    }
    return batch;
}

void Rounds::queueDoubtful() {
    // A quarter on top of what was owed, but a grid of quick kernels may always have half a second.
    if (spentOnDoubtMs_ >= std::max((spentMs_ - spentOnDoubtMs_) / 4, 500.0))
        return;
    const std::size_t bestCell = *fastest(true);
    const Samples& best = cells_.at(bestCell);
    const auto hasRoom = [&](const Samples& samples) {
        return !samples.retired && !samples.companion && std::ssize(samples.sorted) < timing_.maxSamples;
    };
    bool doubt = false;
    for (const auto& [cell, samples] : cells_) {
        // A few samples can agree by chance, so nothing within half a per cent of the level counts as
        // settled.
        const double reach = std::max(2.5 * std::hypot(samples.error, best.error), 0.005);
        const double pastLevel = samples.median / best.median - 1 - defaultTolerance;
        // Both of a borderline cell's bounds matter: through it, others connect to the plateau or do not.
        if (cell != bestCell && pastLevel >= -reach && pastLevel <= leastMargin + reach && hasRoom(samples)) {
            round_.push_back(cell);
            doubt = true;
        }
    }
    // Every loss is measured against the fastest, so its error is in all of them.
    if (doubt && hasRoom(best))
        round_.push_back(bestCell);
    for (const auto cell : round_)
        spentOnDoubtMs_ += cells_.at(cell).median + overheadMs_;
}

} // namespace plateau
