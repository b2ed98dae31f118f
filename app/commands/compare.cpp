#include "app/commands/commands.h"
#include "core/support/error.h"

namespace plateau::commands {

int compare(const Arguments& /*arguments*/) {
    throw Error("`plateau compare` is not written yet");
}

} // namespace plateau::commands
