#pragma once

#include "core/worker/protocol.h"

namespace plateau {

/// The locks are files in $PLATEAU_LOCKS, held for as long as these stay open. Empty where one is taken.
std::optional<std::vector<Descriptor>> tryLocks(const protocol::Lock& request);

} // namespace plateau
