#pragma once

#include "core/report/document.h"
#include "ui/plots/export/figure_export.h"

namespace plateau::ui {

/// A report whose figures are worked out but not yet drawn. It can be made on any thread.
struct ReportDraft {
    doc::Document document;
    /// Null where the figure has nothing to show.
    std::function<std::unique_ptr<Chart>(const doc::FigureSlot&)> chartOf;

    /// The figure's drawing for that format, or "". Call it on the GUI thread.
    std::string draw(const doc::FigureSlot& figure, doc::ReportFormat format) const;
};

/// The group of `shown`, if any, is drawn with that scene's arrangement and colours.
ReportDraft draftReport(const Analysis& analysis, const std::shared_ptr<const Scene>& shown = nullptr);

/// The files of a document whose figures are drawn. Any thread may call it.
std::vector<doc::OutputFile> reportFiles(const doc::Document& document, doc::ReportFormat format,
                                         const std::filesystem::path& file);

} // namespace plateau::ui
