#pragma once

#include "core/run/build_pair.h"
#include "core/run/driver.h"

namespace plateau {

struct ShapeWork {
    ShapeTask task;
    /// For each build: the points to measure, or in a search those that it may try.
    std::vector<std::shared_ptr<const Survey>> surveys;
    /// About how many it will measure.
    std::size_t cells = 0;
    /// The cells of this run that no build allows.
    std::size_t pruned = 0;
};

/// What a run is to do on one shape: the whole grid, a shard's share of it, a search, or some cells again.
ShapeWork workOn(std::size_t shape, const BuildPair& builds, const std::vector<BuildVariant>& variants,
                 const RunOptions& options, const Sweep& earlier);

/// Throws Error where no build allows any configuration.
void checkAllowsSomething(const std::vector<BuildVariant>& variants);

RetryPolicy retryPolicyOf(const RunOptions& options, const Spec& spec);
/// Those of the cells that are meant at this shape.
std::set<Point> namedPoints(const CellsByPart& cells, const Spec& spec, std::size_t shape);

} // namespace plateau
