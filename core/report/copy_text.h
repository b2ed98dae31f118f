#pragma once

// The first plateau as text for the clipboard, fastest first. Both are empty where there is no plateau.

#include "core/analysis/plateau/reading.h"

namespace plateau {

/// Tab-separated with a header, for a spreadsheet. No entry is taken for a formula.
std::string plateauAsTable(const Reading& reading);
/// A Python list of `triton.Config`, for `triton.autotune`.
std::string plateauAsTriton(const Reading& reading);

} // namespace plateau
