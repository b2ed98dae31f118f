#pragma once

#include "core/analysis/data/configuration_table.h"

namespace plateau {

/// Where several cards shared a sweep, those that were slower than the fastest at the cells that they all
/// measured.
std::vector<SlowCard> findSlowCards(const ConfigurationTable& table);
Warning warningOf(const SlowCard& card);

} // namespace plateau
