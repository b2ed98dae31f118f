#pragma once

#include "core/spec/toml_table.h"

namespace plateau {

/// Reads [kernel], [launch], [[argument]], [work] and [reference] into a spec that has its axes and shapes.
void parseKernelTables(const TomlValue& root, Spec& spec);

} // namespace plateau
