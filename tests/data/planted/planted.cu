// Each kernel does the same work at every value of KNOB, and has one known reason to be slower at some. IDLE
// changes the code but not its speed.

__device__ unsigned firstIndex() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned threadsInGrid() {
    return gridDim.x * blockDim.x;
}

// No input is that large.
__device__ float kept(float value) {
    return value == 1e30F + 1e29F * IDLE ? 0 : value;
}

// A transpose whose tile has KNOB floats of padding.
template <int KNOB>
__global__ void conflicts(const float* in, float* out, unsigned*, int) {
    constexpr int side = 8192;
    __shared__ float tile[32][32 + KNOB];
    const int x = threadIdx.x % 32, top = blockIdx.x / (side / 32) * 32, left = blockIdx.x % (side / 32) * 32;
#pragma unroll
    for (int i = 0, y = threadIdx.x / 32; i < 4; ++i, y += 8)
        tile[y][x] = in[(top + y) * side + left + x];
    __syncthreads();
#pragma unroll
    for (int i = 0, y = threadIdx.x / 32; i < 4; ++i, y += 8)
        out[(left + y) * side + top + x] = kept(tile[x][y]);
}

// A copy in which neighbouring threads are KNOB floats apart.
template <int KNOB>
__global__ void uncoalesced(const float* in, float* out, unsigned*, int) {
    const unsigned first = firstIndex() / 32 * 512 + threadIdx.x % 32 * KNOB;
    float values[16];
#pragma unroll
    for (int i = 0; i < 16; ++i)
        values[i] = in[first + i / KNOB * 32 * KNOB + i % KNOB];
#pragma unroll
    for (int i = 0; i < 16; ++i)
        out[first + i / KNOB * 32 * KNOB + i % KNOB] = kept(values[i]);
}

// It needs about 110 registers, and gets KNOB. The grid never fills the card.
template <int KNOB>
__global__ void __maxnreg__(KNOB) spills(const float* in, float* out, unsigned*, int n) {
    float state[96];
#pragma unroll
    for (int i = 0; i < 96; ++i)
        state[i] = in[firstIndex() + i];
#pragma unroll 1
    for (int step = 0; step < n / 128; ++step) {
#pragma unroll
        for (int i = 0; i < 96; ++i)
            state[i] = state[i] * 0.5F + state[(i + 37) % 96] * 0.49F;
    }
    float sum = 0;
#pragma unroll
    for (const float one : state)
        sum += one;
    out[firstIndex()] = kept(sum);
}

// Each load waits for the last. The launch reserves KNOB KiB of shared memory that nothing uses.
template <int KNOB>
__global__ void occupancy(const float* in, float* out, unsigned*, int n) {
    float value = 0;
#pragma unroll 1
    for (int step = 0; step < 64; ++step)
        value += __ldcg(in + (firstIndex() + step * 4096 + (value > 1e30F ? 1 : 0)) % (n / 4));
    out[firstIndex()] = kept(value);
}

// Reads its input eight times, in stretches of KNOB MiB.
template <int KNOB>
__global__ void overflow(const float* in, float* out, unsigned*, int n) {
    const unsigned stretch = KNOB << 16;
    float most = 0;
    for (unsigned start = 0; start < n / 4; start += stretch) {
#pragma unroll 1
        for (int pass = 0; pass < 8; ++pass) {
#pragma unroll 2
            for (unsigned i = firstIndex(); i < stretch; i += threadsInGrid()) {
                const float4 four = __ldcg(reinterpret_cast<const float4*>(in) + start + i);
                most = fmaxf(most, four.x + four.y + four.z + four.w + pass);
            }
        }
    }
    out[firstIndex()] = kept(most);
}

// Sixteen filters over the same data, of which KNOB share each load.
template <int KNOB>
__global__ void reuse(const float* in, float* out, unsigned*, int n) {
    float total = 0;
#pragma unroll 1
    for (int first = 0; first < 16; first += KNOB) {
        float sums[KNOB] = {};
#pragma unroll 4
        for (int step = 0; step < 16; ++step) {
            const float4 four =
                __ldcg(reinterpret_cast<const float4*>(in) + (firstIndex() + step * 8192) % (n / 4));
#pragma unroll
            for (int filter = 0; filter < KNOB; ++filter) {
                const float weight = 0.05F * (first + filter);
#pragma unroll
                for (int tap = 0; tap < 2; ++tap)
                    sums[filter] =
                        (((sums[filter] * weight + four.x) * weight + four.y) * weight + four.z) * weight +
                        four.w;
            }
        }
#pragma unroll
        for (const float sum : sums)
            total += sum;
    }
    out[firstIndex()] = kept(total);
}

__device__ float churn(float value, float weight) {
#pragma unroll 64
    for (int step = 0; step < 512; ++step)
        value = value * weight + 0.25F;
    return value;
}

// The work is shared evenly among KNOB blocks, each of which takes a whole SM.
template <int KNOB>
__global__ void wave(const float* in, float* out, unsigned*, int n) {
    for (unsigned i = firstIndex(); i < n; i += threadsInGrid())
        out[i] = kept(churn(in[i], 0.999F));
}

// Counts in KNOB counters, a cache line apart.
template <int KNOB>
__global__ void atomics(const float* in, float* out, unsigned* counters, int) {
    out[firstIndex()] = kept(in[firstIndex()]);
    if (threadIdx.x % 32 == 0)
        atomicAdd(counters + firstIndex() / 32 % KNOB * 32, threadIdx.x);
}

// The lanes of a warp take KNOB turns.
template <int KNOB>
__global__ void divergence(const float* in, float* out, unsigned*, int) {
    float value = in[firstIndex()];
#pragma unroll 1
    for (int turn = 0; turn < KNOB; ++turn) {
        if (threadIdx.x % KNOB == turn)
            value = churn(value, 0.999F);
        __syncwarp();
    }
    out[firstIndex()] = kept(value);
}
