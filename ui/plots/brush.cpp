#include "ui/plots/brush.h"

#include "core/support/text.h"

#include <algorithm>

namespace plateau::ui {

Brush withRange(Brush brush, const BrushRange& range) {
    std::erase_if(brush, [&](const BrushRange& other) { return other.axis == range.axis; });
    brush.push_back(range);
    return brush;
}

std::optional<std::pair<std::uint32_t, std::uint32_t>> coordinatesOf(const Terrain& terrain,
                                                                     const BrushRange& range) {
    const auto axis = findAxis(terrain.sweep().axes, range.axis);
    if (!axis)
        return std::nullopt;
    const auto& values = terrain.axis(*axis).values;
    const auto from = static_cast<std::uint32_t>(std::ranges::find(values, range.from) - values.begin());
    const auto to = static_cast<std::uint32_t>(std::ranges::find(values, range.to) - values.begin());
    if (std::max(from, to) == values.size())
        return std::nullopt;
    return std::pair(std::min(from, to), std::max(from, to));
}

std::vector<char> brushedConfigurations(const Reading& reading, const Brush& brush) {
    const Terrain& terrain = *reading.terrain;
    std::vector<char> held(terrain.source().configurations.size(), 1);
    const auto keep = [&](const auto& holds) {
        for (const Configuration* one : terrain.all())
            if (!holds(*one))
                held[terrain.indexOf(*one)] = 0;
    };
    for (const BrushRange& range : brush) {
        if (range.axis.empty())
            keep([&](const Configuration& one) {
                // A spike leads the yardstick, and counts as losing nothing.
                const double percent = one.status == Status::ok ? 100 * std::max(reading.loss(one), 0.0) : -1;
                return percent >= std::max(range.from.number(), 0.0) && percent <= range.to.number();
            });
        else if (const auto span = coordinatesOf(terrain, range))
            keep([&, axis = *findAxis(terrain.sweep().axes, range.axis)](const Configuration& one) {
                const std::uint32_t at = terrain.coordinate(one, axis);
                return at >= span->first && at <= span->second;
            });
    }
    return held;
}

std::string describeBrush(const Brush& brush) {
    std::vector<std::string> pieces;
    for (const auto& [axis, from, to] : brush)
        pieces.push_back(axis.empty() ? "loss from " + from.text() + " to " + to.text() + " %"
                         : from == to ? axis + " = " + from.text()
                                      : axis + " from " + from.text() + " to " + to.text());
    return joinAsList(pieces);
}

} // namespace plateau::ui
