#pragma once

#include "gpu/context.h"

namespace plateau::gpu {

/// The GEMM of `library`, which is cuBLAS, in its default mode: FP32 sums, and no TF32.
std::unique_ptr<Kernel> loadCublas(Context& context, const SharedLibrary& library, const CompileUnit& unit);

} // namespace plateau::gpu
