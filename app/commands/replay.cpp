#include "core/analysis/replay.h"
#include "app/commands/commands.h"
#include "app/source_flags.h"
#include "core/report/replay_report.h"
#include "core/support/error.h"

namespace plateau::commands {

int replay(const Arguments& arguments) {
    SourceFlags source;
    ReplayOptions options;
    bool json = false;
    Flags flags(
        "plateau replay",
        "Runs the search over a recorded sweep, to show what a budget would find. It stores nothing.");
    source.addTo(flags);
    flags.handle(
        "--budget", "CELLS",
        [&](const std::string& text) {
            options.cells = Budget::parse(text).cells;
            if (!options.cells)
                throw Error(
                    "a replay takes no time to speak of, so its budget is a number of configurations");
        },
        "How many configurations it may try; by default it goes on until the plateau is settled");
    flags.handle(
        "--seed", "N", [&](const std::string& text) { options.seed = parseSeed(text); },
        "The same seed gives the same search; 1 by default");
    flags.count(
        "--jobs", 1, [&](int count) { options.jobs = static_cast<std::size_t>(count); },
        "How many are being tried at once; 8 by default");
    flags.toggle("--json", json, "Print JSON for scripts");
    if (!flags.parse(arguments))
        return exitDone;
    printResult(replayReport(source.analyse(), options, json));
    return exitDone;
}

} // namespace plateau::commands
