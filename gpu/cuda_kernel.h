#pragma once

#include "gpu/context.h"

namespace plateau::gpu {

/// A __global__ function from a cubin, or a host function from a library that nvcc built.
std::unique_ptr<Kernel> loadKernel(Context& context, const CachedBinary& binary, CompilerKind compiler);

} // namespace plateau::gpu
