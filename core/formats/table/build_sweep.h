#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Turns a table whose columns have their roles into a sweep, and adds to its assumptions and warnings.
/// The cells are used up.
Sweep buildSweep(Table& table, const ImportOptions& options);

/// A hash of what was measured and how it is labelled, whatever the file's spelling.
std::string contentHash(const Sweep& sweep);

} // namespace plateau::formats
