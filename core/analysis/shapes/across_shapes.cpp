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
    view.axes = shownAxisNames(Grid(std::make_shared<const Terrain>(table, fullest, view), view, {}));
    view.collapse = Collapse::best;
    std::vector<GroupAnalysis> shapes;
    for (const auto group : family) {
        GroupAnalysis shape = analyse(std::make_shared<const Terrain>(table, group, view), view);
        if (shownAxisNames(*shape.grid) == view.axes && !shape.grid->terrain().all().empty())
            shapes.push_back(std::move(shape));
    }
    return shapes;
}

/// One for each configuration of any shape, in the order of their values.
std::vector<ShapeRecord> matchAcross(const std::vector<GroupAnalysis>& shapes) {
    // An axis that is constant within each shape, or follows from others, is part of the shape.
    std::set<std::size_t> axes;
    std::vector<std::uint32_t> rows;
    for (const auto& [grid, reading, warnings] : shapes) {
        axes.insert(grid->terrain().freeAxes().begin(), grid->terrain().freeAxes().end());
        for (const GridAxis& shown : grid->axes())
            axes.insert(shown.source);
        for (const Configuration* one : grid->terrain().all())
            rows.push_back(one->row);
    }
    const auto keys = shapes.front().grid->table().keys(rows, std::vector(axes.begin(), axes.end()));
    auto distinct = keys;
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    std::vector records(distinct.size(), ShapeRecord{Configurations(shapes.size())});
    auto key = keys.begin();
    for (std::size_t shape = 0; shape < shapes.size(); ++shape)
        for (const Configuration* one : shapes[shape].grid->terrain().all())
            records[std::ranges::lower_bound(distinct, *key++) - distinct.begin()].configurations[shape] =
                one;
    return records;
}

std::vector<ShapeRecord> recordAcross(const std::vector<GroupAnalysis>& shapes) {
    std::vector<ShapeRecord> records;
    for (ShapeRecord& record : matchAcross(shapes)) {
        bool isRead = false;
        record.losses.resize(shapes.size());
        for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
            const Reading& reading = shapes[shape].reading;
            const Configuration* own = record.configurations[shape];
            if (stateOf(own) != CellState::measured || reading.yardstick == nullptr)
                continue;
            const double loss = record.losses[shape].emplace(reading.loss(*own));
            isRead = isRead || reading.role(*own) != Role::unread;
            record.plateaus += reading.onPlateau(*own) ? 1 : 0;
            record.failedOnce = record.failedOnce || own->failedOnce();
            if (record.measured++ == 0 || loss > record.worstLoss) {
                record.worstLoss = loss;
                record.worstShape = shape;
            }
        }
        if (isRead)
            records.push_back(std::move(record));
    }
    std::ranges::stable_sort(records, [](const ShapeRecord& a, const ShapeRecord& b) {
        return std::tie(b.measured, a.failedOnce, a.worstLoss) <
               std::tie(a.measured, b.failedOnce, b.worstLoss);
    });
    return records;
}

} // namespace

std::vector<const ShapeRecord*> AcrossShapes::leadersOfCells() const {
    std::vector<const ShapeRecord*> leaders;
    std::set<std::vector<Value>> seen;
    for (const ShapeRecord& record : records)
        if (const Grid& grid = *shapes[record.worstShape].grid;
            seen.insert(grid.at(grid.cellOf(record.worst()))).second)
            leaders.push_back(&record);
    return leaders;
}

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
        if (across.shapes.size() < 2)
            continue;
        across.records = recordAcross(across.shapes);
        if (families.size() > 1)
            across.title =
                titleAmong(table->sweep(), withoutShape(table->groups()[family.front()].group), shared);
        if (across.records.size() > 1)
            all.push_back(std::move(across));
    }
    return all;
}

} // namespace plateau
