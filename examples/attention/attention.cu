#include <attention/kernels.cuh>

namespace attention {

// What Plateau calls: the spec's arguments in their order, then the stream.
template <int BM, int BN, int Width>
void forward(const float* q, const float* k, const float* v, float* out, float* partials, int heads,
             int length, int splits, cudaStream_t stream) {
    const Params params{q, k, v, out, partials, heads, length, splits, softmaxScale(Width)};
    attend<BM, BN, Width><<<dim3((length + BM - 1) / BM, heads, splits), BM, 0, stream>>>(params);
    merge<Width><<<heads * length, Width, 0, stream>>>(params);
}

} // namespace attention
