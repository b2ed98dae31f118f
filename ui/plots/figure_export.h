#pragma once

#include "ui/plots/figure.h"

#include <filesystem>

namespace plateau::ui {

enum class FigureFormat : std::uint8_t { png, svg, pdf };
inline constexpr EnumNames<FigureFormat, 3> figureFormatName{{"png", "svg", "pdf"}};

/// Throws Error where the extension names none.
FigureFormat figureFormatOf(const std::filesystem::path& file);

struct ExportOptions {
    FigureKind kind = FigureKind::overview;
    /// In pixels; empty for a size that suits the kind. A larger figure is the same figure, sharper.
    QSize size;
    /// The cell that the slices go through; by default the scene's focus.
    std::optional<std::size_t> through;
};

/// The bytes of a figure that stands alone: on white, with headline and caption. Call it on the GUI thread.
std::string renderFigure(std::shared_ptr<const Scene> scene, const ExportOptions& options,
                         FigureFormat format);

} // namespace plateau::ui
