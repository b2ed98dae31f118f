#include "ui/plots/figure_kind.h"

#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/explain/energy.h"
#include "core/analysis/explain/roofline.h"
#include "ui/plots/scene_findings.h"

namespace plateau::ui {

bool supports(const Scene& scene, FigureKind kind) {
    const Grid& grid = scene.grid();
    const bool best = scene.reading().best != nullptr;
    const std::size_t axes = scene.terrain().freeAxes().size();
    switch (kind) {
    case FigureKind::overview:
    case FigureKind::heatmap: return true;
    case FigureKind::slices: return best && axes > 0;
    case FigureKind::parallel: return best && axes > 1;
    case FigureKind::importance:
        // An axis with a value for each configuration is not ranked.
        return best && axes > 1 && std::ranges::any_of(scene.terrain().freeAxes(), [&](auto axis) {
                   return scene.terrain().axis(axis).values.size() != scene.terrain().all().size();
               });
    case FigureKind::progress:
        return best && grid.sweep().request && scene.terrain().all().size() > 1 &&
               scene.terrain().all().size() <= 20'000;
    case FigureKind::blockSize: return best && hasBlockCurve(grid);
    case FigureKind::shapes:
        return grid.size() > 1 && shapeFamily(grid.table(), grid.view(), grid.groupIndex()).size() > 1;
    case FigureKind::sizes: return hasSizeCharts(grid.table(), grid.view());
    case FigureKind::ship:
        return best &&
               ((!grid.sweep().isProgram() && sizeAxisOf(grid.sweep(), grid.view())) ||
                std::ranges::any_of(matrixFamilies(grid.table(), grid.view()), [&](const auto& family) {
                    return family.size() > 1 && std::ranges::count(family, grid.groupIndex()) > 0;
                }));
    case FigureKind::counters: return best && profiledPair(scene.reading(), nullptr);
    case FigureKind::roofline: return rooflineOf(scene.reading()).has_value();
    case FigureKind::energy: return readEnergy(scene.reading()).has_value();
    case FigureKind::breakdown: break;
    }
    return best && !oneRunTimes(scene.terrain(), *scene.reading().best).empty();
}

std::vector<FigureKind> supportedKinds(const Scene& scene) {
    std::vector<FigureKind> kinds;
    for (std::size_t i = 0; i < figureKindName.names.size(); ++i)
        if (supports(scene, static_cast<FigureKind>(i)))
            kinds.push_back(static_cast<FigureKind>(i));
    return kinds;
}

FigureKind fittingKind(const Scene& scene) {
    return scene.terrain().fitsOneMap() && supports(scene, FigureKind::blockSize) ? FigureKind::blockSize
                                                                                  : FigureKind::overview;
}

void prepareFigure(const Scene& scene, FigureKind kind) {
    if (!supports(scene, kind))
        return;
    switch (kind) {
    case FigureKind::overview:
    case FigureKind::slices: scene.findings().linesThrough(scene, scene.grid().through()); break;
    case FigureKind::parallel: scene.findings().bundles(scene); break;
    case FigureKind::importance: scene.findings().effects(scene); break;
    case FigureKind::blockSize: scene.findings().blocks(scene); break;
    case FigureKind::shapes: scene.findings().shapes(scene); break;
    case FigureKind::sizes: scene.findings().sizes(scene); break;
    case FigureKind::ship: scene.findings().shipment(scene); break;
    case FigureKind::breakdown: scene.findings().times(scene); break;
    default: break;
    }
}

} // namespace plateau::ui
