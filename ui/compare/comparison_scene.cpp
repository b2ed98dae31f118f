#include "ui/compare/comparison_scene.h"

#include "ui/plots/canvas/ruler.h"

#include <algorithm>
#include <cmath>

namespace plateau::ui {

namespace {

/// Past this ratio between the builds' fastest, one scale would leave the slower map all dark.
constexpr double widestSharedScale = 1.3;

ColourScale scaleOfBuild(const GroupComparison& group, std::size_t side, std::shared_ptr<const Grid> grid) {
    Span fastest{HUGE_VAL, 0};
    double slowest = 0;
    for (const auto either : bothBuilds) {
        const Reading& reading = group.reading(either);
        if (reading.yardstick == nullptr)
            continue;
        widen(fastest, reading.terrain->cost(*reading.yardstick));
        slowest = std::max(slowest, reading.terrain->cost(*reading.terrain->ranking().back()));
    }
    const bool shared = fastest.high <= widestSharedScale * fastest.low;
    const double least = fastest.high == 0 ? 1 : fastest.low;
    const double own = shared ? least : grid->terrain().cost(*group.reading(side).yardstick);
    return slowdownScale(std::move(grid), own, slowest / least - 1,
                         shared ? "Time over the fastest of both" : "Time over each build's own fastest");
}

} // namespace

ComparisonScene::ComparisonScene(std::shared_ptr<const Comparison> comparison, std::size_t group,
                                 const Arrangement& wanted, const std::optional<Point>& through)
    : comparison_(std::move(comparison)), group_(group) {
    const GroupComparison& own = comparison_->groups[group];
    const auto grids = !through || own.grid(0).passesThrough(*through)
                           ? Both<std::shared_ptr<const Grid>>{own.sides[0].grid, own.sides[1].grid}
                           : own.gridsThrough(*through);
    for (const auto side : bothBuilds)
        builds_.at(side) = std::make_shared<const Scene>(GroupAnalysis{grids.at(side), own.reading(side)},
                                                         wanted, scaleOfBuild(own, side, grids.at(side)),
                                                         MapMarks{.edges = false, .spreads = false});
    cells_.resize(grid(0).size());
    for (std::size_t place = 0; place < cells_.size(); ++place) {
        for (const auto side : bothBuilds)
            if (const Configuration* configuration = grid(side)[place].configuration)
                cells_[place] = &own.cellOf(*configuration, side);
        if (cells_[place] != nullptr)
            shownChanges_.insert(cells_[place]->change);
    }
    hiddenRegressions_.resize(cells_.size());
    for (const ComparedCell& cell : own.cells)
        if (cell.change == Change::slower || cell.change == Change::newlyFails)
            if (const std::size_t place = grid(0).cellOf(*cell.configurations[0]); cells_[place] != &cell)
                ++hiddenRegressions_[place];
    for (const Theme* theme : {&Theme::light(), &Theme::dark()})
        changes_.at(theme->isDark ? 1 : 0) = std::make_shared<const Scene>(
            builds_[0]->analysis(), wanted,
            changeScale(cells_, builds_, comparison_->options.rule.floor, *theme),
            MapMarks{.outlines = false, .edges = false, .picks = false, .spreads = false});
}

const std::shared_ptr<const Scene>& ComparisonScene::map(std::size_t which, const Theme& theme) const {
    return which < builds_.size() ? builds_.at(which) : changes_.at(theme.isDark ? 1 : 0);
}

bool ComparisonScene::hasHiddenRegressions() const {
    return std::ranges::any_of(hiddenRegressions_, [](auto count) { return count > 0; });
}

Tally ComparisonScene::behind(std::size_t place) const {
    Tally tally;
    for (const ComparedCell& cell : group().cells)
        if (grid(0).cellOf(cell.point) == place)
            tally.add(cell);
    return tally;
}

} // namespace plateau::ui
