#pragma once

#include "core/spec/job.h"
#include "gpu/driver.h"

namespace plateau::gpu {

/// Queues C = alpha · op(A) · op(B) + beta · C through `library`, which is cuBLAS, with full-precision sums
/// and no TF32. It returns when the result is there.
void cublasGemm(const SharedLibrary& library, CUstream stream, const Gemm& gemm, ElementType in,
                ElementType out, const std::byte* a, const std::byte* b, std::byte* c);

} // namespace plateau::gpu
