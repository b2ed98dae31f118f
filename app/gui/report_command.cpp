#include "app/gui/commands.h"
#include "app/gui/qt_start.h"
#include "app/report_flags.h"
#include "app/source_flags.h"
#include "ui/export/report_draft.h"

#include <QApplication>

namespace plateau::gui {

void writeReports(const ui::ReportDraft& draft, const ReportFlags& flags) {
    const auto application = startOffscreen();
    std::vector<doc::OutputFile> output;
    for (const auto& target : flags.files) {
        doc::Document document = draft.document;
        doc::drawFigures(document,
                         [&](const doc::FigureSlot& figure) { return draft.draw(figure, target.first); });
        std::ranges::move(ui::reportFiles(document, target.first, target.second), std::back_inserter(output));
    }
    doc::writeFiles(output);
}

int reportCommand(const std::vector<std::string>& arguments) {
    Flags flags("plateau-gui report", "Writes the files of `plateau report`.");
    SourceFlags source;
    ReportFlags files;
    bool json = false;
    source.addTo(flags);
    flags.toggle("--json", json, "Left to `plateau report`");
    files.addTo(flags);
    if (flags.parse(arguments)) {
        files.checkSources({source.source});
        writeReports(ui::draftReport(source.analyse()), files);
    }
    return exitDone;
}

} // namespace plateau::gui
