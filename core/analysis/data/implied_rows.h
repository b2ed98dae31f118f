#pragma once

#include "core/model/sweep.h"
#include "core/space/space.h"

namespace plateau {

/// With more pruned configurations than this they stay counts, and their cells read as not tried.
inline constexpr std::size_t mostPrunedRows = 100'000;

/// The sweep with a row for what it stores in short: each configuration that a constraint ruled out, and for
/// each kernel a command's failure as a whole. It is the same sweep where there is neither.
std::shared_ptr<const Sweep> withImpliedRows(std::shared_ptr<const Sweep> sweep);

/// What the sweep's constraints allow for a group, on these axes. Empty where it has none.
std::optional<Space> spaceOf(const Sweep& sweep, const Group& group, const std::vector<Axis>& axes);

} // namespace plateau
