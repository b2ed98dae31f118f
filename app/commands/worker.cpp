#include "app/commands/commands.h"
#include "app/flags.h"
#include "gpu/backend.h"

#include <csignal>

namespace plateau::commands {

int worker(const Arguments& arguments) {
    if (!Flags("plateau worker",
               "Compiles and measures for another plateau, in JSON lines on standard input and output.")
             .parse(arguments))
        return exitDone;
    // When the runner is gone, the worker must live just long enough to end what it started.
    std::signal(SIGPIPE, SIG_IGN);
    serve(gpuBackend());
}

} // namespace plateau::commands
