#pragma once

#include "core/spec/job.h"

namespace plateau::gpu {

/// Writes a CUtensorMap to `to`. Throws CellFailure, naming the limit, where the copy engine would refuse it.
void encodeTensorMap(const TensorMap& map, ElementType type, std::byte* buffer, void* to);

} // namespace plateau::gpu
