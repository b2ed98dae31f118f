#pragma once

#include "core/compare/comparison.h"
#include "core/report/document.h"

namespace plateau {

/// For a terminal.
std::string textComparison(const Comparison& comparison, const std::optional<Gate>& gate = std::nullopt);
/// For scripts. docs/reference.md lists the fields, which are a contract.
std::string jsonComparison(const Comparison& comparison, const std::optional<Gate>& gate = std::nullopt);

/// One cell side by side, for a terminal.
std::string textOfCell(const Comparison& comparison, const GroupComparison& group, const ComparedCell& cell);

/// What the terminal shows, for a pull request or a CI log. It has no figures.
doc::Document comparisonSummary(const Comparison& comparison, const std::optional<Gate>& gate);
/// The full report. A figure's subject is its group's position. `command` is the line that reproduces it.
doc::Document comparisonReport(const Comparison& comparison, const std::optional<Gate>& gate,
                               const std::string& command);

} // namespace plateau
