#include "core/analysis/shapes/across_shapes.h"

#include "core/analysis/data/group_names.h"
#include "core/analysis/data/shape_check.h"
#include "core/model/shape.h"

#include <algorithm>
#include <deque>

namespace plateau {
namespace {

std::vector<std::string> shownAxisNames(const Grid& grid) {
    std::vector<std::string> names;
    for (const GridAxis& axis : grid.axes())
        names.push_back(axis.name);
    return names;
}

std::vector<GroupAnalysis> readOnSameAxes(const std::shared_ptr<const ConfigurationTable>& table,
                                          const std::vector<std::size_t>& family, View view) {
    const auto fullest = std::ranges::max(
        family, {}, [&](auto group) { return table->groups()[group].configurations.size(); });
    view.axes = shownAxisNames(Grid(table, fullest, view));
    std::vector<GroupAnalysis> shapes;
    for (const auto group : family) {
        auto grid = std::make_shared<const Grid>(table, group, view);
        if (shownAxisNames(*grid) == view.axes && grid->count(CellState::untried) < grid->size())
            shapes.push_back(analyse(std::move(grid), view.tolerance));
    }
    return shapes;
}

std::vector<TileRecord> recordTiles(const std::vector<GroupAnalysis>& shapes) {
    std::map<std::vector<Value>, TileRecord> records;
    for (const auto& [grid, reading, warnings] : shapes)
        for (std::size_t cell = 0; cell < grid->size(); ++cell)
            if ((*grid)[cell].state == CellState::measured && reading.roles[cell] != Role::unread)
                records.try_emplace(grid->at(cell));

    std::vector<TileRecord> tiles;
    for (auto& [at, tile] : records) {
        tile.at = at;
        for (const auto& [grid, reading, warnings] : shapes) {
            const auto cell = tile.cells.emplace_back(grid->find(at));
            auto& loss = tile.losses.emplace_back();
            if (!cell || (*grid)[*cell].state != CellState::measured || !reading.yardstick)
                continue;
            loss = reading.loss(*grid, *cell);
            tile.plateaus += reading.onPlateau(*cell) ? 1 : 0;
            tile.failedOnce = tile.failedOnce || (*grid)[*cell].configuration->failedOnce();
            if (tile.measured++ == 0 || *loss > tile.worstLoss) {
                tile.worstLoss = *loss;
                tile.worstShape = tile.losses.size() - 1;
            }
        }
        tiles.push_back(std::move(tile));
    }
    std::ranges::stable_sort(tiles, [](const TileRecord& a, const TileRecord& b) {
        return std::tie(b.measured, a.failedOnce, a.worstLoss) <
               std::tie(a.measured, b.failedOnce, b.worstLoss);
    });
    return tiles;
}

} // namespace

std::optional<double> shapeVolume(const Group& group) {
    std::optional<double> volume;
    for (const Dimension& dimension : parseShape(group.shape))
        volume = volume.value_or(1) * dimension.size;
    return volume;
}

std::vector<std::vector<std::size_t>> shapeFamilies(const ConfigurationTable& table, const View& view) {
    std::vector<std::vector<std::size_t>> families;
    std::vector<Group> kinds;
    GroupFinder finder;
    for (const auto group : viewedGroups(table, view)) {
        const std::size_t family = finder.place(withoutShape(table.groups()[group].group), kinds);
        families.resize(kinds.size());
        families[family].push_back(group);
    }
    for (auto& family : families)
        std::ranges::stable_sort(family, {}, [&](auto group) {
            const Group& own = table.groups()[group].group;
            return std::pair(shapeVolume(own).value_or(0), own.shape);
        });
    return families;
}

std::vector<std::size_t> shapeFamily(const ConfigurationTable& table, const View& view, std::size_t group) {
    for (auto& family : shapeFamilies(table, view))
        if (std::ranges::count(family, group) > 0)
            return family;
    return {group};
}

std::vector<AcrossShapes> acrossShapes(const std::shared_ptr<const ConfigurationTable>& table,
                                       const View& view) {
    std::vector<AcrossShapes> all;
    auto families = shapeFamilies(*table, view);
    std::deque<Group> kinds;
    std::vector<const Group*> others;
    others.reserve(families.size());
    for (const auto& family : families)
        others.push_back(&kinds.emplace_back(withoutShape(table->groups()[family.front()].group)));
    const KeyEntries shared = sharedKey(others);
    for (auto& family : families) {
        std::erase_if(family, [&](auto group) { return table->groups()[group].group.shape.empty(); });
        if (family.size() < 2)
            continue;
        AcrossShapes across{.shapes = readOnSameAxes(table, family, view)};
        across.tiles = recordTiles(across.shapes);
        if (families.size() > 1)
            across.title =
                titleAmong(table->sweep(), withoutShape(table->groups()[family.front()].group), shared);
        if (across.shapes.size() > 1 && across.tiles.size() > 1)
            all.push_back(std::move(across));
    }
    return all;
}

} // namespace plateau
