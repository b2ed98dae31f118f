#include "core/report/report.h"
#include "app/commands/commands.h"
#include "app/source_flags.h"

namespace plateau::commands {

int report(const Arguments& arguments) {
    SourceFlags source;
    bool json = false;
    Flags flags("plateau report", "Reads a sweep: its plateau, edges and steadiest pick. It writes no file.");
    source.addTo(flags);
    flags.toggle("--json", json, "Print JSON for scripts");
    if (flags.parse(arguments))
        printResult((json ? jsonReport : textReport)(source.analyse()));
    return exitDone;
}

} // namespace plateau::commands
