#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Finds the rows that are reference lines rather than cells: a vendor's library among other kernels, and
/// rows without a tile. Their names go in a new column, if there are any. Columns that may yet be axes must
/// have that role.
void markBaselines(Table& table, bool axesAreTiles);

} // namespace plateau::formats
