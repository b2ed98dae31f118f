#pragma once

#include "ui/plots/export/page.h"
#include "ui/plots/figure.h"

#include <filesystem>

namespace plateau::ui {

enum class FigureFormat : std::uint8_t { png, svg, pdf };
inline constexpr EnumNames<FigureFormat, 3> figureFormatName{{"png", "svg", "pdf"}};

/// Throws Error where the extension names none.
FigureFormat figureFormatOf(const std::filesystem::path& file);

struct ExportOptions {
    FigureKind kind = FigureKind::overview;
    /// What the maps and the slices go through; by default the scene's focus.
    std::optional<Point> through;
    std::optional<MapZoom> zoom;
    bool wholeRange = false;
    PageOptions page;
};

// All of these must be called on the GUI thread. They throw Error where the page has no room for the figure.

/// The bytes of a figure that stands alone: on white, with headline and caption.
std::string renderFigure(Chart& chart, const PageOptions& options, FigureFormat format);
/// Also throws Error where the scene does not support the kind.
std::string renderFigure(const std::shared_ptr<const Scene>& scene, const ExportOptions& options,
                         FigureFormat format);

/// Paints the same figure as vectors into `target`, keeping its proportions, from the top left corner.
/// Returns the size used. It is for a report's pages and for previews.
QSizeF paintFigure(QPainter& painter, const QRectF& target, Chart& chart, const PageOptions& options);
/// The page that `renderFigure` would use.
Page pageOf(Chart& chart, const PageOptions& options);
std::unique_ptr<Chart> exportChart(const std::shared_ptr<const Scene>& scene, const ExportOptions& options);

} // namespace plateau::ui
