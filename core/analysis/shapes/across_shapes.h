#pragma once

// Which whole configurations serve every shape.

#include "core/analysis/analysis.h"

namespace plateau {

struct ShapeRecord {
    /// The same configuration in each shape; null where it has no row.
    Configurations configurations;
    /// Its loss in each shape; empty where it failed or was not measured.
    std::vector<std::optional<double>> losses;
    /// The number of shapes on whose plateau it lies, borderline included.
    std::size_t plateaus = 0;
    /// The number of shapes in which it has a loss, the worst of those, and that shape's position.
    std::size_t measured = 0;
    double worstLoss = 0;
    std::size_t worstShape = 0;
    /// On any shape. It then comes after those that never failed.
    bool failedOnce = false;

    /// As it is in its worst shape.
    const Configuration& worst() const { return *configurations[worstShape]; }
};

/// Groups that differ only in their shape, read on the same axes.
struct AcrossShapes {
    /// Two or more, smallest first.
    std::vector<GroupAnalysis> shapes;
    /// The configurations measured in any shape: those measured in more shapes first, then by worst loss.
    std::vector<ShapeRecord> records;
    /// What tells it from the view's other kernels; empty if there are none.
    std::string title;

    bool isAlwaysOnPlateau(const ShapeRecord& record) const { return record.plateaus == shapes.size(); }
    /// For each cell of the view, the first record that falls into it; in the records' order.
    std::vector<const ShapeRecord*> leadersOfCells() const;
};

/// One for each kernel that has several shapes and several configurations. It reads every group that the view
/// leaves.
std::vector<AcrossShapes> acrossShapes(const std::shared_ptr<const ConfigurationTable>& table,
                                       const View& view);

/// The viewed groups' indices, in families that differ only in shape, each smallest first. These read no
/// rows.
std::vector<std::vector<std::size_t>> shapeFamilies(const ConfigurationTable& table, const View& view);
/// The family of one group; only itself where the view leaves it out.
std::vector<std::size_t> shapeFamily(const ConfigurationTable& table, const View& view, std::size_t group);
/// The product of the shape's sizes; empty where it is no list of sizes.
std::optional<double> shapeVolume(const Group& group);

} // namespace plateau
