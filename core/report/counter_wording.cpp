#include "core/report/counter_wording.h"

#include "core/analysis/data/cell_names.h"
#include "core/analysis/explain/counter_causes.h"
#include "core/report/findings.h"
#include "core/report/wording.h"
#include "core/support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// "65.6 M", or "65.6 " below a thousand.
std::string withPrefix(double value) {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P"};
    std::size_t prefix = 0;
    for (; prefix + 1 < prefixes.size() && value >= 999.5; ++prefix)
        value /= 1000;
    const bool isPlain = prefix == 0 && isWhole(value);
    return fmt::format("{} {}", formatFixed(value, isPlain ? 0 : std::min(decimalsFor(value, 3), 2)),
                       prefixes.at(prefix));
}

std::string fromTo(const CounterChange& change) {
    return fmt::format("from {} to {}", formatCounter(change.name, change.before),
                       formatCounter(change.name, change.after));
}

std::string_view waitsFor(std::string_view stall) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 10> reasons{
        {{"stall_memory", "for global memory"},
         {"stall_shared", "for shared memory or special functions"},
         {"stall_barrier", "at barriers"},
         {"stall_shared_queue", "to queue shared-memory instructions"},
         {"stall_memory_queue", "to queue loads and stores"},
         {"stall_pipe", "for a busy pipe"},
         {"stall_dispatch", "at dispatch (as when operands share a register bank)"},
         {"stall_dependency", "for the result of the instruction before"},
         {"stall_fetch", "for instructions (as when a loop outgrows their cache)"},
         {"stall_tensor", "for the tensor cores"}}};
    return std::ranges::find(reasons, stall, &std::pair<std::string_view, std::string_view>::first)->second;
}

std::string trafficName(std::string_view counter) {
    return counter == counter::sharedAccesses ? "shared-memory accesses"
                                              : std::string(knownAs(counter).label);
}

std::string cacheText(const MeasuredCause& cause) {
    const CounterChange& first = cause.counters.front();
    if (cause.counters.size() == 1)
        return fmt::format("{} rise {}", knownAs(first.name).label, fromTo(first));
    return fmt::format("the {} falls {}, so {} rises {}", knownAs(first.name).label, fromTo(first),
                       knownAs(cause.counters[1].name).label, fromTo(cause.counters[1]));
}

std::string atomicsText(const MeasuredCause& cause) {
    const CounterChange& first = cause.counters.front();
    if (first.name == counter::sharedAtomics)
        return "the turns that atomics take in shared memory rise " + fromTo(first);
    const CounterChange& count = cause.counters[1];
    return fmt::format("atomics {}: the busiest L2 slice spends {} of the time on them, against {}",
                       count.after > 1.2 * count.before ? "rise " + fromTo(count) : "contend",
                       formatCounter(first.name, first.after), formatCounter(first.name, first.before));
}

/// Its counters multiply to the cycles that the pipe of the average SM was busy.
CounterChange busyCycles(const MeasuredCause& cause) {
    CounterChange product{counter::smCycles, 1, 1};
    for (const CounterChange& factor : cause.counters)
        product = {product.name, product.before * factor.before, product.after * factor.after};
    return product;
}

std::string boundText(const Roofline& roofline) {
    const auto& [counter, share] = roofline.bound;
    if (counter == counter::dramTraffic || counter == counter::l2Traffic) {
        const bool dram = counter == counter::dramTraffic;
        const double most = dram ? roofline.dram : roofline.l2;
        return fmt::format("{}: it moves {}, {} of the {} that the card was measured to reach",
                           dram ? "DRAM" : "L2", formatRate(share * most, "B/s"),
                           formatCounter(counter::dramBusy, share), formatRate(most, "B/s"));
    }
    return fmt::format("{}, busy for {} of the time",
                       counter == counter::issue         ? "the issuing of instructions"
                       : counter == counter::atomicsBusy ? "an L2 slice's atomic unit"
                                                         : "the " + std::string(knownAs(counter).label),
                       formatCounter(counter, share));
}

} // namespace

std::string formatCounter(std::string_view name, double value) {
    const std::string_view unit = knownAs(name).unit;
    if (unit == fractionUnit)
        return formatFixed(100 * value, value > 0.0005 && value < 0.0995 ? 1 : 0) + " %";
    return unit == "B" ? formatBytes(value) : std::string(trim(withPrefix(value)));
}

