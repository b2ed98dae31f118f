#pragma once

// One group of a comparison prepared for drawing. Making one touches no widget.

#include "ui/compare/change_scale.h"

namespace plateau::ui {

/// The first build's, the second's, and that of the change.
inline constexpr std::size_t comparisonMaps = 3;

class ComparisonScene {
public:
    ComparisonScene(std::shared_ptr<const Comparison> comparison, std::size_t group,
                    const Arrangement& wanted);

    const Comparison& comparison() const { return *comparison_; }
    const std::shared_ptr<const Comparison>& sharedComparison() const { return comparison_; }
    std::size_t groupIndex() const { return group_; }
    const GroupComparison& group() const { return comparison_->groups[group_]; }

    /// All the maps have the same cells in the same places. The two builds' share one colour scale.
    const std::shared_ptr<const Scene>& map(std::size_t which, const Theme& theme) const;
    const Scene& geometry() const { return *builds_[0]; }
    /// The first build's steadiest pick, else the second's, else any cell that was tried.
    std::size_t focus() const;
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
    std::set<Change> shownChanges_;
};

} // namespace plateau::ui
