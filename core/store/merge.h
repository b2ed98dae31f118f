#pragma once

#include "core/store/source.h"

namespace plateau {

struct Merged {
    std::int64_t sweep = 0;
    std::size_t newRows = 0;
    /// The shards that are absent or unfinished, as "3/4".
    std::vector<std::string> lacking;
};

/// Puts the shards of one sweep together. They join the sweep that earlier shards of theirs went into, or
/// else a new one. Throws Error, and changes nothing, where they differ in build, method, grid or number.
Merged mergeSweeps(const std::vector<Source>& sources, const std::filesystem::path& database);

} // namespace plateau
