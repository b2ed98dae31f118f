#pragma once

#include "core/run/build_pair.h"
#include "core/run/driver.h"

namespace plateau {

struct ShapeWork {
    std::unique_ptr<Search> search;
    ShapeTask task;
    /// The cells of this run that no build allows.
    std::size_t pruned = 0;
};

/// What a run is to do on one shape: the whole grid, a shard's share of it, or some cells again.
ShapeWork workOn(std::size_t shape, const std::vector<BuildVariant>& variants, const RunOptions& options,
                 const Sweep& earlier);

RetryPolicy retryPolicyOf(const RunOptions& options, const Spec& spec);

} // namespace plateau
