#include "app/import_flags.h"

namespace plateau {

void addImportFlags(Flags& flags, ImportOptions& options) {
    flags.text("--shape", "SHAPE", options.shape, "The shape that every row of a file should have");
}

} // namespace plateau
