#include "ui/plots/figure_kind.h"

#include "ui/plots/scene.h"

namespace plateau::ui {

bool supports(const Scene& scene, FigureKind kind) {
    if (kind == FigureKind::slices)
        return scene.reading().best && scene.grid().size() > 1;
    return kind == FigureKind::overview || kind == FigureKind::heatmap;
}

std::vector<FigureKind> supportedKinds(const Scene& scene) {
    std::vector<FigureKind> kinds;
    for (std::size_t i = 0; i < figureKindName.names.size(); ++i)
        if (supports(scene, static_cast<FigureKind>(i)))
            kinds.push_back(static_cast<FigureKind>(i));
    return kinds;
}

FigureKind fittingKind(const Scene& scene) {
    return supports(scene, FigureKind::blockSize) ? FigureKind::blockSize : FigureKind::overview;
}

void prepareFigure(const Scene& /*scene*/, FigureKind /*kind*/) {}

} // namespace plateau::ui
