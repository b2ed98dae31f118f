#include "tests/support/made_up.h"

#include <algorithm>
#include <fmt/core.h>

namespace plateau::test {

Sweep madeUpSweep(const std::vector<Axis>& axes,
                  const std::function<double(const std::vector<double>&)>& time,
                  std::optional<double> spread) {
    Sweep sweep{.name = "made up", .axes = axes, .groups = {Group{}}};
    std::size_t total = 1;
    for (const auto& axis : axes)
        total *= axis.values.size();
    for (std::size_t index = 0; index < total; ++index) {
        Row row;
        std::vector<double> values;
        std::size_t rest = index;
        for (const auto& axis : axes) {
            row.at.push_back(static_cast<std::uint32_t>(rest % axis.values.size()));
            const Value& value = axis.values[row.at.back()];
            values.push_back(value.isNumber() ? value.number() : row.at.back());
            rest /= axis.values.size();
        }
        const double ms = time(values);
        if (ms > 0)
            row.given = Summary{.median = ms, .spread = spread ? std::optional(*spread * ms) : std::nullopt};
        else
            row.status = ms == prunedCell ? Status::pruned : Status::crashed;
        if (ms != missingCell)
            sweep.rows.push_back(std::move(row));
    }
    return sweep;
}

Sweep madeUpLine(const std::vector<double>& times, std::optional<double> spread) {
    return madeUpSweep(
        {countingAxis("x", 1, static_cast<int>(times.size()))},
        [&](const auto& at) { return times.at(static_cast<std::size_t>(at[0]) - 1); }, spread);
}

Axis countingAxis(const std::string& name, int from, int to) {
    Axis axis{name, {}};
    for (int value = from; value <= to; ++value)
        axis.values.emplace_back(value);
    return axis;
}

std::string placeOf(const Grid& grid, const Configuration* configuration) {
    return configuration == nullptr ? "none" : joinValues(grid.at(grid.cellOf(*configuration)), ",");
}

std::vector<std::string> placesOf(const Grid& grid, const Configurations& configurations) {
    auto ordered = configurations;
    std::ranges::stable_sort(ordered, {}, [&](const Configuration* one) { return grid.cellOf(*one); });
    std::vector<std::string> places;
    for (const Configuration* one : ordered)
        places.push_back(placeOf(grid, one));
    return places;
}

std::vector<std::string> edgesOf(const GroupAnalysis& group) {
    std::vector<std::string> edges;
    for (const auto& edge : group.reading.edges)
        edges.push_back(fmt::format("{} {} {}", group.grid->terrain().axis(edge.axis).name,
                                    sideName(edge.side), edgeKindName(edge.kind)));
    return edges;
}

Facts factsOf(const std::vector<std::pair<std::string_view, double>>& measurements) {
    Facts facts;
    for (const auto& [name, value] : measurements)
        facts.measure(name, value);
    return facts;
}

} // namespace plateau::test