std::string formatChange(const CounterChange& change) {
    const double ratio = change.after / change.before;
    if (formatCounter(change.name, change.before) == formatCounter(change.name, change.after))
        return "";
    if (!(ratio < 1e4))
        return "new";
    if (ratio >= 2)
        return "×" + formatFixed(ratio, ratio < 10 ? 1 : 0);
    return fmt::format("{}{} %", ratio < 1 ? "−" : "+",
                       formatFixed(100 * std::abs(ratio - 1), std::abs(ratio - 1) < 0.01 ? 1 : 0));
}

std::string formatRate(double perSecond, std::string_view unit) {
    return withPrefix(perSecond).append(unit);
}

std::string measuredCauseLabel(const MeasuredCause& cause) {
    std::string label(knownAs(cause.counters.front().name).label);
    switch (cause.kind) {
    case CauseKind::spills: return "spills";
    case CauseKind::coalescing: return "uncoalesced access";
    case CauseKind::cache: return cause.counters.size() > 1 ? label + " falls" : "more " + label;
    case CauseKind::atomics: return "atomics contend";
    case CauseKind::partialWarp: return "lanes left idle";
    case CauseKind::idleSms: return "SMs left idle";
    case CauseKind::occupancy: return "occupancy falls";
    case CauseKind::pipe: return label + " fills";
    case CauseKind::bankConflicts:
    case CauseKind::stall: return label;
    default: return "more " + label;
    }
}

std::string measuredCauseText(const MeasuredCause& cause) {
    const CounterChange& first = cause.counters.front();
    const std::string change = fromTo(first);
    switch (cause.kind) {
    case CauseKind::spills: return "registers spill: local-memory traffic rises " + change;
    case CauseKind::bankConflicts: return "shared-memory bank conflicts rise " + change;
    case CauseKind::coalescing:
        return fmt::format("accesses coalesce worse: the bytes used of each sector fall {}", change);
    case CauseKind::cache: return cacheText(cause);
    case CauseKind::traffic:
        return fmt::format("{} {} {}", trafficName(first.name),
                           knownAs(first.name).unit.empty() ? "rise" : "rises", change);
    case CauseKind::atomics: return atomicsText(cause);
    case CauseKind::partialWarp:
        return fmt::format("a warp's active lanes fall {}, so instructions rise {}", change,
                           fromTo(cause.counters[1]));
    case CauseKind::idleSms: return "the share of the time that SMs have work falls " + change;
    case CauseKind::occupancy: return "achieved occupancy falls " + change;
    case CauseKind::pipe:
        return fmt::format("the {} has more to do: {} cycles", knownAs(first.name).label,
                           fromTo(busyCycles(cause)));
    case CauseKind::stall:
        return fmt::format("warps wait longer {}: {} cycles an instruction", waitsFor(first.name), change);
    default: return fmt::format("{} rise {}", knownAs(first.name).label, change);
    }
}

std::string measuredCausesText(const std::vector<MeasuredCause>& causes) {
    std::vector<std::string> texts;
    std::ranges::transform(causes, std::back_inserter(texts), measuredCauseText);
    return texts.empty() ? "no counter changes by enough to account for it" : join(texts, "; ");
}

std::array<std::string, 2> pairNames(const Grid& grid, const ProfiledPair& pair) {
    const auto nameOf = [&](const Configuration& one, const Configuration& other) {
        auto own = settingsOf(grid.terrain(), one);
        const auto others = settingsOf(grid.terrain(), other);
        std::erase_if(own, [&](const Pin& pin) { return std::ranges::count(others, pin) > 0; });
        return formatPins(own);
    };
    return {nameOf(*pair.first, *pair.second), nameOf(*pair.second, *pair.first)};
}

