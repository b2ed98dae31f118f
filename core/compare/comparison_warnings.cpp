#include "core/compare/fairness.h"

#include "core/report/search_summary.h"
#include "core/support/numbers.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

void warnOnce(Comparison& comparison, const std::string& code, const std::string& message) {
    const Warning warning{code, message};
    if (std::ranges::count(comparison.warnings, warning) == 0)
        comparison.warnings.push_back(warning);
}

void warnOfDifferences(Comparison& comparison) {
    for (const auto& [what, values] : comparison.differences) {
        const std::string both = fmt::format("{} against {}", oneLine(values[0], 80), oneLine(values[1], 80));
        if (what == "device")
            warnOnce(comparison, "different_devices",
                     fmt::format("The devices differ ({}), so the ratios compare hardware as much as builds.",
                                 both));
        else if (what == "shape" || what == "timing scope")
            warnOnce(
                comparison, what == "shape" ? "different_shapes" : "different_scopes",
                fmt::format("The {}s differ ({}), so the ratios are not for the same work.", what, both));
        else if (what == "cache")
            warnOnce(comparison, "different_caches",
                     fmt::format("The caches differ ({}), which alone changes the times.", both));
        else if (what.ends_with(" clock") && !comparison.together)
            warnOnce(comparison, "different_clocks",
                     fmt::format("The {}s differ ({}), which alone changes the times.", what, both));
    }
}

void warnOfGrounds(Comparison& comparison) {
    std::map<Ground, std::size_t> grounds;
    std::vector<double> ratios;
    for (const GroupComparison& group : comparison.groups) {
        for (const ComparedCell& cell : group.cells) {
            if (cell.judgement) {
                ++grounds[cell.judgement->ground];
                ratios.push_back(cell.judgement->ratio);
            }
        }
    }
    // While a sweep runs, a cell with one sample is about to get more.
    if (const auto count = grounds[Ground::noSpread]; count > 0 && !comparison.running)
        warnOnce(comparison, "no_spread",
                 fmt::format("With no spread in the data, {} cannot be judged. If you know how much repeats "
                             "vary, state it with --spread PERCENT.",
                             formatCount(count, "cell")));
    if (const auto count = grounds[Ground::maybeEmptied]; count > 0)
        warnOnce(
            comparison, "maybe_emptied",
            fmt::format("No win is given for {} that ran over ten times faster with output unchecked: the "
                        "compiler may have removed the work. Give the spec a reference.",
                        formatCount(count, "cell")));

    // A drift between runs looks just like a small change to every cell.
    constexpr double largestDrift = 0.05;
    const Tally& tally = comparison.tally;
    if (comparison.together || ratios.size() < 6 ||
        2 * std::max(tally[Change::faster], tally[Change::slower]) < ratios.size())
        return;
    const Quartiles middle = quartiles(std::move(ratios));
    if (const double shift = middle.median - 1;
        std::abs(shift) < largestDrift && middle.upper - middle.lower < std::abs(shift) / 2)
        warnOnce(comparison, "uniform_shift",
                 fmt::format("Most cells moved alike, by {}. Clocks or heat can do that between two runs; "
                             "measuring both builds together rules it out.",
                             formatLoss(shift)));
}

void warnOfSweeps(const GroupPair& pair, Comparison& comparison) {
    for (const auto side : bothBuilds) {
        const Sweep& sweep = pair.sides.at(side).table->sweep();
        const Sweep& other = pair.sides.at(1 - side).table->sweep();
        const std::string owner =
            comparison.together ? "The sweep" : fmt::format("The {} sweep", ordinalOf.at(side));
        if (sweep.state == SweepState::running)
            warnOnce(comparison, "running", owner + " is still running, so the verdicts may change.");
        else if (sweep.state == SweepState::stopped || sweep.state == SweepState::interrupted)
            warnOnce(comparison, "unfinished", owner + " did not finish.");
        if (const auto search = searchSummary(*pair.sides.at(side).table);
            search && search->stop != SearchStop::exhausted)
            warnOnce(comparison, "searched",
                     fmt::format("{} was a search, with {}. The rest may be faster, or may have changed.",
                                 owner, triedText(*search)));
        for (const Warning& warning : sweep.warnings)
            warnOnce(comparison, warning.code,
                     std::ranges::count(other.warnings, warning) > 0
                         ? warning.message
                         : fmt::format("In the {}: {}", ordinalOf.at(side), warning.message));
    }
}

} // namespace

void addComparisonWarnings(const std::vector<GroupPair>& pairs, Comparison& comparison) {
    if (const auto& control = comparison.control;
        control && (*control)[Change::faster] + (*control)[Change::slower] > 0)
        warnOnce(
            comparison, "control_differs",
            fmt::format("The control, one build against itself, came out faster or slower in {} of {}. The "
                        "machine is not steady, so doubt small differences.",
                        (*control)[Change::faster] + (*control)[Change::slower],
                        formatCount(control->paired, "cell")));
    warnOfDifferences(comparison);
    warnOfGrounds(comparison);
    for (const GroupPair& pair : pairs) {
        if (!pair.complete())
            continue;
        if (pair.sides[1].group->unverifiedOutputs > 0 && comparison.tally[Change::faster] > 0)
            warnOnce(comparison, "output_unverified",
                     "The second build's output was not checked, so a gain may come from a wrong result.");
        for (const auto side : bothBuilds) {
            if (!pair.sides.at(side).group->group.metric.unit.empty() || pair.metric.unit.empty())
                continue;
            warnOnce(
                comparison, "unit_assumed",
                fmt::format("The {} sweep gives no unit, so it is taken to be in {} like the other. --unit "
                            "says otherwise.",
                            ordinalOf.at(side), pair.metric.unit));
        }
    }
    warnOfSweeps(pairs.front(), comparison);
}

} // namespace plateau
