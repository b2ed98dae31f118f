#include "core/analysis/explain/causes.h"

#include "core/analysis/data/axis_roles.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/explain/counter_causes.h"
#include "core/analysis/explain/resources.h"
#include "core/analysis/plateau/edges.h"
#include "core/support/text.h"

#include <algorithm>
#include <cmath>

namespace plateau {
namespace {

/// Idle lanes or SMs are a cause only if they could account for this much of the step's loss.
constexpr double leastShareOfLoss = 0.25;
/// What the driver keeps of each block's shared memory, since Ampere.
constexpr double reservedSharedBytes = 1024;

/// What changes in one crossing of an edge.
class CrossingFacts {
public:
    CrossingFacts(const Terrain& terrain, const Resources& resources, const Edge& edge,
                  const Configuration& inside, const Configuration& outside)
        : terrain_(terrain), resources_(resources), edge_(edge), inside_(inside), outside_(outside),
          loss_(terrain.cost(outside) / terrain.cost(inside) - 1) {}

    std::vector<FactCause> causes() const {
        std::vector<FactCause> found;
        if (changesKernel())
            return found;
        for (const auto& cause : {spills(), residency(), fewerWarps(), cache(), partialWarp(), partialWave()})
            if (cause)
                found.push_back(*cause);
        return found;
    }

private:
    /// Both are NaN unless both are known, so that every comparison fails.
    using Change = std::pair<double, double>;

    static Change both(std::optional<double> before, std::optional<double> after) {
        return before && after ? Change(*before, *after) : Change(NAN, NAN);
    }
    static FactCause named(CauseKind kind, Change change, double limit = 0, const std::string& detail = "") {
        return {
            .kind = kind, .before = change.first, .after = change.second, .limit = limit, .detail = detail};
    }
    /// Whether the two also differ in a word on another axis, which could account for anything.
    bool changesKernel() const {
        return std::ranges::any_of(terrain_.freeAxes(), [&](std::size_t axis) {
            return axis != edge_.axis && !terrain_.axis(axis).numeric &&
                   !terrain_.namesConfigurations(axis) &&
                   terrain_.coordinate(inside_, axis) != terrain_.coordinate(outside_, axis);
        });
    }
    Change change(CellFact fact) const {
        return both(resources_.fact(fact, inside_), resources_.fact(fact, outside_));
    }
    Change launched() const { return both(resources_.blocks(inside_), resources_.blocks(outside_)); }
    Change waves() const { return both(resources_.waves(inside_), resources_.waves(outside_)); }
    bool idlesEnough(double usedBefore, double usedAfter) const {
        return usedBefore / usedAfter - 1 > std::max(leastMargin, leastShareOfLoss * loss_);
    }

    std::optional<FactCause> spills() const {
        const Change bytes = change(CellFact::spills);
        if (bytes.second > 0 && bytes.second >= 2 * bytes.first)
            return named(CauseKind::spills, bytes);
        return std::nullopt;
    }

    std::optional<FactCause> residency() const {
        const Change blocks = change(CellFact::blocksPerSm);
        const Change occupancy = change(CellFact::occupancy);
        // Fewer, larger blocks that hold as many warps lose nothing, nor does room that was never used.
        if (!(blocks.second < blocks.first) || occupancy.second >= occupancy.first || waves().second <= 1)
            return std::nullopt;
        const Change shared = change(CellFact::sharedMemory);
        const auto room = resources_.property("shared_per_sm");
        if (room && shared.second > shared.first &&
            std::floor(*room / (shared.second + reservedSharedBytes)) <= blocks.second)
            return named(CauseKind::sharedMemory, shared, *room);
        return named(CauseKind::blocksPerSm, blocks);
    }

    /// Smaller blocks, of which an SM cannot hold enough more.
    std::optional<FactCause> fewerWarps() const {
        const Change blocks = change(CellFact::blocksPerSm);
        const Change occupancy = change(CellFact::occupancy);
        if (blocks.second >= blocks.first && occupancy.first / occupancy.second - 1 >= cliffLoss &&
            !(waves().second <= 1))
            return named(CauseKind::occupancy, occupancy);
        return std::nullopt;
    }

    std::optional<FactCause> cache() const {
        constexpr std::array<std::pair<const char*, const char*>, 4> levels{
            {{"l3_bytes", "L3"},
             {"l2_bytes", "L2"},
             {"l1_bytes", "L1"},
             {"shared_per_block", "shared memory"}}};
        const Change bytes = change(CellFact::workingSet);
        for (const auto& [property, name] : levels)
            if (const auto size = resources_.property(property);
                size && bytes.first <= *size && bytes.second > *size)
                return named(CauseKind::cache, bytes, *size, name);
        return std::nullopt;
    }

    std::optional<FactCause> partialWarp() const {
        const Change fill = change(CellFact::warpFill);
        if (idlesEnough(fill.first, fill.second))
            return named(CauseKind::partialWarp,
                         both(resources_.threads(inside_), resources_.threads(outside_)));
        return std::nullopt;
    }

