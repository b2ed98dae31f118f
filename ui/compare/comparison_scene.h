#pragma once

// One group of a comparison prepared for drawing. Making one touches no widget.

#include "ui/compare/change_scale.h"

namespace plateau::ui {

/// The first build's, the second's, and that of the change.
inline constexpr std::size_t comparisonMaps = 3;

class ComparisonScene {
public:
    /// It passes through a point, by default the group's focus.
    ComparisonScene(std::shared_ptr<const Comparison> comparison, std::size_t group,
                    const Arrangement& wanted, const std::optional<Point>& through = std::nullopt);

    const Comparison& comparison() const { return *comparison_; }
    const std::shared_ptr<const Comparison>& sharedComparison() const { return comparison_; }
    std::size_t groupIndex() const { return group_; }
    const GroupComparison& group() const { return comparison_->groups[group_]; }

    /// All the maps show the same configuration in the same place.
    const std::shared_ptr<const Scene>& map(std::size_t which, const Theme& theme) const;
    const Scene& geometry() const { return *builds_[0]; }
    const Grid& grid(std::size_t side) const { return builds_.at(side)->grid(); }
    /// Null where neither build has a row.
    const ComparedCell* cellAt(std::size_t place) const { return cells_[place]; }
    Point pointAt(std::size_t place) const {
        return cells_[place] != nullptr ? cells_[place]->point : grid(0).pointAt(place);
    }
    /// How many configurations with a cell's values, but for the one shown, are slower or newly fail.
    std::size_t hiddenRegressions(std::size_t place) const { return hiddenRegressions_[place]; }
    bool hasHiddenRegressions() const;
    /// The verdicts that the map of the change shows.
    const std::set<Change>& shownChanges() const { return shownChanges_; }
    /// The verdicts of all the configurations behind a cell.
    Tally behind(std::size_t place) const;

private:
    std::shared_ptr<const Comparison> comparison_;
    std::size_t group_;
    Both<std::shared_ptr<const Scene>> builds_;
    /// In the light theme and the dark: a muted cell fades into the paper.
    std::array<std::shared_ptr<const Scene>, 2> changes_;
    std::vector<const ComparedCell*> cells_;
    std::vector<std::uint32_t> hiddenRegressions_;
    std::set<Change> shownChanges_;
};

} // namespace plateau::ui
