#include "app/commands/commands.h"
#include "core/support/error.h"

namespace plateau::commands {

int next(const Arguments& /*arguments*/) {
    throw Error("`plateau next` is not written yet");
}

} // namespace plateau::commands
