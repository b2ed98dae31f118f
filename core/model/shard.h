#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace plateau {

/// The `index`th of `count` shares of a grid, from 1. A count of zero is the whole grid.
struct Shard {
    int index = 0;
    int count = 0;

    /// Of "I/N", with I from 1 to N.
    static std::optional<Shard> parse(std::string_view text);
    std::string text() const;

    bool operator==(const Shard&) const = default;
};

} // namespace plateau
