#pragma once

#include "core/analysis/data/configuration_table.h"
#include "core/model/json.h"

namespace plateau {

/// Null for a whole grid.
Json searchJson(const ConfigurationTable& table);

} // namespace plateau
