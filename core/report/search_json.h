#pragma once

#include "core/model/json.h"
#include "core/report/search_summary.h"

namespace plateau {

/// Null for a whole grid.
Json searchJson(const std::optional<SearchSummary>& summary);

} // namespace plateau
