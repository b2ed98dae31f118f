#pragma once

#include "app/flags.h"
#include "core/analysis/data/view.h"

namespace plateau {

/// --axes, --where, --others, --metric, --elements, --rule, --size-axis and --tolerance.
void addViewFlags(Flags& flags, View& view);

/// "NAME=VALUE".
Pin parsePin(const std::string& text);

} // namespace plateau
