#include "core/model/shape.h"

#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {

std::vector<Dimension> parseShape(std::string_view text) {
    std::string list = replaceAll(std::string(text), "×", ",");
    if (list.find('=') == std::string::npos)
        list = replaceAll(toLower(list), "x", ",");
    std::vector<Dimension> dimensions;
    for (const auto& piece : split(list, ',')) {
        const auto sides = split(piece, '=');
        const auto size = parseNumber(sides.back());
        if (!size || sides.size() > 2)
            return {};
        dimensions.push_back({sides.size() == 2 ? sides.front() : "", *size});
    }
    return dimensions;
}

std::string formatShape(const std::vector<double>& sizes) {
    std::string text;
    for (const double size : sizes)
        text.append(text.empty() ? "" : "x").append(formatExact(size));
    return text;
}

bool sameShape(std::string_view a, std::string_view b) {
    if (a == b)
        return true;
    auto first = parseShape(a);
    auto second = parseShape(b);
    if (first.empty() || second.empty())
        return false;
    if (!first.front().name.empty() && !second.front().name.empty()) {
        const auto byName = [](const Dimension& dimension) { return toLower(dimension.name); };
        std::ranges::stable_sort(first, {}, byName);
        std::ranges::stable_sort(second, {}, byName);
    }
    return std::ranges::equal(first, second, {}, &Dimension::size, &Dimension::size);
}

} // namespace plateau
