// The Hopper instructions that gemm_bf16.cu uses, one small function each. Shared memory is addressed by
// 32-bit offsets, as the instructions take it.

#pragma once

struct alignas(64) TensorMap {
    unsigned char opaque[128];
};

// Waits for all threads of the cluster. It publishes new barriers, and no other writes.
__device__ inline void syncCluster() {
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

// All four warps of a warpgroup set their registers per thread together. What one gives up, others may take.

template <int Registers>
__device__ inline void lowerRegistersTo() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}

template <int Registers>
__device__ inline void raiseRegistersTo() {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

// Barriers in shared memory. A phase ends when all arrivals and all expected bytes have come.

__device__ inline void initBarrier(unsigned barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1; fence.mbarrier_init.release.cluster;"
                 :
                 : "r"(barrier), "r"(arrivals)
                 : "memory");
}

__device__ inline void arriveExpecting(unsigned barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                 : "memory");
}

// Arrives at the barrier of this offset in any block of the cluster.
__device__ inline void arriveInBlock(unsigned barrier, int block) {
    asm volatile("{ .reg .b32 there;"
                 "  mapa.shared::cluster.u32 there, %0, %1;"
                 "  mbarrier.arrive.shared::cluster.b64 _, [there]; }"
                 :
                 : "r"(barrier), "r"(block)
                 : "memory");
}

__device__ inline void awaitPhase(unsigned barrier, int parity) {
    asm volatile("{ .reg .pred over;"
                 "  again: mbarrier.try_wait.parity.shared::cta.b64 over, [%0], %1;"
                 "  @!over bra again; }"
                 :
                 : "r"(barrier), "r"(parity)
                 : "memory");
}

// The tensor memory accelerator (TMA). It reads zeros outside a matrix, and writes nothing there.

__device__ inline void prefetchMap(const TensorMap& map) {
    asm volatile("prefetch.tensormap [%0];" ::"l"(&map));
}

// Copies the box at (x, y) to this block, or to all blocks in the mask, and counts its bytes at each one's
// barrier.
template <bool Multicast>
__device__ inline void loadBox(unsigned to, const TensorMap& map, int x, int y, unsigned barrier,
                               unsigned short mask) {
    if (Multicast)
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     ".multicast::cluster [%0], [%1, {%2, %3}], [%4], %5;"
                     :
                     : "r"(to), "l"(&map), "r"(x), "r"(y), "r"(barrier), "h"(mask)
                     : "memory");
    else
        asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes"
                     " [%0], [%1, {%2, %3}], [%4];"
                     :
                     : "r"(to), "l"(&map), "r"(x), "r"(y), "r"(barrier)
                     : "memory");
}

// Lets the TMA see what this thread has written to shared memory.
__device__ inline void publishWrites() {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ inline void storeBox(const TensorMap& map, int x, int y, unsigned from) {
    asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                 "cp.async.bulk.commit_group;"
                 :
                 : "l"(&map), "r"(x), "r"(y), "r"(from)
                 : "memory");
}

// Waits until all but this thread's latest `Pending` stores have read their boxes.
template <int Pending>
__device__ inline void awaitStores() {
    asm volatile("cp.async.bulk.wait_group.read %0;" ::"n"(Pending) : "memory");
}

// Rounds a warp's 16 x 16 sums, eight in each lane, to BF16. Lane i gives the address of the left half of
// row i, and lane 16 + i that of its right half.
__device__ inline void storeSquare(unsigned to, const float* sums) {
    unsigned pairs[4];
#pragma unroll
    for (int i = 0; i < 4; ++i)
        asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pairs[i]) : "f"(sums[2 * i + 1]), "f"(sums[2 * i]));
    asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};"
                 :
                 : "r"(to), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3])
                 : "memory");
}

// The tensor cores (wgmma), which four warps drive together.

// Describes an operand whose rows are `RowBytes` (32, 64 or 128) long, and swizzled over that width.
template <int RowBytes>
__device__ inline unsigned long long describeOperand(unsigned address) {
    constexpr unsigned long long swizzle = RowBytes == 128 ? 1 : RowBytes == 64 ? 2 : 3;
    constexpr unsigned long long eightRows = 8 * RowBytes / 16;
    return swizzle << 62 | eightRows << 32 | (address & 0x3ffff) / 16;
}

__device__ inline void beginProducts() {
    asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ inline void awaitProducts() {
    asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
}

// Keeps the compiler from reading sums ahead of the wait for them.
template <int Count>
__device__ inline void pin(float (&sums)[Count]) {
#pragma unroll
    for (float& sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}

// wgmma names each of its registers, and an asm statement takes only literal text.
// clang-format off
#define NAMES_32 "%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18"
#define NAMES_64 NAMES_32 ",%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34"
#define NAMES_96 NAMES_64 ",%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50"
#define NAMES_128 NAMES_96 ",%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65,%66"
#define NAMES_160 NAMES_128 ",%67,%68,%69,%70,%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82"
#define NAMES_192 NAMES_160 ",%83,%84,%85,%86,%87,%88,%89,%90,%91,%92,%93,%94,%95,%96,%97,%98"
#define NAMES_224 NAMES_192 ",%99,%100,%101,%102,%103,%104,%105,%106,%107,%108,%109,%110,%111,%112,%113,%114"
#define NAMES_256 NAMES_224 ",%115,%116,%117,%118,%119,%120,%121,%122,%123,%124,%125,%126,%127,%128,%129,%130"
#define FOUR(i) "+f"(sums[i]), "+f"(sums[i + 1]), "+f"(sums[i + 2]), "+f"(sums[i + 3])
#define SIXTEEN(i) FOUR(i), FOUR(i + 4), FOUR(i + 8), FOUR(i + 12)
#define SUMS_32 SIXTEEN(0)
#define SUMS_64 SUMS_32, SIXTEEN(16)
#define SUMS_96 SUMS_64, SIXTEEN(32)
#define SUMS_128 SUMS_96, SIXTEEN(48)
#define SUMS_160 SUMS_128, SIXTEEN(64)
#define SUMS_192 SUMS_160, SIXTEEN(80)
#define SUMS_224 SUMS_192, SIXTEEN(96)
#define SUMS_256 SUMS_224, SIXTEEN(112)

// Starts sums = (add ? sums : 0) + a * b', for a of 64 x 16 and b of N x 16.
#define DEFINE_MULTIPLY(N) \
    __device__ inline void multiply(float (&sums)[N / 2], unsigned long long a, unsigned long long b, int add) { \
        asm volatile("{ .reg .pred add; setp.ne.b32 add, %2, 0;" \
                     "  wgmma.mma_async.sync.aligned.m64n" #N "k16.f32.bf16.bf16" \
                     "  {" NAMES_##N "}, %0, %1, add, 1, 1, 0, 0; }" \
                     : "+l"(a), "+l"(b), "+r"(add), SUMS_##N); \
    }
DEFINE_MULTIPLY(32)
DEFINE_MULTIPLY(64)
DEFINE_MULTIPLY(96)
DEFINE_MULTIPLY(128)
DEFINE_MULTIPLY(160)
DEFINE_MULTIPLY(192)
DEFINE_MULTIPLY(224)
DEFINE_MULTIPLY(256)
// clang-format on
