#pragma once

// What is planted in the kernels of tests/data/planted.

#include "core/analysis/explain/causes.h"
#include "core/analysis/explain/cells_to_inspect.h"
#include "tests/support/checks.h"

namespace plateau::test {

struct Planted {
    std::string_view name;
    CauseKind kind;
    /// The one that the cause is named after.
    std::string_view counter;
};

inline constexpr auto plantedCauses = std::to_array<Planted>({
    {"conflicts", CauseKind::bankConflicts, counter::bankConflicts},
    {"uncoalesced", CauseKind::coalescing, counter::sectorUse},
    {"spills", CauseKind::spills, counter::localTraffic},
    {"occupancy", CauseKind::occupancy, counter::occupancy},
    {"overflow", CauseKind::cache, counter::l2HitRate},
    {"reuse", CauseKind::traffic, counter::l2Traffic},
    {"wave", CauseKind::partialWave, counter::smsBusy},
    {"atomics", CauseKind::atomics, counter::atomicsBusy},
    {"divergence", CauseKind::partialWarp, counter::activeLanes},
});

/// The knob has one cliff, with that cause first, and the other axis has no cause.
inline void expectPlantedCause(const Reading& reading, const Planted& planted) {
    std::vector<std::pair<CauseKind, std::string_view>> firsts;
    for (const Edge& edge : reading.edges) {
        const auto causes = edgeCauses(reading, edge);
        if (reading.terrain->axis(edge.axis).name == "idle")
            EXPECT_THAT(causes, IsEmpty()) << planted.name;
        else if (!causes.empty() && causes[0].measured)
            firsts.emplace_back(causes[0].kind(), causes[0].measured->counters.at(0).name);
    }
    EXPECT_THAT(firsts, ElementsAre(std::pair(planted.kind, planted.counter))) << planted.name;
}

} // namespace plateau::test
