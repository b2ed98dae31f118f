#pragma once

#include "core/run/run.h"

#include <algorithm>

namespace plateau {

template <typename Item>
void addMissing(std::vector<Item>& items, const std::vector<Item>& more) {
    for (const auto& item : more)
        if (std::ranges::count(items, item) == 0)
            items.push_back(item);
}

/// Gives the spec the grid of the sweep that it resumes, and any values that are new on top. Stored values
/// keep their places, so the earlier rows' indices hold for the spec too.
void adoptGrid(Spec& spec, const Sweep& earlier, bool takesNewValues = true);

/// The request that resumes a sweep on exactly the grid that it has.
RunRequest storedRequest(const std::filesystem::path& database, const Sweep& earlier);

[[noreturn]] void refuseResume(const Sweep& earlier, const std::vector<std::string>& changes);

/// Throws, saying what changed, unless rows measured under `header` may share a curve with the earlier ones.
void checkUnchanged(const Sweep& earlier, const Sweep& header);

} // namespace plateau
