#pragma once

#include "core/formats/import.h"

namespace plateau {

/// Makes the rows' measurement of the name `options.metric` the sweep's metric, as that option does with a
/// column of a file. A row that lacks it has failed. Does nothing where no row has it, so that a view may
/// still derive a metric of that name. It then applies the options' unit and direction, and throws Error
/// where those contradict the sweep's.
void chooseMeasurement(Sweep& sweep, const ImportOptions& options);

} // namespace plateau
