#include "core/search/features.h"

#include "core/support/numbers.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace plateau {
namespace {

constexpr std::size_t mostWordColumns = 16;

bool isSize(const Value& value) {
    return value.number() >= 1 && value.number() < 0x1p53 && isWhole(value.number());
}

} // namespace

Features::Features(const Space& space) {
    for (std::size_t axis = 0; axis < space.axes().size(); ++axis) {
        const auto& values = space.axes()[axis].values;
        const ValueOrder& order = space.order(axis);
        const auto add = [&](const auto& numberOf) {
            std::vector<float> column;
            for (std::size_t value = 0; value < values.size(); ++value)
                column.push_back(static_cast<float>(numberOf(value)));
            const auto [least, most] = std::ranges::minmax(column);
            for (float& number : column)
                number = least < most ? (number - least) / (most - least) : 0;
            if (least < most)
                columns_.emplace_back(axis, std::move(column));
        };
        const auto whole = [&](std::size_t value) {
            return static_cast<std::uint64_t>(values[value].number());
        };
        if (std::ranges::all_of(values, isSize)) {
            add([&](std::size_t value) { return std::log2(values[value].number()); });
            // Warps, vectors and the problem itself come in powers of two.
            add([&](std::size_t value) { return std::has_single_bit(whole(value)) ? 0 : 1; });
        } else if (order.numeric || values.size() == 2 || values.size() > mostWordColumns) {
            add([&](std::size_t value) { return order.ranks[value]; });
        } else {
            for (std::size_t word = 0; word < values.size(); ++word)
                add([&](std::size_t value) { return value == word ? 1 : 0; });
        }
    }
}

void Features::append(const Point& at, std::vector<float>& rows) const {
    for (const auto& [axis, numbers] : columns_)
        rows.push_back(numbers[at[axis]]);
}

} // namespace plateau
