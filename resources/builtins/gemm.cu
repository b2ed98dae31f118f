// C = alpha * A * B + beta * C in FP32, row-major, for any m, n and k.
//
// A block computes a BM x BN tile of C in steps of BK along k. Each thread holds 8 x 8 results as four 4 x 4
// quadrants half a tile apart, so that neighbouring threads read neighbouring words of shared memory. While
// one pair of shared tiles is multiplied, the next pair travels from global memory into registers.

static_assert(BM % 8 == 0 && BN % 8 == 0 && BK % 4 == 0, "BM and BN must be multiples of 8, and BK of 4");

constexpr int threads = BM * BN / 64;
// A is stored transposed. The padding spreads its stores over the banks.
constexpr int strideA = BM + 4;
constexpr int stageFloats = BK * (strideA + BN);

// Four floats from (row, column) on.
__device__ __forceinline__ float4 load4(const float* matrix, int columns, int row, int column) {
    return *reinterpret_cast<const float4*>(matrix + static_cast<size_t>(row) * columns + column);
}

// The same for a block on the matrix's rim, where they may be unaligned or missing.
__device__ __forceinline__ float4 loadRim(const float* matrix, int rows, int columns, int row, int column) {
    const float* from = matrix + static_cast<size_t>(row) * columns + column;
    const int left = row < rows ? columns - column : 0;
    return make_float4(left > 0 ? from[0] : 0, left > 1 ? from[1] : 0, left > 2 ? from[2] : 0,
                       left > 3 ? from[3] : 0);
}

// One thread's share of a Rows x Columns tile, on its way from global to shared memory.
template <int Rows, int Columns>
struct Share {
    static constexpr int across = Columns / 4;
    static constexpr int total = Rows * across;
    static constexpr int count = (total + threads - 1) / threads;
    float4 values[count];

    template <typename Visit>
    __device__ __forceinline__ void forEach(Visit visit) {
#pragma unroll
        for (int i = 0; i < count; ++i) {
            const int index = i * threads + threadIdx.x;
            if (total % threads == 0 || index < total)
                visit(values[i], index / across, index % across * 4);
        }
    }
};

__device__ __forceinline__ void multiply(const float* A, const float* B, int m, int n, int k, bool inside,
                                         float (&sums)[8][8]) {
    extern __shared__ float4 shared[];
    const int top = blockIdx.y * BM;
    const int left = blockIdx.x * BN;
    const int myRow = threadIdx.x / (BN / 8) * 4;
    const int myColumn = threadIdx.x % (BN / 8) * 4;
    Share<BM, BK> nextA;
    Share<BK, BN> nextB;
    const auto fetch = [&](int depth) {
        if (inside) {
            nextA.forEach(
                [&](float4& v, int row, int column) { v = load4(A, k, top + row, depth + column); });
            nextB.forEach(
                [&](float4& v, int row, int column) { v = load4(B, n, depth + row, left + column); });
        } else {
            nextA.forEach(
                [&](float4& v, int row, int column) { v = loadRim(A, m, k, top + row, depth + column); });
            nextB.forEach(
                [&](float4& v, int row, int column) { v = loadRim(B, k, n, depth + row, left + column); });
        }
    };

    fetch(0);
    for (int depth = 0, stage = 0; depth < k; depth += BK, stage ^= 1) {
        float* tileA = reinterpret_cast<float*>(shared) + stage * stageFloats;
        float* tileB = tileA + BK * strideA;
        nextA.forEach([&](float4& v, int row, int column) {
            float* to = tileA + column * strideA + row;
            to[0] = v.x;
            to[strideA] = v.y;
            to[2 * strideA] = v.z;
            to[3 * strideA] = v.w;
        });
        nextB.forEach([&](float4& v, int row, int column) {
            *reinterpret_cast<float4*>(tileB + row * BN + column) = v;
        });
        // One barrier is enough: a thread can be at most one stage ahead of the slowest.
        __syncthreads();
        if (depth + BK < k)
            fetch(depth + BK);

#pragma unroll
        for (int step = 0; step < BK; ++step) {
            __align__(16) float a[8], b[8];
#pragma unroll
            for (int half = 0; half < 2; ++half) {
                reinterpret_cast<float4*>(a)[half] =
                    *reinterpret_cast<float4*>(tileA + step * strideA + half * BM / 2 + myRow);
                reinterpret_cast<float4*>(b)[half] =
                    *reinterpret_cast<float4*>(tileB + step * BN + half * BN / 2 + myColumn);
            }
#pragma unroll
            for (int i = 0; i < 8; ++i)
#pragma unroll
                for (int j = 0; j < 8; ++j)
                    sums[i][j] += a[i] * b[j];
        }
    }
}

extern "C" __global__ void __launch_bounds__(threads)
    gemm(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C, int m, int n, int k,
         float alpha, float beta) {
    const int top = blockIdx.y * BM;
    const int left = blockIdx.x * BN;
    const bool inside = top + BM <= m && left + BN <= n && n % 4 == 0 && k % BK == 0;
    float sums[8][8] = {};
    multiply(A, B, m, n, k, inside, sums);

#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const int row = top + i / 4 * (BM / 2) + threadIdx.x / (BN / 8) * 4 + i % 4;
#pragma unroll
        for (int half = 0; half < 2; ++half) {
            const int column = left + half * (BN / 2) + threadIdx.x % (BN / 8) * 4;
            float* to = C + static_cast<size_t>(row) * n + column;
            const float* sum = sums[i] + half * 4;
            // With beta = 0, C may hold anything, NaN included, so it is not read.
            if (inside) {
                const float4 old = beta == 0 ? float4{} : *reinterpret_cast<float4*>(to);
                *reinterpret_cast<float4*>(to) =
                    make_float4(alpha * sum[0] + beta * old.x, alpha * sum[1] + beta * old.y,
                                alpha * sum[2] + beta * old.z, alpha * sum[3] + beta * old.w);
            } else {
#pragma unroll
                for (int j = 0; j < 4; ++j)
                    if (row < m && column + j < n)
                        to[j] = alpha * sum[j] + (beta == 0 ? 0 : beta * to[j]);
            }
        }
    }
}
