#include "core/report/findings.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/plateau/edges.h"
#include "core/report/counter_wording.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

Sentences bandSentences(const BlockCurve& curve) {
    if (!curve.narrowest)
        return {"Too few numbers of blocks were measured to give a band."};
    if (curve.closes)
        return {fmt::format("The band from the best to the worst block count closes at {} threads.",
                            formatExact(curve.points[*curve.closes].threads)),
                fmt::format("From there on, the number of blocks changes the cost by at most {}.",
                            formatPercent(curve.closedWidth))};
    const BandPoint& narrowest = curve.points[*curve.narrowest];
    return {"The band from the best to the worst block count does not close.",
            fmt::format("At its narrowest, at {} threads, it is {} wide{}.", formatExact(narrowest.threads),
                        formatPercent(narrowest.width),
                        narrowest.width <= curve.closedWidth ? ", but it opens again" : "")};
}

std::string sawtoothSentence(const BlockCurve& curve) {
    const auto& sawtooth = curve.reading.sawtooth;
    if (!sawtooth || sawtooth->axis != curve.grid->axes()[0].source) {
        const auto isNext = [](const BandPoint& a, const BandPoint& b) { return b.threads == a.threads + 1; };
        return std::ranges::adjacent_find(curve.points, isNext) == curve.points.end()
                   ? "The threads are stepped too coarsely to show a sawtooth."
                   : "The best curve has no sawtooth.";
    }
    return fmt::format(
        "The best curve is a sawtooth of period {0}: it jumps by {1} to {2} just past {3} of {0} threads.",
        sawtooth->period, formatPercent(sawtooth->leastJump), formatPercent(sawtooth->greatestJump),
        formatCount(sawtooth->jumps, "multiple"));
}

/// Completes a sentence that has named the point.
std::string landingSentence(const Grid& grid, const RuleCheck& check, const std::string& gives) {
    if (check.landing == Landing::unmeasured)
        return gives + ", which was not measured.";
    if (check.landing == Landing::failed) {
        const std::string reason = oneLine(grid.table().reason(*check.configuration));
        return fmt::format("{}, which did not run: {}{}.", gives, ruleOutcome(check),
                           reason.empty() ? "" : " (" + reason + ")");
    }
    constexpr EnumNames<Landing, 4> lands{{"lands on the plateau", "lands on the plateau's border",
                                           "lands on no plateau", "misses the plateau"}};
    auto free = settingsOf(grid.terrain(), *check.configuration);
    std::erase_if(free,
                  [&](const Pin& pin) { return std::ranges::count(check.point, pin.name, &Pin::name) > 0; });
    return fmt::format(
        "{}{} {} and {} {} ({}).{}", gives,
        check.measured > 1 ? ". At best, with " + formatPins(free) + ", it" : ", which", lands(check.landing),
        *check.loss < 0 ? "gains" : "loses", formatPercent(std::abs(*check.loss)),
        medianWithSpread(grid.terrain().summary(*check.configuration), scaleOf(grid)),
        check.measured > 1 ? " At worst it loses " + formatPercent(*check.worstLoss) + "." : "");
}

/// Rules that give the same point share a sentence.
Sentences ruleSentences(const Grid& grid, const std::vector<RuleCheck>& checks) {
    Sentences sentences;
    for (const RuleCheck& check : checks) {
        std::vector<const RuleCheck*> same;
        for (const RuleCheck& other : checks)
            if (&other == &check ||
                (!check.point.empty() && std::ranges::is_permutation(other.point, check.point)))
                same.push_back(&other);
        if (same.front() != &check)
            continue;
        std::vector<std::string> names;
        names.reserve(same.size());
        for (const RuleCheck* one : same)
            names.push_back("'" + oneLine(one->rule.name) + "'");
        sentences.push_back(same.size() == 1
                                ? ruleSentence(grid, check)
                                : landingSentence(grid, check,
                                                  fmt::format("The rules {} give the same point, {}",
                                                              joinAsList(names), formatPins(check.point))));
    }
    return sentences;
}

std::string phaseList(const std::vector<PhaseTime>& times) {
    constexpr EnumNames<Phase, 4> doing{{"compiling", "allocating", "copying", "in the kernel"}};
    std::vector<std::string> pieces;
    pieces.reserve(times.size());
    for (const PhaseTime& time : times)
        pieces.push_back(fmt::format("{} {} ({})",
                                     time.ms < 100'000 ? Scale(time.ms, "ms").withUnit(time.ms)
                                                       : formatDuration(time.ms / 1000),
                                     doing(time.phase), formatPercent(time.share)));
    return joinAsList(pieces);
}

