#pragma once

// Reference lines such as cuBLAS. One has no tile, so its rows are repeats, except along the problem's size.

#include "core/analysis/data/configuration_table.h"
#include "core/analysis/data/view.h"

namespace plateau {

/// The axes along which one baseline's rows are not repeats: it has several numbers there, they are no tile
/// sizes, and the axis is named as a size or changes its time more than twofold.
std::vector<std::size_t> baselineSizeAxes(const Sweep& sweep, std::span<const std::uint32_t> rows);

/// A baseline that was imported in place of a kernel serves every kernel that did the same work.
void shareBaselines(std::vector<GroupConfigurations>& groups);

/// The group's baselines that hold for every cell under the pins. One that was measured at several sizes does
/// only where its size is pinned. `free` is an axis that need not be.
std::vector<const Configuration*> baselinesUnder(const ConfigurationTable& table,
                                                 const GroupConfigurations& group,
                                                 const std::vector<Pin>& pins,
                                                 std::optional<std::size_t> free = std::nullopt);

} // namespace plateau
