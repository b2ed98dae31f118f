#pragma once

#include "app/flags.h"
#include "core/formats/import.h"

namespace plateau {

/// The flags that correct what an importer assumes, but for --metric, which is also a flag of the view.
void addImportFlags(Flags& flags, ImportOptions& options);

} // namespace plateau
