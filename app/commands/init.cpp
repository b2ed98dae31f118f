#include "app/commands/commands.h"
#include "core/support/error.h"

namespace plateau::commands {

int init(const Arguments& /*arguments*/) {
    throw Error("`plateau init` is not written yet");
}

} // namespace plateau::commands