    std::optional<FactCause> partialWave() const {
        const Change blocks = launched();
        if (const auto sms = resources_.property("sm_count");
            sms && blocks.second < *sms && idlesEnough(std::min(blocks.first, *sms), blocks.second))
            return named(CauseKind::idleSms, blocks, *sms);
        const Change count = waves();
        if (idlesEnough(count.first / std::ceil(count.first), count.second / std::ceil(count.second)))
            return named(CauseKind::partialWave, count);
        return std::nullopt;
    }

    const Terrain& terrain_;
    const Resources& resources_;
    const Edge& edge_;
    const Configuration& inside_;
    const Configuration& outside_;
    double loss_;
};

/// None for a hole, nor where the row gives no more than its status.
std::vector<FactCause> failureAt(const Terrain& terrain, const Configuration* failed) {
    if (failed == nullptr)
        return {};
    const std::string status(statusName(failed->status));
    const std::string reason = oneLine(terrain.table().reason(*failed));
    if (reason.empty() || plainName(reason) == plainName("the file says '" + status + "'"))
        return {};
    return {{.detail = status + ": " + reason}};
}

std::vector<Cause> causesByFacts(const Terrain& terrain, const Edge& edge) {
    std::map<std::pair<const Configuration*, const Configuration*>, std::size_t> crossings;
    for (const auto& [inside, outside] : edge.crossings)
        ++crossings[{inside, outside.configuration}];

    const Resources resources(terrain);
    // The figures that are quoted should be those of the step that the edge is named after.
    const auto isNamed = [&, named = edgeCoordinate(edge)](const FactCause& cause) {
        return terrain.coordinate(*cause.outside, edge.axis) == named;
    };
    // By kind, then by what they say.
    std::map<CauseKind, std::map<std::tuple<bool, double, double, std::string>, FactCause>> votes;
    for (const auto& [cells, walks] : crossings) {
        for (FactCause& cause :
             edge.kind == EdgeKind::wall
                 ? failureAt(terrain, cells.second)
                 : CrossingFacts(terrain, resources, edge, *cells.first, *cells.second).causes()) {
            std::tie(cause.inside, cause.outside) = cells;
            votes[cause.kind]
                .try_emplace({isNamed(cause), cause.before, cause.after, cause.detail}, cause)
                .first->second.walks += walks;
        }
    }

    std::vector<Cause> causes;
    for (const auto& [kind, variants] : votes) {
        FactCause commonest;
        std::size_t walks = 0;
        for (const auto& variant : variants) {
            walks += variant.second.walks;
            if (commonest.walks == 0 || std::pair(isNamed(variant.second), variant.second.walks) >
                                            std::pair(isNamed(commonest), commonest.walks))
                commonest = variant.second;
        }
        commonest.walks = walks;
        if (2 * walks > edge.crossings.size())
            causes.push_back({commonest.inside, commonest.outside, std::nullopt, commonest});
    }
    return causes;
}

/// Whether a change in the launch is what a counter of this kind shows.
bool liesBehind(CauseKind fact, CauseKind counted) {
    if (fact == CauseKind::partialWave || fact == CauseKind::idleSms)
        return counted == CauseKind::idleSms || counted == CauseKind::occupancy;
    return counted == CauseKind::occupancy &&
           (fact == CauseKind::sharedMemory || fact == CauseKind::blocksPerSm);
}

std::vector<Cause> causesByCounters(const Terrain& terrain, const Edge& edge, const Crossing& crossing) {
    const Configuration& inside = *crossing.inside;
    const Configuration& outside = *crossing.outside.configuration;
    const Resources resources(terrain);
    auto facts = CrossingFacts(terrain, resources, edge, inside, outside).causes();
    std::vector<Cause> causes;
    for (MeasuredCause& measured : measuredCauses(profileOf(terrain, inside), profileOf(terrain, outside))) {
        Cause& cause = causes.emplace_back(Cause{&inside, &outside});
        const auto fact =
            std::ranges::find_if(facts, [&](auto& one) { return liesBehind(one.kind, measured.kind); });
        if (fact != facts.end()) {
            cause.fact = *fact;
            std::tie(cause.fact->inside, cause.fact->outside) = std::pair(&inside, &outside);
            facts.erase(fact);
        }
        cause.measured = std::move(measured);
    }
    return causes;
}

} // namespace

bool awaitsSamples(const Terrain& terrain, const Edge& edge) {
    const auto single = std::ranges::count_if(edge.crossings, [](const Crossing& one) {
        return one.outside.measured() &&
               std::min(one.inside->summary.reps, one.outside.configuration->summary.reps) < 2;
    });
    return terrain.sweep().state == SweepState::running && 2 * single >= std::ssize(edge.crossings) &&
           single > 0;
}

std::vector<Cause> edgeCauses(const Reading& reading, const Edge& edge) {
    const Terrain& terrain = *reading.terrain;
    if (edge.tie || awaitsSamples(terrain, edge))
        return {};
    const Crossing* profiled = profiledCrossing(reading, edge);
    return profiled != nullptr ? causesByCounters(terrain, edge, *profiled) : causesByFacts(terrain, edge);
}

} // namespace plateau
