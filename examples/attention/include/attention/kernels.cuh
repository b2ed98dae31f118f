#pragma once

#include "params.h"

namespace attention {

// One thread owns one query and walks its split of the keys, BN at a time, with a running softmax.
template <int BM, int BN, int Width>
__global__ void __launch_bounds__(BM) attend(Params p) {
    __shared__ __align__(16) float keys[BN][Width];
    __shared__ __align__(16) float values[BN][Width];
    const int query = blockIdx.x * BM + threadIdx.x;
    const size_t headStart = static_cast<size_t>(blockIdx.y) * p.length;
    const int perSplit = (p.length + p.splits - 1) / p.splits;
    const int end = min(p.length, static_cast<int>(blockIdx.z + 1) * perSplit);

    float q[Width];
    float sum[Width] = {};
#pragma unroll
    for (int d = 0; d < Width; ++d)
        q[d] = query < p.length ? p.q[(headStart + query) * Width + d] * p.scale : 0;
    float greatest = -INFINITY;
    float total = 0;

    for (int first = blockIdx.z * perSplit; first < end; first += BN) {
        for (int i = threadIdx.x; i < BN * Width; i += BM) {
            const bool exists = first + i / Width < end;
            keys[i / Width][i % Width] = exists ? p.k[(headStart + first) * Width + i] : 0;
            values[i / Width][i % Width] = exists ? p.v[(headStart + first) * Width + i] : 0;
        }
        __syncthreads();
        float scores[BN];
        const float before = greatest;
#pragma unroll
        for (int j = 0; j < BN; ++j) {
            scores[j] = first + j < end ? 0 : -INFINITY;
#pragma unroll
            for (int d = 0; d < Width; ++d)
                scores[j] += q[d] * keys[j][d];
            greatest = fmaxf(greatest, scores[j]);
        }
        const float shrink = __expf(before - greatest);
        total *= shrink;
#pragma unroll
        for (int d = 0; d < Width; ++d)
            sum[d] *= shrink;
#pragma unroll
        for (int j = 0; j < BN; ++j) {
            const float weight = __expf(scores[j] - greatest);
            total += weight;
#pragma unroll
            for (int d = 0; d < Width; ++d)
                sum[d] += weight * values[j][d];
        }
        __syncthreads();
    }

    if (query >= p.length)
        return;
    float* partial =
        p.partials + (static_cast<size_t>(blockIdx.z) * p.heads * p.length + headStart + query) * (Width + 2);
#pragma unroll
    for (int d = 0; d < Width; ++d)
        partial[d] = sum[d];
    partial[Width] = greatest;
    partial[Width + 1] = total;
}

// One block merges the splits of one query.
template <int Width>
__global__ void merge(Params p) {
    const size_t stride = static_cast<size_t>(gridDim.x) * (Width + 2);
    const float* partial = p.partials + static_cast<size_t>(blockIdx.x) * (Width + 2);
    float greatest = -INFINITY;
    for (int split = 0; split < p.splits; ++split)
        greatest = fmaxf(greatest, partial[split * stride + Width]);
    float sum = 0;
    float total = 0;
    for (int split = 0; split < p.splits; ++split, partial += stride) {
        const float weight = __expf(partial[Width] - greatest);
        sum += weight * partial[threadIdx.x];
        total += weight * partial[Width + 1];
    }
    p.out[static_cast<size_t>(blockIdx.x) * Width + threadIdx.x] = sum / total;
}

} // namespace attention
