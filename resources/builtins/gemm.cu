// C = alpha * A * B + beta * C in FP32 on CUDA cores, row-major, for any m, n and k.
//
// A block computes a BM x BN tile of C, and each of its warps a WM x WN part of that. Shared memory holds a
// ring of STAGES pieces of A and B, each BK deep: while one is multiplied, the others are being filled. The
// spec also defines VECTOR, the floats of B or C that one access moves: 4 where n keeps rows aligned, else 1.

#include "gemm_copies.cuh"

static_assert(WM % 16 == 0 && WN % 32 == 0 && BM % WM == 0 && BN % WN == 0 && BK % 2 == 0 && STAGES >= 2,
              "BM must be a multiple of 16, BN of 32 and BK of 2, and STAGES at least 2");

__device__ constexpr int gcd(int a, int b) {
    return b == 0 ? a : gcd(b, a % b);
}

constexpr int threads = BM / WM * (BN / WN) * 32;
// The lanes of a warp stand in 4 rows of 8. Each holds TM x TN sums, as 4 x 4 squares 16 rows and 32 columns
// apart, so that the warp reads neighbouring words of shared memory.
constexpr int TM = WM / 4;
constexpr int TN = WN / 8;

// A stage consists of slices. The main loop is unrolled over one slice, so that its code and its registers do
// not grow with BK. A slice holds A transposed, with padding that spreads the copies over the banks, then B.
constexpr int sliceDepth = gcd(BK, 16);
constexpr int strideA = BM + 4;
constexpr int floatsOfA = sliceDepth * strideA;
constexpr int sliceBytes = 4 * (floatsOfA + sliceDepth * BN);

// Moves a place in the ring on by one slice, and returns how far it moved.
__device__ inline int nextSlice(int& place) {
    constexpr int last = (STAGES * BK / sliceDepth - 1) * sliceBytes;
    const int jump = place == last ? -last : sliceBytes;
    place += jump;
    return jump;
}

// Eight lanes take a 32-byte sector of A. A thread keeps to few rows of B, as each row needs its own address.
using WindowOfA = Window<threads, BM, sliceDepth, 1, gcd(sliceDepth, 8), 1, strideA>;
using WindowOfB =
    Window<threads, sliceDepth, BN, VECTOR, gcd(BN / VECTOR, threads / gcd(threads / 8, sliceDepth)), BN, 1>;

// What a lane needs of A and B for one step along k.
struct Operands {
    Floats<4> a[TM / 4];
    Floats<4> b[TN / 4];

    __device__ void load(unsigned fromA, unsigned fromB, int step) {
#pragma unroll
        for (int i = 0; i < TM / 4; ++i)
            a[i] = floatsAt<4>(fromA + 4 * (step * strideA + 16 * i));
#pragma unroll
        for (int j = 0; j < TN / 4; ++j)
            b[j] = floatsAt<4>(fromB + 4 * (step * BN + 32 * j));
    }

    // In a zigzag each product shares a factor with the one before, which spares the register file a read.
    __device__ void addTo(float (&sums)[TM][TN]) const {
#pragma unroll
        for (int i = 0; i < TM; ++i) {
#pragma unroll
            for (int turn = 0; turn < TN; ++turn) {
                const int j = i % 2 == 0 ? turn : TN - 1 - turn;
                sums[i][j] += a[i / 4].at[i % 4] * b[j / 4].at[j % 4];
            }
        }
    }
};

// A warp adds 16 x WN results to beta times the part of C at `corner`, of which only `rows` x `columns`
// exist.
__device__ inline void storeBand(const float* band, float* corner, long long stride, int rows, int columns,
                                 float beta) {
    // Several reads of C are under way at once.
    constexpr int batch = 4;
#pragma unroll 1
    for (int first = threadIdx.x % 32 * VECTOR; first < 16 * WN; first += batch * 32 * VECTOR) {
        Floats<VECTOR>* inC[batch];
        Floats<VECTOR> old[batch] = {};
        bool inside[batch];
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            const unsigned at = first + i * 32 * VECTOR;
            const int row = at / WN;
            const int column = at % WN;
            inC[i] = reinterpret_cast<Floats<VECTOR>*>(corner + row * stride + column);
            inside[i] = row < rows && column < columns;
            // With beta = 0, C may hold anything, NaN included, so it is not read.
            if (inside[i] && beta != 0)
                old[i] = *inC[i];
        }
#pragma unroll
        for (int i = 0; i < batch; ++i) {
            Floats<VECTOR> result = floatsAt<VECTOR>(band + first + i * 32 * VECTOR);
#pragma unroll
            for (int j = 0; j < VECTOR; ++j)
                result.at[j] += beta * old[i].at[j];
            if (inside[i])
                *inC[i] = result;
        }
    }
}