std::string pairSentence(const GroupAnalysis& analysis, const ProfiledPair& pair) {
    const Terrain& terrain = analysis.grid->terrain();
    if (pair.edge != nullptr)
        return edgeSentence(analysis.reading, *pair.edge);
    const auto [fast, slow] = std::minmax(pair.first, pair.second, [&](auto* one, auto* other) {
        return terrain.cost(*one) < terrain.cost(*other);
    });
    if (ties(fast->summary, slow->summary))
        return "The two tie within their spreads.";
    return fmt::format(
        "{} is {} slower than {}: {}.", wholeName(*analysis.grid, *slow),
        formatPercent(terrain.cost(*slow) / terrain.cost(*fast) - 1),
        fast == analysis.reading.pick ? "the pick" : wholeName(*analysis.grid, *fast),
        measuredCausesText(measuredCauses(profileOf(terrain, *fast), profileOf(terrain, *slow))));
}

std::string_view arithmeticName(const Roofline& roofline) {
    return roofline.pipe == counter::tensorPipe ? "tensor"
           : roofline.pipe == counter::fp64Pipe ? "FP64"
                                                : "FP32";
}

std::string_view operationName(const Roofline& roofline) {
    return roofline.stated ? "FLOP" : "OP";
}

std::vector<std::string> rooflineSentences(const GroupAnalysis& analysis, const Roofline& roofline) {
    const RooflinePoint& focus = roofline.focus;
    const std::string name = focus.configuration == analysis.reading.pick   ? "the pick"
                             : focus.configuration == analysis.reading.best ? "the fastest"
                                                                            : "the fastest that was profiled";
    const std::string unit = fmt::format("{}/s", operationName(roofline));
    const double allowed = roofline.allowed(focus);
    const bool byMemory = allowed < roofline.compute;
    const bool byDram = focus.dramBytes / roofline.dram > focus.l2Bytes / roofline.l2;
    std::vector sentences{
        roofline.bound.binds()
            ? fmt::format("T{} is bound by {}.", name.substr(1), boundText(roofline))
            : fmt::format("No unit bounds {}, so it mostly waits. Nearest to its limit is {}.", name,
                          boundText(roofline))};
    // What a kernel that only moves data counts is the arithmetic of its addresses.
    if (byMemory && !roofline.stated && knownAs(roofline.bound.counter).unit == "B")
        return sentences;
    sentences.push_back(
        fmt::format("It does {}, {} of the {} that {}.", formatRate(focus.rate(), unit),
                    formatCounter(counter::issue, focus.rate() / allowed), formatRate(allowed, unit),
                    byMemory ? fmt::format("{} allows with its traffic", byDram ? "DRAM" : "L2")
                    : roofline.pipe == counter::tensorPipe
                        ? "the tensor pipe does while it is busy"
                        : fmt::format("the card was measured to reach in {}", arithmeticName(roofline))));
    return sentences;
}

std::vector<std::string> energySentences(const GroupAnalysis& analysis, const EnergyReading& energy) {
    const Grid& grid = *analysis.grid;
    const CellEnergy* least = energy.least() != nullptr ? energy.least() : energy.cells.data();
    const Scale scale(least->energy.median, energyUnit);
    const auto measured =
        static_cast<std::size_t>(std::ranges::count_if(energy.cells, &CellEnergy::onPlateau));
    std::vector<std::string> sentences;
    if (measured < 2)
        sentences.push_back(fmt::format("A launch of {} takes {}.", wholeName(grid, *least->configuration),
                                        medianWithSpread(least->energy, scale)));
    else if (energy.winner() != nullptr)
        sentences.push_back(fmt::format(
            "The most frugal of {} on the plateau is {}: {}.", formatCount(measured, wholeNoun(grid)),
            wholeName(grid, *least->configuration), medianWithSpread(least->energy, scale)));
    else
        sentences = {"None wins on energy beyond the spread.",
                     fmt::format("{} {} on the plateau tie for the least: {}.",
                                 energy.tied == measured ? "All" : formatCount(energy.tied) + " of",
                                 formatCount(measured, wholeNoun(grid)),
                                 medianWithSpread(least->energy, scale))};
    const auto pick = std::ranges::find(energy.cells, analysis.reading.pick, &CellEnergy::configuration);
    if (pick != energy.cells.end() && &*pick != least && energy.tied < measured)
        sentences.push_back(energiesTie(pick->energy, least->energy)
                                ? "The steadiest pick is among them."
                                : fmt::format("The steadiest pick takes {} more: {}.",
                                              formatPercent(pick->energy.median / least->energy.median - 1),
                                              medianWithSpread(pick->energy, scale)));
    return sentences;
}

} // namespace plateau
