#pragma once

// The tables of a comparison's summary and report. Each is without rows where there is nothing to show.

#include "core/compare/comparison.h"
#include "core/report/document.h"

namespace plateau {

/// The cells with this verdict, the largest changes first, but those of the first build's plateau before all.
doc::Table changeTable(const GroupComparison& group, Change change, std::size_t limit);
/// The cells on either build's plateau, with both builds' figures.
doc::Table plateausTable(const GroupComparison& group, std::size_t limit);
doc::Table edgesTable(const GroupComparison& group);
doc::Table failuresTable(const GroupComparison& group);
doc::Table differencesTable(const Comparison& comparison);
/// A line for each group.
doc::Table groupsTable(const Comparison& comparison);
/// Where each sweep came from: its machine, build and command.
doc::Table originsTable(const Comparison& comparison);

} // namespace plateau
