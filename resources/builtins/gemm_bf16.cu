// C = A * B' in BF16 with FP32 sums on Hopper's tensor cores. A is m x k and B is n x k, both row-major.
//
// One block stays on each SM and works through BM x BN tiles of C. Its warpgroups have separate jobs: the
// producer has the TMA fill a ring of STAGES pieces of A and B, each BK deep, and CONSUMERS_M x CONSUMERS_N
// consumers multiply them. The producer runs on into the next tile while the consumers store the last.
// A cluster is CLUSTER_M x CLUSTER_N blocks on neighbouring tiles. Two blocks that need the same piece each
// fetch half of it for both, which spares the L2 cache.

#include "gemm_hopper.cuh"

constexpr int consumers = CONSUMERS_M * CONSUMERS_N;
constexpr int threads = 128 * (consumers + 1);
constexpr int clusterSize = CLUSTER_M * CLUSTER_N;
// A consumer's part of the tile is slabs of 64 rows, one wgmma each.
constexpr int slabs = BM / CONSUMERS_M / 64;
constexpr int slabWidth = BN / CONSUMERS_N;

static_assert(BM % (64 * CONSUMERS_M) == 0 && BN % (BOX_N * CONSUMERS_N) == 0 && BK % BOX_K == 0,
              "BM must be a multiple of 64, BN of 32 and BK of 16");
static_assert(slabWidth <= 256 && slabs * slabWidth / 2 <= 192, "the tile's sums do not fit in registers");
static_assert(CLUSTER_M <= 2 && CLUSTER_N <= 2, "a cluster is at most 2 x 2 blocks");

// Registers per thread, in steps of 8. All start with an equal share, which is enough for a lone consumer.
constexpr int equalShare = 65536 / threads / 8 * 8;
constexpr int producerRegisters = 40;
constexpr int consumerRegisters = (equalShare + (equalShare - producerRegisters) / consumers) / 8 * 8;

// A swizzled row is at most 128 bytes, so a stage is BK / BOX_K boxes of A, each followed by one of B.
constexpr int rowBytes = 2 * BOX_K;
constexpr int stageBytes = 2 * BK * (BM + BN);
// Each consumer warp sends its results out through two boxes of 16 x BOX_N in turn.
constexpr int resultBoxBytes = 2 * 16 * 64;

// The ring in shared memory, and one thread's place on it. The boxes for results and the barriers follow it.
struct Ring {
    unsigned start;
    int stage = 0;
    int lap = 0;

    __device__ unsigned data() const { return start + stage * stageBytes; }
    __device__ unsigned resultBox(int index) const {
        return start + STAGES * stageBytes + index * resultBoxBytes;
    }
    // Ends a phase when the stage's bytes have all arrived.
    __device__ unsigned filled() const { return resultBox(8 * consumers) + 8 * stage; }
    // Ends a phase when every consumer warp of the cluster has done with the stage.
    __device__ unsigned emptied() const { return filled() + 8 * STAGES; }

    __device__ void advance() {
        if (++stage == STAGES) {
            stage = 0;
            lap ^= 1;
        }
    }
};

// This block's place in its cluster.
__device__ inline int clusterRow() {
    return blockIdx.x / CLUSTER_N % CLUSTER_M;
}

__device__ inline int clusterColumn() {
    return blockIdx.x % CLUSTER_N;
}

// Calls visit(top, left) for each of this block's tiles. They are numbered down the columns of bands, so
// that those in work at one time form a near square, and share their rows of A and B in L2.
template <typename Visit>
__device__ inline void forEachTile(int m, int n, Visit visit) {
    constexpr int bandRows = 8;
    const int rows = (m - 1) / (BM * CLUSTER_M) + 1;
    const int columns = (n - 1) / (BN * CLUSTER_N) + 1;
    for (int tile = blockIdx.x / clusterSize; tile < rows * columns; tile += gridDim.x / clusterSize) {
        const int bandTop = tile / (bandRows * columns) * bandRows;
        const int inBand = tile - bandTop * columns;
        const int height = min(bandRows, rows - bandTop);
        visit(((bandTop + inBand % height) * CLUSTER_M + clusterRow()) * BM,
              (inBand / height * CLUSTER_N + clusterColumn()) * BN);
    }
}

// One thread's work.
__device__ inline void produce(Ring ring, const TensorMap& mapA, const TensorMap& mapB, int m, int n, int k) {
    // By their ranks, the blocks that need the same rows of A, and those that need the same of B.
    const unsigned short myRow = (CLUSTER_N > 1 ? 3 : 1) << clusterRow() * CLUSTER_N;
    const unsigned short myColumn = (1 | 1 << CLUSTER_N) << clusterColumn();
    const int myRowsOfA = clusterColumn() * (BM / CLUSTER_N);
    const int myRowsOfB = clusterRow() * (BN / CLUSTER_M);
    forEachTile(m, n, [&](int top, int left) {
        for (int depth = 0; depth < k; depth += BK, ring.advance()) {
            // On the first lap this asks for the phase before the first, which counts as over.
            awaitPhase(ring.emptied(), ring.lap ^ 1);
            arriveExpecting(ring.filled(), stageBytes);
#pragma unroll
            for (int x = 0; x < BK; x += BOX_K) {
                const unsigned boxA = ring.data() + 2 * x * (BM + BN);
                const unsigned boxB = boxA + BM * rowBytes;
                loadBox<(CLUSTER_N > 1)>(boxA + myRowsOfA * rowBytes, mapA, depth + x, top + myRowsOfA,
                                         ring.filled(), myRow);
                loadBox<(CLUSTER_M > 1)>(boxB + myRowsOfB * rowBytes, mapB, depth + x, left + myRowsOfB,
                                         ring.filled(), myColumn);
            }
        }
    });
}

