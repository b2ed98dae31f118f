#pragma once

// How a grid is shared out among tasks.

#include "core/run/run.h"
#include "core/spec/plan.h"

namespace plateau {

/// What a run does about a cell: nothing, measure what it lacks, or measure it afresh.
enum class Duty : std::uint8_t { none, complete, afresh };

/// One for each of the plan's cells, by the request's shard and its cells to measure again. Shards are
/// scattered over the grid, so that a slow card looks like no edge. Two cells of each shape are sentinels,
/// which every shard measures.
std::vector<Duty> dutiesOf(const Plan& plan, const RunRequest& request);

} // namespace plateau
