// C = A * B in FP32 on square, row-major matrices whose size every tile divides.
//
// A block computes BM x BN of C from slices that are BK deep, and each thread TM x TN of that. Global memory
// is read VEC floats at a time. PAD spreads the transposed slice of A over the banks, and with BUFFERS = 2
// the next slice is fetched while this one is multiplied. MIN_BLOCKS caps the registers, so that so many
// blocks fit an SM.

constexpr int threadsAcross = BN / TN;
constexpr int threadsDown = BM / TM;
constexpr int threads = threadsAcross * threadsDown;

struct alignas(4 * VEC) Pack {
    float x[VEC];
};

// One thread's share of a slice of ROWS x COLUMNS, on its way from global to shared memory.
template <int ROWS, int COLUMNS>
struct Share {
    static constexpr int packs = ROWS * COLUMNS / VEC;
    static constexpr int turns = (packs + threads - 1) / threads;
    Pack held[turns];

    template <typename Visit>
    __device__ void forEach(Visit visit) {
#pragma unroll
        for (int turn = 0; turn < turns; ++turn) {
            const int pack = turn * threads + threadIdx.x;
            if (packs % threads == 0 || pack < packs)
                visit(held[turn], pack * VEC / COLUMNS, pack * VEC % COLUMNS);
        }
    }

    __device__ void fetch(const float* from, int n) {
        forEach([&](Pack& pack, int row, int column) {
            pack = *reinterpret_cast<const Pack*>(from + row * n + column);
        });
    }
};

// A thread's rows and columns come in runs of four, so that a warp reads adjacent float4s.
template <int COUNT>
__device__ void readRuns(float (&to)[COUNT], const float* from, int stride) {
#pragma unroll
    for (int run = 0; run < COUNT / 4; ++run) {
        const float4 four = *reinterpret_cast<const float4*>(from + 4 * run * stride);
        to[4 * run] = four.x;
        to[4 * run + 1] = four.y;
        to[4 * run + 2] = four.z;
        to[4 * run + 3] = four.w;
    }
}

extern "C" __global__ void __launch_bounds__(threads, MIN_BLOCKS)
    gemm(float* __restrict__ C, const float* __restrict__ A, const float* __restrict__ B, int n) {
    __shared__ __align__(16) float slicesOfA[BUFFERS][BK][BM + PAD];
    __shared__ __align__(16) float slicesOfB[BUFFERS][BK][BN];
    const int top = threadIdx.x / threadsAcross * 4;
    const int left = threadIdx.x % threadsAcross * 4;
    A += blockIdx.y * BM * n;
    B += blockIdx.x * BN;
    C += (blockIdx.y * BM + top) * n + blockIdx.x * BN + left;

    Share<BM, BK> ofA;
    Share<BK, BN> ofB;
    const auto fetch = [&](int depth) {
        ofA.fetch(A + depth, n);
        ofB.fetch(B + depth * n, n);
    };
    if (BUFFERS == 2)
        fetch(0);

    float sums[TM][TN] = {};
    for (int depth = 0, buffer = 0; depth < n; depth += BK, buffer = (buffer + 1) % BUFFERS) {
        if (BUFFERS == 1) {
            fetch(depth);
            __syncthreads();
        }
        ofA.forEach([&](const Pack& pack, int row, int column) {
#pragma unroll
            for (int i = 0; i < VEC; ++i)
                slicesOfA[buffer][column + i][row] = pack.x[i];
        });
        ofB.forEach([&](const Pack& pack, int row, int column) {
            *reinterpret_cast<Pack*>(&slicesOfB[buffer][row][column]) = pack;
        });
        __syncthreads();
        if (BUFFERS == 2 && depth + BK < n)
            fetch(depth + BK);
#pragma unroll
        for (int k = 0; k < BK; ++k) {
            float a[TM];
            float b[TN];
            readRuns(a, &slicesOfA[buffer][k][top], threadsDown);
            readRuns(b, &slicesOfB[buffer][k][left], threadsAcross);
#pragma unroll
            for (int i = 0; i < TM; ++i)
#pragma unroll
                for (int j = 0; j < TN; ++j)
                    sums[i][j] += a[i] * b[j];
        }
    }

#pragma unroll
    for (int i = 0; i < TM; ++i)
#pragma unroll
        for (int j = 0; j < TN; j += 4)
            *reinterpret_cast<float4*>(C + (i / 4 * 4 * threadsDown + i % 4) * n + j * threadsAcross) =
                make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
}
