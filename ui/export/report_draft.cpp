#include "ui/export/report_draft.h"

#include "core/report/sweep_document.h"
#include "ui/export/report_pdf.h"

namespace plateau::ui {

std::string ReportDraft::draw(const doc::FigureSlot& figure, doc::ReportFormat format) const {
    // At this width a figure's text is as large in a browser as in the window, and still prints legibly.
    constexpr double browserMillimetres = 225;
    const auto chart = chartOf(figure);
    if (!chart)
        return "";
    return format == doc::ReportFormat::pdf
               ? recordForPdf(*chart)
               : renderFigure(
                     *chart,
                     {.preset = Preset::page, .millimetres = {browserMillimetres, 0}, .inReport = true},
                     FigureFormat::svg);
}

ReportDraft draftReport(const Analysis& analysis, const std::shared_ptr<const Scene>& shown) {
    ReportDraft draft{.document = sweepDocument(analysis)};
    std::map<std::size_t, std::shared_ptr<const Scene>> scenes;
    for (const doc::Block& block : draft.document.blocks) {
        const auto* figure = std::get_if<doc::FigureSlot>(&block);
        if (figure == nullptr)
            continue;
        const GroupAnalysis& group = analysis.groups.at(figure->subject);
        auto& scene = scenes[figure->subject];
        if (shown && shown->grid().groupIndex() == group.grid->groupIndex())
            scene = shown;
        else if (!scene)
            scene =
                std::make_shared<const Scene>(group, SceneOptions{Arrangement::fromAxes(analysis.view.axes)});
        if (const auto kind = figureKindName.parse(figure->kind); kind && supports(*scene, *kind))
            prepareFigure(*scene, *kind);
    }
    draft.chartOf = [scenes](const doc::FigureSlot& figure) -> std::unique_ptr<Chart> {
        const auto& scene = scenes.at(figure.subject);
        const auto kind = figureKindName.parse(figure.kind);
        return kind && supports(*scene, *kind) ? exportChart(scene, {.kind = *kind}) : nullptr;
    };
    return draft;
}

std::vector<doc::OutputFile> reportFiles(const doc::Document& document, doc::ReportFormat format,
                                         const std::filesystem::path& file) {
    if (format == doc::ReportFormat::markdown)
        return doc::markdown(document, file);
    return {{file, format == doc::ReportFormat::html ? doc::html(document) : reportPdf(document)}};
}

} // namespace plateau::ui