// A warp stores 16 x BOX_N sums at (top, left) of C.
__device__ inline void storeSums(const float* sums, unsigned box, const TensorMap& mapC, int top, int left) {
    const int lane = threadIdx.x % 32;
    awaitStores<1>();
    __syncwarp();
#pragma unroll
    for (int square = 0; square < BOX_N / 16; ++square) {
        // The swizzle permutes a row's 16-byte chunks by the number of the 128 bytes in which it lies.
        const int chunk = (2 * square + lane / 16) ^ (lane % 8 * BOX_N / 64);
        storeSquare(box + lane % 16 * 2 * BOX_N + chunk * 16, sums + 8 * square);
    }
    publishWrites();
    __syncwarp();
    if (lane == 0)
        storeBox(mapC, left, top, box);
}

__device__ inline void consume(Ring ring, int warp, const TensorMap& mapC, int m, int n, int k) {
    const int myTop = warp / 4 / CONSUMERS_N * slabs * 64;
    const int myLeft = warp / 4 % CONSUMERS_N * slabWidth;
    float sums[slabs][slabWidth / 2];
    int turn = 0;
    forEachTile(m, n, [&](int top, int left) {
#pragma unroll 1
        for (int depth = 0; depth < k; depth += BK, ring.advance()) {
            const auto a = describeOperand<rowBytes>(ring.data() + myTop * rowBytes);
            const auto b = describeOperand<rowBytes>(ring.data() + (BM + myLeft) * rowBytes);
            awaitPhase(ring.filled(), ring.lap);
            beginProducts();
#pragma unroll
            for (int x = 0; x < BK; x += 16) {
                // A description counts its address in units of 16 bytes.
                const int offset = (x / BOX_K * (BM + BN) * rowBytes + x % BOX_K * 2) / 16;
#pragma unroll
                for (int slab = 0; slab < slabs; ++slab)
                    multiply(sums[slab], a + offset + slab * 64 * rowBytes / 16, b + offset,
                             x > 0 || depth > 0);
            }
            // Waiting at once frees the stage early, and the other consumer keeps the tensor cores busy.
            awaitProducts();
            if (const int block = threadIdx.x % 32; block < clusterSize)
                arriveInBlock(ring.emptied(), block);
        }
#pragma unroll
        for (int slab = 0; slab < slabs; ++slab) {
            pin(sums[slab]);
#pragma unroll
            for (int x = 0; x < slabWidth; x += BOX_N, turn ^= 1)
                storeSums(sums[slab] + x / 2, ring.resultBox(2 * warp + turn), mapC,
                          top + myTop + slab * 64 + warp % 4 * 16, left + myLeft + x);
        }
    });
    awaitStores<0>();
}

// The matrices are reached only through their maps.
extern "C" __global__ void __launch_bounds__(threads, 1)
    gemm(const void* /*A*/, const void* /*B*/, void* /*C*/, const __grid_constant__ TensorMap mapA,
         const __grid_constant__ TensorMap mapB, const __grid_constant__ TensorMap mapC, int m, int n,
         int k) {
    extern __shared__ __align__(1024) char memory[];
    const Ring ring{static_cast<unsigned>(__cvta_generic_to_shared(memory))};
    if (threadIdx.x < STAGES) {
        const Ring mine{ring.start, static_cast<int>(threadIdx.x)};
        initBarrier(mine.filled(), 1);
        initBarrier(mine.emptied(), 4 * consumers * clusterSize);
    } else if (threadIdx.x == threads - 1) {
        prefetchMap(mapA);
        prefetchMap(mapB);
        prefetchMap(mapC);
    }
    syncCluster();

    // The shuffle tells the compiler that the number is the same in all lanes.
    const int warp = __shfl_sync(~0U, threadIdx.x / 32, 0);
    if (warp < 4 * consumers) {
        if constexpr (consumers > 1)
            raiseRegistersTo<consumerRegisters>();
        consume(ring, warp, mapC, m, n, k);
    } else {
        if constexpr (consumers > 1)
            lowerRegistersTo<producerRegisters>();
        if (threadIdx.x % 128 == 0)
            produce(ring, mapA, mapB, m, n, k);
    }
    // A block must outlive the others' arrivals at its barriers.
    __syncwarp();
    syncCluster();
}