// The bound on blocks asks for 16 warps on each SM, which leaves a thread 128 registers.
extern "C" __global__ void __launch_bounds__(threads, threads < 512 ? 512 / threads : 1)
    gemm(const float* __restrict__ A, const float* __restrict__ B, float* __restrict__ C, int m, int n, int k,
         float alpha, float beta) {
    extern __shared__ __align__(16) float ring[];
    const int top = blockIdx.y * BM;
    const int left = blockIdx.x * BN;
    const int warp = threadIdx.x / 32;
    const int warpRow = warp / (BN / WN) * WM;
    const int warpColumn = warp % (BN / WN) * WN;
    // Shared memory serves 16-byte reads twice as fast when lanes 1 or 2 apart ask for the same address.
    const int laneRow = (threadIdx.x % 2 + threadIdx.x / 16 % 2 * 2) * 4;
    const int laneColumn = threadIdx.x / 2 % 8 * 4;

    WindowOfA windowA(A, m, k, top, 0, ring);
    WindowOfB windowB(B, k, n, 0, left, ring + floatsOfA);
    int filling = 0;
    const auto fetchSlice = [&] {
        const int jump = nextSlice(filling);
        windowA.copy();
        windowB.copy();
        windowA.slide(0, sliceDepth, jump);
        windowB.slide(sliceDepth, 0, jump);
    };
#pragma unroll 1
    for (int depth = sliceDepth; depth <= (STAGES - 1) * BK; depth += sliceDepth) {
        fetchSlice();
        if (depth % BK == 0)
            awaitCopies<STAGES - 2>();
    }
    __syncthreads();

    // Each step's operands are loaded during the step before, across the barrier too.
    float sums[TM][TN] = {};
    Operands operands[2];
    unsigned myA = sharedAddress(ring + warpRow + laneRow);
    unsigned myB = sharedAddress(ring + floatsOfA + warpColumn + laneColumn);
    operands[0].load(myA, myB, 0);
#pragma unroll 1
    for (int depth = 0, reading = 0; depth < k;) {
#pragma unroll
        for (int step = 1; step < sliceDepth; ++step) {
            operands[step % 2].load(myA, myB, step);
            if (step == 1)
                fetchSlice();
            operands[1 - step % 2].addTo(sums);
        }
        depth += sliceDepth;
        if (BK == sliceDepth || depth % BK == 0) {
            awaitCopies<STAGES - 2>();
            __syncthreads();
        }
        const int jump = nextSlice(reading);
        myA += jump;
        myB += jump;
        operands[0].load(myA, myB, 0);
        operands[1].addTo(sums);
    }
    awaitCopies<0>();
    __syncthreads();

    // The sums leave through shared memory, 16 rows at a time, so that C is accessed in whole lines.
    float* band = ring + warp * 16 * WN;
#pragma unroll 1
    for (int row = 0; row < WM; row += 16) {
#pragma unroll
        for (int i = 0; i < TM; ++i)
#pragma unroll
            for (int j = 0; j < TN; j += 4)
                if (const float* sum = sums[i] + j; i / 4 * 16 == row)
                    floatsAt<4>(band + (laneRow + i % 4) * WN + laneColumn +
                                8 * j) = {alpha * sum[0], alpha * sum[1], alpha * sum[2], alpha * sum[3]};
        __syncwarp();
        const long long bandTop = top + warpRow + row;
        storeBand(band, C + bandTop * n + left + warpColumn, n, m - bandTop, n - left - warpColumn, beta);
        __syncwarp();
    }
}
