#pragma once

// The tables that the terminal's report and the documents share.

#include "core/analysis/explain/cells_to_inspect.h"
#include "core/analysis/explain/energy.h"
#include "core/report/document.h"
#include "core/report/findings.h"

namespace plateau {

/// The first `limit` of the configurations, and the steadiest pick wherever it ranks.
doc::Table configurationTable(const Grid& grid, const Reading& reading, const Configurations& listed,
                              std::size_t limit);
/// The spikes, and those that are within the level but on no plateau; fastest first.
Configurations configurationsApart(const Reading& reading);
/// What each step from the reading's focus costs, the most dangerous first.
doc::Table stepTable(const Reading& reading);
/// Each edge with its loss, the median and spread of a typical configuration beyond it, and its cause.
doc::Table edgeTable(const Grid& grid, const Reading& reading);

struct FailureTally {
    Status status = Status::failed;
    /// That of the first. Reasons that differ only in their numbers are counted together.
    std::string reason;
    bool reasonsDiffer = false;
    std::size_t count = 0;
    /// Null for pruned configurations that are only counted.
    const Configuration* first = nullptr;
};

/// The commonest first.
std::vector<FailureTally> tallyFailures(const Grid& grid);
doc::Table failureTable(const Grid& grid);

doc::Table shapeTable(const AcrossShapes& across, std::size_t limit);
/// A row for each size and a column for each curve.
doc::Table sizeTable(const SizeChart& chart, std::size_t limit);
/// The largest changes first.
doc::Table counterTable(const Grid& grid, const ProfiledPair& pair, std::size_t limit);
doc::Table energyTable(const Grid& grid, const EnergyReading& energy);

} // namespace plateau
