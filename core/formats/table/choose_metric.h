#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Gives the metric role to the column that most looks like the kernel's time, or to its repeats, unless the
/// user chose one. Throws a Question between equals, and Error where no column holds numbers.
void chooseMetric(Table& table, const ImportOptions& options);

/// Finds the metric's spread: a column of its own, the quartiles, or the least and greatest sample.
void chooseSpread(Table& table);

} // namespace plateau::formats
