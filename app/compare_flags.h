#pragma once

#include "app/flags.h"
#include "core/compare/comparison.h"
#include "core/formats/import.h"
#include "core/report/document.h"

namespace plateau {

/// --floor, --ignore, --pair and --force. Call it after `addImportFlags`: it widens --spread to take a per
/// cent.
void addCompareFlags(Flags& flags, CompareOptions& options, ImportOptions& importOptions);

/// Loads two SOURCEs, or one that measured two builds together, and compares them. `options.view` must be
/// set.
Comparison compareSources(const std::vector<std::string>& sources, const ImportOptions& importOptions,
                          const CompareOptions& options);

/// All that `plateau compare` takes, but for the flags of reports.
struct CompareFlags {
    std::vector<std::string> sources;
    ImportOptions importOptions;
    CompareOptions options;
    bool gated = false;
    bool plateauOnly = false;
    bool json = false;
    /// Whether the view's pins name one cell to show with its code.
    bool diff = false;

    void addTo(Flags& flags);
    Comparison compare() const { return compareSources(sources, importOptions, options); }
    /// Empty unless it was asked for.
    std::optional<Gate> gate(const Comparison& comparison) const;
    /// The full report, with places for its figures.
    doc::Document report(const Comparison& comparison) const;
};

} // namespace plateau
