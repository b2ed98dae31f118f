#pragma once

#include "app/flags.h"
#include "core/compare/comparison.h"
#include "core/formats/import.h"

namespace plateau {

/// --floor, --ignore, --pair and --force. Call it after `addImportFlags`: it widens --spread to take a per cent.
void addCompareFlags(Flags& flags, CompareOptions& options, ImportOptions& importOptions);

/// Loads two SOURCEs, or one that measured two builds together, and compares them. `options.view` must be set.
Comparison compareSources(const std::vector<std::string>& sources, const ImportOptions& importOptions,
                          const CompareOptions& options);

} // namespace plateau
