#pragma once

#include "core/analysis/data/configuration_table.h"

namespace plateau {

/// Where several cards shared a sweep, names those that were slower than the fastest at the cells that they
/// all measured.
std::vector<Warning> slowCardWarnings(const ConfigurationTable& table);

} // namespace plateau
