#pragma once

// The findings as `report --json` gives them. This header is heavy: include it from source files only.

#include "core/analysis/analysis.h"
#include "core/model/json.h"

namespace plateau {

Json pinsJson(const std::vector<Pin>& pins);
Json edgesJson(const Grid& grid, const Reading& reading);
/// Null where nothing was measured.
Json pickJson(const Reading& reading);
/// Adds a group's baselines, block-size curve, rules, axis effects, times and next steps.
void addGroupFindings(const Analysis& analysis, const GroupAnalysis& group, Json& json);
/// Adds what is found across shapes and sizes.
void addSweepFindings(const Analysis& analysis, Json& json);

} // namespace plateau
