#include "app/commands/commands.h"
#include "app/commands/cuda_survey.h"
#include "app/flags.h"
#include "core/run/remote/relay.h"
#include "gpu/backend.h"

#include <csignal>

namespace plateau::commands {

int worker(const Arguments& arguments) {
    bool relays = false;
    bool surveys = false;
    Flags flags("plateau worker",
                "Compiles and measures for another plateau, in JSON lines on standard input and output.");
    flags.toggle("--relay", relays, "Start workers here for a plateau on another machine");
    flags.toggle("--survey", surveys, "Only print the rows of `plateau doctor` on CUDA's libraries");
    if (!flags.parse(arguments))
        return exitDone;
    if (surveys) {
        printResult(surveyCuda());
        return exitDone;
    }
    // When the runner is gone, the worker must live just long enough to end what it started.
    std::signal(SIGPIPE, SIG_IGN);
    if (!relays)
        serve(gpuBackend());
    relay();
    return exitDone;
}

} // namespace plateau::commands
