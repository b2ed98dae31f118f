#include "app/commands/commands.h"
#include "core/support/error.h"
#include "core/support/files.h"

#include <unistd.h>

namespace plateau::commands {
namespace {

/// Drawing needs Qt, which this program must do without.
int becomeGui(const char* subcommand, const Arguments& arguments) {
    const std::string program = programFolder() / "plateau-gui";
    std::vector<const char*> words{program.c_str(), subcommand};
    for (const auto& argument : arguments)
        words.push_back(argument.c_str());
    words.push_back(nullptr);
    execv(program.c_str(), const_cast<char* const*>(words.data()));
    throw Error("`plateau {}` needs {}: {}. It comes in the wheel plateau_sweep_gui; `plateau report` works "
                "without it",
                subcommand, program, systemMessage());
}

} // namespace

int plot(const Arguments& arguments) {
    return becomeGui("plot", arguments);
}

int gui(const Arguments& arguments) {
    return becomeGui("gui", arguments);
}

} // namespace plateau::commands
