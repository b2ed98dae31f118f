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

std::string pickWithFigures(const GroupComparison& group, std::size_t side) {
    const std::size_t place = *group.pickOf(side);
    return fmt::format("{} ({})", comparedName(group, *group.cellAt(place, side)),
                       medianWithSpread(group.grid(side).summary(place), sharedScale(group)));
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

std::string_view comparedNoun(const GroupComparison& group) {
    return group.collapsed.empty() ? cellNoun(group.grid(0)) : "configuration";
}

Scale sharedScale(const GroupComparison& group) {
    return scaleOf(group.grid(group.reading(0).best ? 0 : 1));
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
    if (!group.pickOf(0) || !group.pickOf(1) || group.grid(0).size() < 3)
        return "";
    const Grid& grid = group.grid(0);
    const std::string_view noun = cellNoun(grid);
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
            pieces.push_back(verb +
                             (cells->size() > 1 ? formatCount(cells->size()) : cellNames(grid, *cells)));
    return fmt::format("The plateau {}, from {} to {}: it {}.",
                       move.lost.empty()     ? "grew"
                       : move.gained.empty() ? "shrank"
                                             : "moved",
                       formatCount(before), formatCount(after, noun), joinAsList(pieces));
}

std::string picksSentence(const GroupComparison& group) {
    if (!group.picks || group.cells.size() < 2)
        return "";
    const std::string verdict =
        fmt::format("{}, {}", formatLoss(group.picks->ratio - 1),
                    group.picks->change == Change::same ? "the same" : changeName(group.picks->change));
    const auto title = [&](std::size_t side) {
        return group.reading(side).pick ? "steadiest pick" : "fastest, on no plateau,";
    };
    const bool steady = group.reading(0).pick && group.reading(1).pick;
    if (group.cellAt(*group.pickOf(0), 0) == group.cellAt(*group.pickOf(1), 1) &&
        (steady || (!group.reading(0).pick && !group.reading(1).pick)))
        return fmt::format("The {} is still {}: {}.", steady ? "steadiest pick" : "fastest",
                           pickWithFigures(group, 1), verdict);
    if (steady)
        return fmt::format("The steadiest pick was {} and is {}: {}.", pickWithFigures(group, 0),
                           pickWithFigures(group, 1), verdict);
    return fmt::format("The first's {} is {} and the second's {} {}: {}.", title(0),
                       pickWithFigures(group, 0), title(1), pickWithFigures(group, 1), verdict);
}

std::string comparisonSubline(const Comparison& comparison, const GroupComparison& group) {
    std::vector<std::string> sentences{tallySentence(comparison, group.tally), plateauSentence(group),
                                       picksSentence(group)};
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
    if (!group.collapsed.empty())
        pieces.push_back(fmt::format("each build's {} row over {}, and the change at the first's",
                                     collapseName(options.view.collapse), joinAsList(group.collapsed)));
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
