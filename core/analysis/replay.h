#pragma once

#include "core/analysis/data/terrain.h"
#include "core/space/survey.h"

namespace plateau {

struct ReplayOptions {
    std::optional<std::size_t> cells;
    std::uint64_t seed = 1;
    /// How many points are out at once.
    std::size_t jobs = 8;
};

/// The search of `plateau run`, over configurations that were recorded. One that has no row is not allowed.
class Replay {
public:
    /// Throws Error where nothing was measured.
    explicit Replay(std::shared_ptr<const Terrain> recorded);

    struct Outcome {
        /// In the order tried.
        Configurations tried;
        SearchStop stop = SearchStop::settled;
    };
    Outcome search(const ReplayOptions& options) const;
    /// The rows that it tried, as the sweep that such a search would have left.
    Sweep sweepOf(const Outcome& outcome) const;

    const Terrain& recorded() const { return *recorded_; }
    /// The loss of the fastest of these against the fastest of all; empty where none worked.
    std::optional<double> lossOf(std::span<const Configuration* const> tried) const;
    /// How many of these are within the tolerance of the fastest of all.
    std::size_t nearBest(std::span<const Configuration* const> tried, double tolerance) const;

private:
    Point pointOf(const Configuration& configuration) const;

    std::shared_ptr<const Terrain> recorded_;
    /// Of the recorded sweep's axes, those that this group has.
    std::vector<std::size_t> axes_;
    std::shared_ptr<const Space> space_;
    std::shared_ptr<const Survey> survey_;
    /// For each of the survey's points.
    Configurations configurations_;
};

} // namespace plateau
