#pragma once

#include <algorithm>
#include <vector>

namespace plateau {

template <typename Item>
void addMissing(std::vector<Item>& items, const std::vector<Item>& more) {
    for (const auto& item : more)
        if (std::ranges::count(items, item) == 0)
            items.push_back(item);
}

} // namespace plateau
