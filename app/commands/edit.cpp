#include "app/commands/commands.h"
#include "core/support/error.h"

namespace plateau::commands {

int edit(const Arguments& /*arguments*/) {
    throw Error("`plateau edit` is not written yet");
}

} // namespace plateau::commands
