#pragma once

// What the figures beyond heatmaps and slices draw. Each is worked out when first asked for, on any thread.

#include "core/report/findings.h"
#include "ui/plots/scene.h"

#include <mutex>

namespace plateau::ui {

struct BlockFindings {
    BlockCurve curve;
    /// Their cells are those of the curve's grid.
    std::vector<RuleCheck> rules;
};

struct ShapeFindings {
    AcrossShapes across;
    /// The tiles coloured by their worst loss, with those outlined that are on every plateau.
    std::shared_ptr<const Scene> worst;
    /// For each of its cells, the index of its tile.
    std::vector<std::optional<std::size_t>> tileOf;
};

struct GroupTimes {
    GroupAnalysis analysis;
    std::vector<PhaseTime> whole;
};

class SceneFindings {
public:
    // Each is null or empty where the scene has nothing of the kind.
    const BlockFindings* blocks(const Scene& scene);
    const ShapeFindings* shapes(const Scene& scene);
    /// The chart that holds the scene's group.
    const SizeChart* sizes(const Scene& scene);
    /// Of the scene's group, among its other shapes.
    const std::vector<GroupTimes>& times(const Scene& scene);

private:
    template <typename Found>
    struct Once {
        std::once_flag done;
        std::optional<Found> found;
    };

    Once<BlockFindings> blocks_;
    Once<ShapeFindings> shapes_;
    Once<SizeChart> sizes_;
    Once<std::vector<GroupTimes>> times_;
};

} // namespace plateau::ui
