#pragma once

#include "core/spec/spec.h"

namespace plateau {

/// Throws on the first expression or {name} that does not parse, uses an unknown name, or varies with the
/// axes where all cells must agree.
void checkExpressions(const Spec& spec);

} // namespace plateau
