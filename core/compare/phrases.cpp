#include "core/compare/phrases.h"

#include "core/analysis/data/cell_names.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <algorithm>

namespace plateau {
namespace {

using CountWords = std::initializer_list<std::pair<Change, std::string_view>>;

/// "12 tiles faster", "84 slower": only the first piece names the noun.
std::vector<std::string> countPieces(const Tally& tally, CountWords words, std::string_view noun = {}) {
    std::vector<std::string> pieces;
    for (const auto& [change, word] : words)
        if (const std::size_t count = tally[change]; count > 0)
            pieces.push_back(fmt::format(
                "{} {}", pieces.empty() && !noun.empty() ? formatCount(count, noun) : formatCount(count),
                word));
    return pieces;
}

Summary shippedSummary(const GroupComparison& group, std::size_t side) {
    return group.grid(side).terrain().summary(*group.cells[group.shipped.at(side)].configurations.at(side));
}

std::string shippedFigures(const GroupComparison& group, std::size_t side) {
    return medianWithSpread(shippedSummary(group, side), sharedScale(group));
}

/// "median and IQR of 7 samples", or "no spread in the data".
std::string samplingText(const Grid& grid) {
    const std::string whole = caption(grid);
    for (const std::string_view start : {"median and ", "median, ", "no spread"})
        if (const auto at = whole.rfind(start); at != std::string::npos)
            return whole.substr(at, whole.find(" · ", at) - at);
    return "";
}

} // namespace

Scale sharedScale(const GroupComparison& group) {
    return scaleOf(group.grid(group.reading(0).best != nullptr ? 0 : 1));
}

std::string comparisonHeadline(const GroupComparison& group) {
    const auto& change = group.shippedChange;
    if (!change)
        return tallyHeadline(group.tally, wholeNoun(group.grid(0)));
    const Scale scale = sharedScale(group);
    return fmt::format("{} → {}{}: {}, {}", scale.bare(shippedSummary(group, 0).median),
                       scale.withUnit(shippedSummary(group, 1).median),
                       group.cells.size() < 2                 ? ""
                       : group.shipped[0] == group.shipped[1] ? " at the pick"
                                                              : " from pick to pick",
                       formatLoss(change->ratio - 1),
                       change->change == Change::same ? "the same" : changeName(change->change));
}

std::string tallyHeadline(const Tally& tally, std::string_view noun) {
    std::string text = joinAsList(countPieces(
        tally,
        {{Change::faster, "faster"}, {Change::slower, "slower"}, {Change::newlyFails, "newly failing"}},
        noun));
    if (text.empty() && tally.paired == 0)
        return fmt::format("No {} was measured by both builds", noun);
    if (text.empty() && tally[Change::same] == 0)
        text = tally.paired == 1 ? fmt::format("The {} cannot be judged", noun)
                                 : fmt::format("No {} can be judged", noun);
    else if (text.empty() && tally[Change::unclear] > tally[Change::same])
        text = fmt::format("No {} is clearly faster or slower", noun);
    else if (text.empty())
        text = fmt::format("No {} is faster or slower", noun);
    if (const auto ratio = tally.ratio())
        text +=
            fmt::format("; {}× the time overall", formatFixed(*ratio, *ratio < 0.1  ? decimalsFor(*ratio, 3)
                                                                      : *ratio < 10 ? 3
                                                                                    : 1));
    return text;
}

std::string tallySentence(const Comparison& comparison, const Tally& tally) {
    auto pieces = countPieces(tally, {{Change::same, "the same"},
                                      {Change::unclear, "unclear"},
                                      {Change::newlyWorks, "newly working"},
                                      {Change::onlyFirst, "only in the first"},
                                      {Change::onlySecond, "only in the second"}});
    if (tally.sameCode > 0)
        pieces.front() += tally.sameCode == tally[Change::same]
                              ? " (identical machine code)"
                              : fmt::format(" ({} with identical machine code)", formatCount(tally.sameCode));
    return fmt::format("{} against {}{}{}.", comparison.names[1], comparison.names[0],
                       pieces.empty() ? "" : ": ", joinAsList(pieces));
}

std::string plateauSentence(const GroupComparison& group) {
    if (!group.picks || group.cells.size() < leastPlateau)
        return "";
    const Grid& grid = group.grid(0);
    const std::string_view noun = wholeNoun(grid);
    const PlateauMove move = plateauMove(group);
    const std::size_t before = move.kept.size() + move.lost.size();
    const std::size_t after = move.kept.size() + move.gained.size();
    if (before == 0 && after == 0)
        return "Neither build has a plateau.";
    if (before == 0 || after == 0)
        return fmt::format("Only the {} build has a plateau, of {}.", ordinalOf.at(before == 0 ? 1 : 0),
                           formatCount(before + after, noun));
    if (move.gained.empty() && move.lost.empty())
        return fmt::format("The plateau stays on the same {}.", formatCount(before, noun));
    if (!move.firm)
        return fmt::format(
            "The plateau stays where it was, give or take {}.",
            formatCount(move.gained.size() + move.lost.size(), fmt::format("borderline {}", noun)));
    std::vector<std::string> pieces{"keeps " + (move.kept.empty() ? "none" : formatCount(move.kept.size()))};
    for (const auto& [verb, cells] : {std::pair{"gains ", &move.gained}, {"loses ", &move.lost}})
        if (!cells->empty())
            pieces.push_back(verb + (cells->size() > 1 || !grid.hiddenAxes().empty()
                                         ? formatCount(cells->size())
                                         : comparedName(group, *cells->front())));
    return fmt::format("The plateau {}, from {} to {}: it {}.",
                       move.lost.empty()     ? "grew"
                       : move.gained.empty() ? "shrank"
                                             : "moved",
                       formatCount(before), formatCount(after, noun), joinAsList(pieces));
}

std::string picksSentence(const GroupComparison& group) {
    if (!group.shippedChange || group.cells.size() < 2)
        return "";
    const ComparedCell& first = group.cells[group.shipped[0]];
    const ComparedCell& second = group.cells[group.shipped[1]];
    if (&first == &second)
        return fmt::format("The pick, {}, is among the fastest in both builds: {}, then {}.",
                           comparedName(group, first), shippedFigures(group, 0), shippedFigures(group, 1));
    // Among many axes, the few that moved say more than two long names.
    std::vector<Pin> moved;
    for (const auto axis : group.grid(0).terrain().freeAxes())
        if (first.at[axis] != second.at[axis])
            moved.push_back({group.axes[axis], second.at[axis]});
    return fmt::format("The pick was {} ({}) and {} ({}); the old one {}.", comparedName(group, first),
                       shippedFigures(group, 0),
                       group.grid(0).terrain().fitsOneMap() ? "is " + comparedName(group, second)
                                                            : "moves to " + formatPins(moved),
                       shippedFigures(group, 1),
                       first.judgement ? "changes by " + formatLoss(first.judgement->ratio - 1)
                       : first.change == Change::newlyFails ? "now fails"
                                                            : "was not measured again");
}

std::string comparisonSubline(const Comparison& comparison, const GroupComparison& group) {
    std::vector<std::string> sentences{
        group.shippedChange ? tallyHeadline(group.tally, wholeNoun(group.grid(0))) + "." : "",
        picksSentence(group), tallySentence(comparison, group.tally), plateauSentence(group)};
    std::erase(sentences, "");
    return join(sentences, " ");
}

std::string comparisonCaption(const Comparison& comparison, const GroupComparison& group) {
    std::vector<std::string> pieces;
    const auto add = [&](const auto& describe) {
        const std::string first = describe(group.grid(0));
        const std::string second = describe(group.grid(1));
        pieces.push_back(first == second  ? first
                         : first.empty()  ? "second: " + second
                         : second.empty() ? "first: " + first
                                          : fmt::format("{} (first), {} (second)", first, second));
    };
    add([](const Grid& grid) { return grid.group().kernel; });
    add([](const Grid& grid) { return grid.group().device; });
    add([](const Grid& grid) { return shapeText(grid.group()); });
    for (const auto& entry : group.key)
        if (group.grid(0).group().other.contains(entry.first))
            pieces.push_back(entry.first + " = " + entry.second);
    add([](const Grid& grid) {
        return grid.group().build.empty() ? "" : "build " + grid.group().build.substr(0, 8);
    });
    add([](const Grid& grid) { return grid.group().scope.empty() ? "" : grid.group().scope + " time"; });
    add([](const Grid& grid) { return grid.group().cache.empty() ? "" : grid.group().cache + " cache"; });
    add(samplingText);
    const CompareOptions& options = comparison.options;
    if (options.rule.statedSpread)
        pieces.push_back("stated spread " + formatPercent(*options.rule.statedSpread));
    pieces.emplace_back(comparison.together ? "samples interleaved" : "measured apart");
    pieces.push_back("floor " + formatPercent(options.rule.floor));
    pieces.push_back(formatPins(options.view.pins));
    if (!options.ignored.empty())
        pieces.push_back(joinAsList(options.ignored) + " ignored");
    std::erase(pieces, "");
    return oneLine(join(pieces, " · "), 2000);
}

std::string gateSentence(const Gate& gate) {
    const bool undecided = gate.outcome == GateOutcome::undecided && !gate.incomplete;
    if (const auto gone = gate.tally[Change::onlyFirst]; undecided && gone > 0)
        return fmt::format("The gate cannot pass: the second build did not measure {} of the first's. If "
                           "that is meant, keep the others with --where.",
                           formatCount(gone, "cell"));
    if (undecided && gate.suspect > 0)
        return fmt::format("The gate cannot pass: it could not judge {} whose time changed greatly.",
                           formatCount(gate.suspect, "cell"));
    const std::string counts = joinAsList(
        gate.outcome == GateOutcome::failed
            ? countPieces(gate.tally, {{Change::slower, "slower"}, {Change::newlyFails, "newly failing"}},
                          "cell")
            : countPieces(gate.tally,
                          {{Change::faster, "faster"},
                           {Change::same, "the same"},
                           {Change::unclear, "unclear"},
                           {Change::onlyFirst, "only in the first"}},
                          "cell"));
    return fmt::format(
        "{}: {}{}.",
        gate.outcome == GateOutcome::undecided
            ? (gate.incomplete ? "The gate cannot pass an unfinished sweep" : "The gate could decide nothing")
            : fmt::format("The gate {}", gateOutcomeName(gate.outcome)),
        counts.empty() ? "no cell was measured by both builds" : counts,
        gate.plateauOnly ? " on the first build's plateau" : "");
}

std::string controlSentence(const Comparison& comparison) {
    if (!comparison.control)
        return "";
    const Tally& control = *comparison.control;
    const std::size_t wrong = control[Change::faster] + control[Change::slower];
    return fmt::format(
        "The control, one build against itself, is faster or slower in {} of {}, at {}× the time overall.",
        wrong == 0 ? "none" : formatCount(wrong), formatCount(control.paired, "cell"),
        formatFixed(control.ratio().value_or(1), 3));
}

std::string unrecordedSentence(const Comparison& comparison) {
    std::string text = comparison.differences.empty() ? "Nothing that both sweeps record differs." : "";
    if (!comparison.unrecorded.empty())
        text += fmt::format("{}Not recorded by both: {}.", text.empty() ? "" : " ",
                            joinAsList(comparison.unrecorded));
    return text;
}

} // namespace plateau