/// To begin a sentence with. A long name is given once, under the headline.
std::string focusName(const Grid& grid, const Reading& reading) {
    if (grid.hiddenAxes().size() > 1)
        return reading.pick != nullptr ? "The steadiest pick" : "The fastest";
    return wholeName(grid, *reading.focus());
}

} // namespace

Sentences blockCurveSentences(const BlockCurve& curve) {
    Sentences sentences = bandSentences(curve);
    sentences.push_back(sawtoothSentence(curve));
    if (curve.reading.pick != nullptr && curve.grid->terrain().metric().name == perElementMetric)
        sentences.push_back(fmt::format(
            "The steadiest pick, {}, costs {}.",
            formatPins(settingsOf(curve.grid->terrain(), *curve.reading.pick)),
            medianWithSpread(curve.grid->terrain().summary(*curve.reading.pick), scaleOf(*curve.grid))));
    return sentences;
}

std::string ruleOutcome(const RuleCheck& check) {
    constexpr EnumNames<Landing, 7> outcome{{"on the plateau", "borderline", "fast, but on no plateau",
                                             "off the plateau", "failed", "not measured",
                                             "cannot be worked out"}};
    if (check.landing == Landing::failed)
        return std::string(statusName(check.configuration->status));
    return std::string(outcome(check.landing)) + (check.loss ? ", " + formatLoss(*check.loss) : "");
}

std::string ruleSentence(const Grid& grid, const RuleCheck& check) {
    if (check.landing == Landing::unknown)
        return "Cannot work out " + check.problem + ".";
    const std::string gives =
        check.origin == RuleOrigin::calculator
            ? "The occupancy calculator suggests " + formatPins(check.point)
            : fmt::format("The rule '{}' gives {}", oneLine(check.rule.name), formatPins(check.point));
    return landingSentence(grid, check, gives);
}

std::string baselineSentence(const GroupAnalysis& analysis, const BaselineShare& share) {
    const Grid& grid = *analysis.grid;
    if (share.configuration->status != Status::ok)
        return fmt::format("The baseline {} did not run: {}.", oneLine(share.name),
                           statusName(share.configuration->status));
    const std::string figures = medianWithSpread(grid.terrain().summary(*share.configuration), scaleOf(grid));
    if (!share.share)
        return fmt::format("The baseline {}: {}.", oneLine(share.name), figures);
    return fmt::format("{} reaches {} of the speed of {} ({}){}.", focusName(grid, analysis.reading),
                       formatPercent(*share.share), oneLine(share.name), figures,
                       share.tie ? ", a tie within their spreads" : "");
}

Sentences ownListSentences(const GroupAnalysis& analysis, const OwnList& own) {
    const Grid& grid = *analysis.grid;
    const Reading& reading = analysis.reading;
    Sentences sentences;
    if (own.others == 0)
        sentences.emplace_back(
            "Only the program's own configurations were tried; --axis and --search look beyond them.");
    else if (own.best == nullptr)
        sentences.emplace_back(own.tried == 0 ? "None of the program's own configurations was tried."
                                              : "None of the program's own configurations works.");
    else if (own.loss == 0)
        sentences.push_back(
            fmt::format("The program's own list loses nothing: none of {} is faster than its {}.",
                        formatCount(own.others, "other configuration"), wholeName(grid, *own.best)));
    else
        sentences.push_back(fmt::format(
            "The program's own list loses {} against the best found{}. Its fastest of {} is {} ({}), and the "
            "best is {} ({}).",
            formatPercent(own.loss),
            reading.tiesWithFastest(*own.best) ? ", which is within the spreads" : "", formatCount(own.tried),
            wholeName(grid, *own.best), medianWithSpread(grid.terrain().summary(*own.best), scaleOf(grid)),
            wholeName(grid, *reading.yardstick),
            medianWithSpread(grid.terrain().summary(*reading.yardstick), scaleOf(grid))));
    if (own.wrong > 0)
        sentences.push_back(
            fmt::format("{} of its {} {} a wrong result, and Triton's autotuner may choose {}.",
                        formatCount(own.wrong), formatCount(own.tried, "configuration"),
                        own.wrong == 1 ? "gives" : "give", own.wrong == 1 ? "it" : "them"));
    return sentences;
}

