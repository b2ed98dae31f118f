#pragma once

#include "core/model/sweep.h"

#include <filesystem>

namespace plateau {

/// Corrections to what an importer would assume. What is empty is worked out from the file.
struct ImportOptions {
    /// The column to take as the metric.
    std::string metric;
    /// The shape that every row should have.
    std::string shape;
};

/// Reads another tool's results, recognising the format by content. Writes nothing.
/// `about["content"]` is a hash that is the same whenever the same rows are read the same way.
Sweep importFile(const std::filesystem::path& file, const ImportOptions& options = {});

} // namespace plateau
