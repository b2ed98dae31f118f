#pragma once

// What is worth measuring next. core/run/follow_up.h carries a step out.

#include "core/analysis/analysis.h"

namespace plateau {

enum class StepKind : std::uint8_t {
    spikes,
    borderline,
    extend,
    refine,
    rules,
    search,
    plane,
    pick,
    profile,
    energy
};
inline constexpr EnumNames<StepKind, 10> stepKindName{
    {"spikes", "borderline", "extend", "refine", "rules", "search", "plane", "pick", "profile", "energy"}};

struct Step {
    StepKind kind = StepKind::spikes;
    /// For a button: "Measure the spike again".
    std::string label;
    /// What it does and why, with its numbers.
    std::string sentence;
    /// That of the group which was read.
    std::string shape;
    /// Whole configurations: a value for every axis of the sweep that the group has. Of a step that adds
    /// values, only the new cells beside the fast ones. None for searching on.
    std::vector<std::vector<Pin>> cells;
    /// The values that it adds to the grid. Without any, the cells are measured again.
    std::vector<Axis> added;
};

/// The most pressing first, and at most one of each kind. None is for the pick, which spans groups.
std::vector<Step> nextSteps(const GroupAnalysis& analysis);

/// As `Step::shape` has it: the group's shape, or in a Triton program its kernel and tuning key.
std::string placeOf(const Grid& grid);

} // namespace plateau
