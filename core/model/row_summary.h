#pragma once

#include "core/model/row.h"

namespace plateau {

/// Of the row's samples, or as it was given. Empty where it has neither.
std::optional<Summary> summaryOf(const Row& row);

} // namespace plateau
