#pragma once

#include "core/analysis/analysis.h"
#include "core/report/document.h"

namespace plateau {

/// The whole report on a sweep. Each figure's subject is an index into the analysis's groups.
doc::Document sweepDocument(const Analysis& analysis);

/// The machine, the builds and the source of a sweep, as labels and their values.
doc::Table provenanceTable(const Sweep& sweep);
/// A paragraph for each.
void addWarnings(doc::Document& document, const std::vector<Warning>& warnings);

} // namespace plateau
