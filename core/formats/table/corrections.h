#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Gives columns the roles that the user chose, and marks them as corrected. A metric that the user chose
/// displaces the assumed one. Throws Error on a name that is no column.
void applyCorrections(Table& table, const ImportOptions& options);

} // namespace plateau::formats
