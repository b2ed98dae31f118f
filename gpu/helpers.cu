// The worker's own kernels. NVRTC compiles them for the card like any other.

// Holds the stream until the host has queued the events and the launch behind it. If the host cannot, because
// its launch waits for the stream, the gate gives up and says so.
extern "C" __global__ void gate(volatile int* opened, volatile int* gaveUp, unsigned long long patienceNs) {
    const auto now = [] {
        unsigned long long ns;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
        return ns;
    };
    for (const unsigned long long start = now(); *opened == 0;) {
        if (now() - start > patienceNs) {
            *gaveUp = 1;
            return;
        }
    }
}

__device__ size_t firstIndex() {
    return static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

__device__ size_t indexStride() {
    return static_cast<size_t>(gridDim.x) * blockDim.x;
}

// Adds up every word mixed with its place, so that a swap shows too.
extern "C" __global__ void checksum(const ulonglong2* words, size_t count, unsigned long long* total) {
    unsigned long long sum = 0;
    for (size_t i = firstIndex(); i < count; i += indexStride()) {
        const ulonglong2 pair = words[i];
        const unsigned long long mixed = (pair.x + i) * 0x9e3779b97f4a7c15ull;
        const unsigned long long more = (mixed ^ (mixed >> 29) ^ pair.y) * 0xbf58476d1ce4e5b9ull;
        sum += more ^ (more >> 32);
    }
    for (int offset = 16; offset > 0; offset /= 2)
        sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, sum);
}

// `type` counts as ElementType does: float16, bfloat16, float32 and float64 from 0, the 8-bit ones from 10.
__device__ double loadFloating(const void* elements, size_t i, int type) {
    if (type == 3)
        return static_cast<const double*>(elements)[i];
    if (type == 2)
        return static_cast<const float*>(elements)[i];
    unsigned short bits = type >= 10 ? static_cast<const unsigned char*>(elements)[i] << 8
                                     : static_cast<const unsigned short*>(elements)[i];
    if (type == 10 &&
        (bits & 0x7f00) != 0x7f00) // Its fields lie as those of a half that is 256 times smaller.
        bits = (bits & 0x8000) | (bits & 0x7f00) >> 1;
    float value = __uint_as_float(static_cast<unsigned>(bits) << 16);
    if (type != 1)
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return type == 10 ? 256 * value : value;
}

// Sets `failed` unless every element is within its tolerance; without `want`, unless none is NaN.
extern "C" __global__ void compareFloating(const void* got, const void* want, size_t count, int type,
                                           double rtol, double atol, unsigned long long* failed) {
    for (size_t i = firstIndex(); i < count; i += indexStride()) {
        const double value = loadFloating(got, i, type);
        const double right = want != nullptr ? loadFloating(want, i, type) : value;
        if (value != right && (isinf(right) || !(fabs(value - right) <= atol + rtol * fabs(right))))
            *failed = 1;
    }
}

extern "C" __global__ void compareBytes(const unsigned char* got, const unsigned char* want, size_t count,
                                        unsigned long long* failed) {
    for (size_t i = firstIndex(); i < count; i += indexStride())
        if (got[i] != want[i])
            *failed = 1;
}

// Each thread reads 64 bytes a round, past the L1. `count` is a power of two.
extern "C" __global__ void stream(const uint4* words, unsigned count, unsigned rounds, unsigned* never) {
    unsigned seen = 0;
    for (unsigned round = 0, at = firstIndex(); round < rounds; ++round) {
#pragma unroll
        for (int i = 0; i < 4; ++i, at += indexStride()) {
            const uint4 four = __ldcg(words + (at & (count - 1)));
            seen |= four.x | four.y | four.z | four.w;
        }
    }
    if (seen == 0)
        *never = 1;
}

// Each thread does 512 multiply-adds a step.
template <typename Real>
__device__ void multiplyAdd(unsigned steps, Real weight, unsigned* never) {
    Real sums[8];
#pragma unroll
    for (int i = 0; i < 8; ++i)
        sums[i] = threadIdx.x + i;
    for (unsigned step = 0; step < steps; ++step) {
#pragma unroll
        for (int i = 0; i < 512; ++i)
            sums[i % 8] = sums[i % 8] * weight + 1;
    }
    if (sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7] == 0)
        *never = 1;
}

extern "C" __global__ void multiplyAdd32(unsigned steps, float weight, unsigned* never) {
    multiplyAdd(steps, weight, never);
}

extern "C" __global__ void multiplyAdd64(unsigned steps, double weight, unsigned* never) {
    multiplyAdd(steps, weight, never);
}