std::string axisRankSentence(const Terrain& terrain, const std::vector<AxisEffect>& ranking) {
    if (ranking.size() < 2 || ranking.front().total == 0)
        return {};
    std::vector<std::string> pieces;
    pieces.reserve(ranking.size());
    for (const auto& [axis, share, total] : ranking)
        pieces.push_back(fmt::format("{} {} % ({} % alone)", terrain.axis(axis).name,
                                     formatFixed(100 * total, 0), formatFixed(100 * share, 0)));
    return "By the share of the variance in log time that each has a part in, interactions included, the "
           "axes rank " +
           joinAsList(pieces) + (terrain.sweep().isSearched() ? ", among the configurations tried." : ".");
}

Sentences timeSentences(const Grid& grid, const Reading& reading) {
    const Terrain& terrain = grid.terrain();
    Sentences sentences;
    if (reading.focus() != nullptr)
        if (const auto times = oneRunTimes(terrain, *reading.focus()); !times.empty())
            sentences.push_back(fmt::format("One run of {} from its source spends {}.",
                                            replaceAll(focusName(grid, reading), "The ", "the "),
                                            phaseList(times)));
    const std::size_t count = terrain.source().configurations.size();
    if (const auto times = groupTimes(terrain); !times.empty() && count > 1)
        sentences.push_back(
            fmt::format("Added up, all {} spend {}.", formatCount(count, "configuration"), phaseList(times)));
    return sentences;
}

std::string failureRuleSentence(const FailureRules& rules, std::string_view failure) {
    const bool several = rules.constraints.size() > 1;
    return fmt::format(
        "{} {}. {} {}, and none of the {} that work. {} only known to hold for what was tried.",
        formatCount(rules.failed, "configuration"), failure,
        several ? "These constraints rule out" : "This constraint rules out",
        rules.excluded == rules.failed ? "all of them" : formatCount(rules.excluded) + " of them",
        formatCount(rules.working), several ? "They are" : "It is");
}

std::string constraintsLine(const FailureRules& rules) {
    std::vector<std::string> quoted;
    quoted.reserve(rules.constraints.size());
    for (const std::string& constraint : rules.constraints)
        quoted.push_back("\"" + replaceAll(replaceAll(constraint, "\\", "\\\\"), "\"", "\\\"") + "\"");
    return "constraints = [" + join(quoted, ", ") + "]";
}

std::vector<Finding> groupFindings(const GroupAnalysis& analysis, const std::vector<Rule>& userRules) {
    const Grid& grid = *analysis.grid;
    std::vector<Finding> findings;
    const auto add = [&](std::string_view topic, const std::string& sentence) {
        if (sentence.empty())
            return;
        if (findings.empty() || findings.back().topic != topic)
            findings.push_back({std::string(topic), {}});
        findings.back().sentences.push_back(sentence);
    };
    if (const auto own = ownList(analysis.reading))
        findings.push_back({std::string(topic::ownList), ownListSentences(analysis, *own)});
    for (const FailureRules& rules : failureRules(grid.terrain()))
        findings.push_back({std::string(rules.ran ? topic::broken : topic::unfit),
                            {failureRuleSentence(rules, rules.ran ? "gave a wrong result, crashed or hung"
                                                                  : "failed to compile or to launch")},
                            constraintsLine(rules)});
    for (const Edge* edge : tellingEdges(analysis.reading))
        add(topic::edges, edgeSentence(analysis.reading, *edge));
    if (const auto roofline = rooflineOf(analysis.reading))
        findings.push_back({std::string(topic::roofline), rooflineSentences(analysis, *roofline)});
    if (const auto energy = readEnergy(analysis.reading))
        findings.push_back({std::string(topic::energy), energySentences(analysis, *energy)});
    if (const auto curve = blockCurve(analysis))
        findings.push_back({std::string(topic::blockSizes), blockCurveSentences(*curve)});
    for (const std::string& sentence : ruleSentences(grid, checkRules(analysis, userRules)))
        add(topic::rules, sentence);
    for (const BaselineShare& share : baselineShares(analysis.reading))
        add(topic::baselines, baselineSentence(analysis, share));
    add(topic::axes, axisRankSentence(grid.terrain(), rankAxes(grid.terrain())));
    for (const std::string& sentence : timeSentences(grid, analysis.reading))
        add(topic::time, sentence);
    return findings;
}

std::vector<Finding> sweepFindings(const std::shared_ptr<const ConfigurationTable>& table, const View& view) {
    std::vector<Finding> findings;
    for (const AcrossShapes& across : acrossShapes(table, view))
        findings.push_back({std::string(topic::shapes), acrossShapesSentences(across)});
    for (const SizeChart& chart : sizeCharts(table, view))
        findings.push_back({std::string(topic::sizes), sizeChartSentences(chart)});
    return findings;
}

} // namespace plateau
