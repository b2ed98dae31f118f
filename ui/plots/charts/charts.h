#pragma once

// The charts that explain a curve. Each is null where the content's scene has nothing of the kind.

#include "ui/plots/heatmap/map_chart.h"

namespace plateau::ui {

/// Cost against threads per block, with the band from the best to the worst number of blocks.
std::unique_ptr<Chart> blockSizeChart(const FigureContent& content);
/// Each tile's worst loss as heatmaps, and the leading tiles shape by shape.
std::unique_ptr<Chart> shapesChart(const FigureContent& content);
/// The fewest configurations that serve every shape, and the worst loss against their number.
std::unique_ptr<Chart> shipmentChart(const FigureContent& content);
/// Kernels against the size of the problem.
std::unique_ptr<Chart> sizesChart(const FigureContent& content);
/// Compiling, allocating, copying and the kernel, as shares.
std::unique_ptr<Chart> breakdownChart(const FigureContent& content);

/// Whole configurations as lines through their values, over the heatmaps.
std::unique_ptr<Chart> parallelChart(const FigureContent& content);
/// Each axis's share of the variance, alone and with its interactions.
std::unique_ptr<Chart> importanceChart(const FigureContent& content);
/// Every configuration when it was tried, and the fastest so far.
std::unique_ptr<Chart> progressChart(const FigureContent& content);

/// Two profiled cells side by side, the largest change first.
std::unique_ptr<Chart> countersChart(const FigureContent& content);
/// Every profiled cell under the card's measured limits.
std::unique_ptr<Chart> rooflineChart(const FigureContent& content);
/// Time against energy.
std::unique_ptr<Chart> energyChart(const FigureContent& content);

/// A first sentence as the headline, and up to `more` others as the detail.
FigureText textFrom(const std::vector<std::string>& sentences, std::size_t more, const QString& caption);

/// A configuration in a scatter plot: the pick's star, the selection, or a dot that tells whether it is on a
/// plateau.
void drawConfiguration(QPainter& painter, QPointF at, const Configuration& configuration,
                       const FigureContent& content, const Theme& theme);
/// A key to those marks.
std::vector<LegendEntry> configurationEntries(const Reading& reading, const Configurations& drawn);
/// Of the nearest of them, if it is near enough. `more` gives what the card says beside the usual.
std::optional<Probe> probeConfigurations(const Scene& scene, const Configurations& drawn, QPoint mouse,
                                         const std::function<QPointF(std::size_t)>& place,
                                         const std::function<std::string(std::size_t)>& more);

/// Two plots that share their lower axis, over a legend.
struct StackedPlots {
    QRect upper;
    /// Empty where `lowerShare` is zero.
    QRect lower;
    /// Between the plots and their ticks.
    QRect lane;
    QRect legend;
};

/// `labels` is the width of their tick labels. Each plot has room for a title above it.
StackedPlots stackPlots(const QRect& area, const Legend& legend, double labels, double lowerShare, int lane);
void drawPlotTitle(QPainter& painter, const QRect& plot, const QString& title, const Theme& theme);

} // namespace plateau::ui
