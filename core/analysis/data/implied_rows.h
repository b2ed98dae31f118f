#pragma once

#include "core/model/sweep.h"

namespace plateau {

/// With more pruned configurations than this they stay counts, and their cells read as not tried.
inline constexpr std::size_t mostPrunedRows = 100'000;

/// The sweep with a row for what it stores in short: each configuration that a constraint ruled out, and for
/// each kernel a command's failure as a whole. It is the same sweep where there is neither.
std::shared_ptr<const Sweep> withImpliedRows(std::shared_ptr<const Sweep> sweep);

} // namespace plateau
