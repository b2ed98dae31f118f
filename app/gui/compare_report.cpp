#include "app/compare_flags.h"
#include "app/gui/commands.h"
#include "app/report_flags.h"
#include "ui/compare/comparison_export.h"

namespace plateau::gui {

int compareReportCommand(const std::vector<std::string>& arguments) {
    Flags flags("plateau-gui compare-report", "Writes the files of `plateau compare`.");
    CompareFlags asked;
    bool summary = false;
    ReportFlags files{.markdownToOutput = &summary};
    asked.addTo(flags);
    files.addTo(flags);
    if (flags.parse(arguments)) {
        files.checkSources(asked.sources);
        const auto comparison = std::make_shared<const Comparison>(asked.compare());
        writeReports(ui::draftComparisonReport(comparison, asked.report(*comparison)), files);
    }
    return exitDone;
}

} // namespace plateau::gui
