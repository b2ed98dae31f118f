#pragma once

#include "core/model/row.h"
#include "core/model/shard.h"

#include <functional>

namespace plateau {

/// One shard's part of a shape. Shards are scattered over the grid, so that a slow card looks like no edge.
struct Share {
    std::vector<Point> points;
    /// Those of them in the middle of the grid, which every shard measures so that the cards can be compared.
    std::vector<Point> common;
};

/// Every machine and every release deals alike, so that their shards add up. `launched` says whether an
/// allowed point costs any work.
Share dealShare(const std::vector<Axis>& axes, const std::vector<Point>& allowed, std::size_t shape,
                Shard shard, const std::function<bool(const Point&)>& launched);

} // namespace plateau
