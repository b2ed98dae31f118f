#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Of the columns that have the axis role for want of another, leaves it to those that the rows were swept
/// over, and makes results of labels, row numbers, measurements and what follows from other axes. A result
/// that was evidently swept, such as a register limit, becomes an axis.
void chooseAxes(Table& table);

/// Groups of one cell each show nothing, so the kernel, or else the problem size, becomes the axis.
void ensureAxis(Table& table);

/// Whether rows that agree on `others` always agree on `column`.
bool followsFrom(const Table& table, const Column& column, const std::vector<Column*>& others);

} // namespace plateau::formats
