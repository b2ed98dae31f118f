#include "ui/compare/comparison_scene.h"

#include <algorithm>

namespace plateau::ui {

ComparisonScene::ComparisonScene(std::shared_ptr<const Comparison> comparison, std::size_t group,
                                 const Arrangement& wanted)
    : comparison_(std::move(comparison)), group_(group) {
    const GroupComparison& own = comparison_->groups[group];
    std::optional<double> fastest;
    double slowest = 0;
    for (const auto side : bothBuilds) {
        const Grid& grid = own.grid(side);
        if (const auto yardstick = own.reading(side).yardstick)
            fastest = std::min(fastest.value_or(grid[*yardstick].cost), grid[*yardstick].cost);
        for (std::size_t place = 0; place < grid.size(); ++place)
            slowest = std::max(slowest, grid[place].cost);
    }
    for (const auto side : bothBuilds) {
        const GroupAnalysis& analysis = own.sides.at(side);
        builds_.at(side) = std::make_shared<const Scene>(analysis, wanted,
                                                         slowdownScale(analysis.grid, fastest.value_or(1),
                                                                       slowest / fastest.value_or(1) - 1,
                                                                       "Time over the fastest of both"),
                                                         MapMarks{.edges = false, .spreads = false});
    }
    for (const Theme* theme : {&Theme::light(), &Theme::dark()})
        changes_.at(theme->isDark ? 1 : 0) = std::make_shared<const Scene>(
            own.sides[0], wanted, changeScale(comparison_, group, builds_, *theme),
            MapMarks{.outlines = false, .edges = false, .picks = false, .spreads = false});
    for (std::size_t place = 0; place < own.grid(0).size(); ++place)
        if (const ComparedCell* cell = own.cellAt(place))
            shownChanges_.insert(cell->change);
}

const std::shared_ptr<const Scene>& ComparisonScene::map(std::size_t which, const Theme& theme) const {
    return which < builds_.size() ? builds_.at(which) : changes_.at(theme.isDark ? 1 : 0);
}

std::size_t ComparisonScene::focus() const {
    return group().pickOf(0).value_or(group().pickOf(1).value_or(group().cells.front().place));
}

Tally ComparisonScene::behind(std::size_t place) const {
    Tally tally;
    for (const ComparedCell& cell : group().cells)
        if (cell.place == place)
            tally.add(cell);
    return tally;
}

} // namespace plateau::ui
