#pragma once

// The sentences about a comparison that the terminal, the window, figures and reports share. All is plain
// text.

#include "core/analysis/explain/cause.h"
#include "core/compare/comparison.h"
#include "core/support/numbers.h"

namespace plateau {

/// The unit and decimals for both builds' medians.
Scale sharedScale(const GroupComparison& group);

/// "2.20 → 0.64 ms at the pick: −71 %, faster"; the tally where a build measured nothing.
std::string comparisonHeadline(const GroupComparison& group);
/// "12 tiles faster, 84 slower and 6 newly working; 1.036× the time overall".
std::string tallyHeadline(const Tally& tally, std::string_view noun);
/// "b against a: 153 the same and 31 unclear." with whatever else the headline leaves out.
std::string tallySentence(const Comparison& comparison, const Tally& tally);
/// How the plateau moved. Empty where a build has no measured cell.
std::string plateauSentence(const GroupComparison& group);
/// What the headline's figures are of, with their spreads. Empty likewise.
std::string picksSentence(const GroupComparison& group);
/// The tally and those two in a row: what goes under a group's headline.
std::string comparisonSubline(const Comparison& comparison, const GroupComparison& group);
/// Device, shape, builds, timing scope, repeats, kind of spread, floor and pins, joined by " · ".
std::string comparisonCaption(const Comparison& comparison, const GroupComparison& group);
/// "Gate failed: 3 slower on the first build's plateau."
std::string gateSentence(const Gate& gate);
/// What the control showed; empty without one.
std::string controlSentence(const Comparison& comparison);
/// That nothing is known to differ, or what is not recorded; empty if neither holds.
std::string unrecordedSentence(const Comparison& comparison);

/// "64×128×32", with the axes that vary but are not shown.
std::string comparedName(const GroupComparison& group, const ComparedCell& cell);
/// "+3.2 % ± 0.4 %".
std::string changeInTime(const Judgement& judgement);
/// Why the cell has its verdict, in a few words; may be empty.
std::string verdictReason(const GroupComparison& group, const ComparedCell& cell);
/// Why the slower build is slower there. Empty unless the cell is faster or slower, and was profiled in both.
std::optional<std::vector<MeasuredCause>> causesOfChange(const GroupComparison& group,
                                                         const ComparedCell& cell);
/// "The second build is slower, as …"; empty likewise.
std::string whySentence(const GroupComparison& group, const ComparedCell& cell);
/// The same for what one would ship and for the greatest changes, with their names.
std::vector<std::string> whySentences(const GroupComparison& group);
/// Medians, spreads, registers, shared memory, spills and so on, as far as either build's row knows them.
std::vector<Difference> sideBySide(const GroupComparison& group, const ComparedCell& cell);

} // namespace plateau
