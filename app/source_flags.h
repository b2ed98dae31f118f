#pragma once

#include "app/flags.h"
#include "core/analysis/analysis.h"
#include "core/formats/import.h"

namespace plateau {

/// A SOURCE with the flags that say how to read it and how to look at it.
struct SourceFlags {
    std::string source;
    ImportOptions options;
    View view;

    /// Adds SOURCE, the import flags and the view's flags.
    void addTo(Flags& flags);
    /// --metric names a column where the source is a file that has it, and a throughput otherwise.
    Analysis analyse() const;
};

} // namespace plateau
