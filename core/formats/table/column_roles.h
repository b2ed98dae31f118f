#pragma once

#include "core/formats/table/table.h"

namespace plateau::formats {

/// Gives each column the role that its name suggests, as far as its cells agree. What is left over is an
/// axis.
void assignAllByName(Table& table);

/// Settles which value of a status column is the good one. It needs the metric, and throws a Question where
/// no word tells.
void settleStatuses(Table& table, const ImportOptions& options);

} // namespace plateau::formats
