#pragma once

#include "core/model/sweep.h"

#include <filesystem>

namespace plateau {

/// Writes sweep.tsv, CSV or JSON, as the file's extension says.
void exportSweep(const Sweep& sweep, const std::filesystem::path& file);

} // namespace plateau
