#pragma once

// The line under an exported figure: device, shape, build, timing scope, repeats and spread.

#include "core/analysis/analysis.h"

#include <QString>

namespace plateau::ui {

/// Of one group, with `more` facts at the end. Empty ones are left out.
QString groupCaption(const Grid& grid, std::vector<std::string> more = {});
/// Of the same cells on several shapes.
QString groupsCaption(const std::vector<GroupAnalysis>& shapes, std::vector<std::string> more);
/// Of any of the table's groups that were seen with the view of `own`, and these measurements of theirs.
QString groupsCaption(const Grid& own, const std::vector<std::size_t>& groups,
                      const std::vector<Summary>& summaries, std::vector<std::string> more);

} // namespace plateau::ui
