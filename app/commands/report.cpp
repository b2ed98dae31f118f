#include "app/commands/commands.h"
#include "app/report_flags.h"
#include "app/source_flags.h"
#include "core/report/json_report.h"
#include "core/report/sweep_document.h"

namespace plateau::commands {

int report(const Arguments& arguments) {
    SourceFlags source;
    ReportFlags files;
    bool json = false;
    Flags flags("plateau report",
                "Reads a sweep: its plateau, its edges with their causes, and what to measure next.");
    source.addTo(flags);
    flags.toggle("--json", json, "Print JSON for scripts");
    files.addTo(flags);
    if (!flags.parse(arguments))
        return exitDone;
    files.checkSources({source.source});
    if (files.any())
        files.write("report", arguments, [&] { return sweepDocument(source.analyse()); });
    if (json || !files.any())
        printResult(json ? jsonReport(source.analyse()) : doc::text(sweepDocument(source.analyse())));
    return exitDone;
}

} // namespace plateau::commands
