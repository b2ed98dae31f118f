#include "gpu/cublas.h"

namespace plateau::gpu {
namespace {

// From cublas_api.h and library_types.h, which are a large download for so few stable constants.
using CublasHandle = void*;
using GemmEx = int (*)(CublasHandle, int transposeA, int transposeB, int m, int n, int k, const void* alpha,
                       const void* a, int typeA, int lda, const void* b, int typeB, int ldb, const void* beta,
                       void* c, int typeC, int ldc, int computeType, int algorithm);
constexpr int compute32 = 68;
constexpr int compute64 = 70;
constexpr int defaultAlgorithm = -1;
constexpr int disallowReducedPrecisionReduction = 16;

int cudaDataType(ElementType type) {
    constexpr std::array codes{2, 14, 0, 1}; // float16, bfloat16, float32, float64
    return codes.at(static_cast<std::size_t>(type));
}

void requireCublas(int status, const char* function) {
    if (status != 0)
        throw Error("the cuBLAS reference failed: {} returned status {}", function, status);
}

} // namespace

void cublasGemm(const SharedLibrary& library, CUstream stream, const Gemm& gemm, ElementType in,
                ElementType out, const std::byte* a, const std::byte* b, std::byte* c) {
    CublasHandle handle = nullptr;
    requireCublas(library.require<int (*)(CublasHandle*)>("cublasCreate_v2")(&handle), "cublasCreate");
    const std::unique_ptr<void, int (*)(CublasHandle)> owner(
        handle, library.require<int (*)(CublasHandle)>("cublasDestroy_v2"));
    requireCublas(library.require<int (*)(CublasHandle, CUstream)>("cublasSetStream_v2")(handle, stream),
                  "cublasSetStream");
    requireCublas(library.require<int (*)(CublasHandle, int)>("cublasSetMathMode")(
                      handle, disallowReducedPrecisionReduction),
                  "cublasSetMathMode");

    // cuBLAS is column-major, where a row-major C = A·B reads as its transpose, B·A.
    Gemm shape = gemm;
    if (gemm.rowMajor) {
        std::swap(a, b);
        std::swap(shape.m, shape.n);
        std::swap(shape.transposeA, shape.transposeB);
    }
    const bool isDouble = in == ElementType::float64;
    const auto alpha = static_cast<float>(gemm.alpha);
    const auto beta = static_cast<float>(gemm.beta);
    requireCublas(library.require<GemmEx>("cublasGemmEx")(
                      handle, shape.transposeA ? 1 : 0, shape.transposeB ? 1 : 0, shape.m, shape.n, shape.k,
                      isDouble ? static_cast<const void*>(&gemm.alpha) : &alpha, a, cudaDataType(in),
                      shape.transposeA ? shape.k : shape.m, b, cudaDataType(in),
                      shape.transposeB ? shape.n : shape.k,
                      isDouble ? static_cast<const void*>(&gemm.beta) : &beta, c, cudaDataType(out), shape.m,
                      isDouble ? compute64 : compute32, defaultAlgorithm),
                  "cublasGemmEx");
    PLATEAU_CU(cuStreamSynchronize, stream);
}

} // namespace plateau::gpu
