#include "core/model/shard.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

namespace plateau {

std::optional<Shard> Shard::parse(std::string_view text) {
    constexpr double mostShards = 100'000;
    const auto parts = split(text, '/');
    if (parts.size() != 2)
        return std::nullopt;
    const double nth = parseNumber(parts[0]).value_or(0);
    const double all = parseNumber(parts[1]).value_or(0);
    if (!isWhole(nth) || !isWhole(all) || nth < 1 || nth > all || all > mostShards)
        return std::nullopt;
    return Shard{static_cast<int>(nth), static_cast<int>(all)};
}

std::string Shard::text() const {
    return std::to_string(index) + "/" + std::to_string(count);
}

} // namespace plateau
