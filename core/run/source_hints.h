#pragma once

#include "core/model/sweep.h"
#include "core/search/search.h"

namespace plateau {

/// A SOURCE that names the same rows from any folder, whatever is added to its database. Throws Error where
/// it cannot be read, or has nothing to say of these axes.
std::string pinnedHintSource(const std::string& source, const std::vector<Axis>& axes);

/// What the source measured, at the nearest values of these axes: on that shape if it has it, else on a few.
std::vector<Hints> hintsFrom(const std::string& source, const std::vector<Axis>& axes,
                             const std::string& shape);

} // namespace plateau
