// y += 2x + 5 and z = x + 1, for either backend, with a fault on request.

#define none 0
#define compile 1
#define illegal 2
#define wrong 3
#define unwritten 4
#define hang 5
#define trap 6
#define overrun 7
#define clobber 8
#define memory 9
#define refused 10
#define chatty 11
#define late 12

#if FAULT == compile
#error "asked not to compile"
#endif

#ifdef __CUDACC__
#define KERNEL extern "C" __global__
#define FOR_EACH(i, n)                                                                                       \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += gridDim.x * blockDim.x)
#define TRAP() __trap()
__device__ int launches;
// Bounded, so that the card is free again even if nothing kills it.
__device__ void spin() {
    for (const long long start = clock64(); clock64() - start < 15'000'000'000;) {
    }
}
#else
#define KERNEL
#define FOR_EACH(i, n) for (int i = 0; i < (n); ++i)
#define TRAP() __builtin_abort()
extern "C" int printf(const char*, ...);
static int launches;
inline void spin() {
    for (volatile int forever = 1; forever;) {
    }
}
#endif

KERNEL void axpy(float* x, float* y, float* z, int* scratch, int n) {
    FOR_EACH(i, n) {
        // A launch that finds what the one before it left behind crashes.
        if (y[i] > 1 || scratch[i] != 0)
            TRAP();
        scratch[i] = COPY;
        y[i] += 2 * x[i] + 5;
        if (FAULT != unwritten || i != 5)
            z[i] = x[i] + (FAULT == wrong && i == 7 ? 1.01f : 1);
        if (i > 0)
            continue;
        if (FAULT == illegal)
            *reinterpret_cast<volatile float*>(64L * n) = 1;
        if (FAULT == hang)
            spin();
        if (FAULT == trap || (FAULT == late && ++launches > 3))
            TRAP();
        if (FAULT == overrun)
            z[n] = 1;
        if (FAULT == clobber)
            x[0] = 9;
        if (FAULT == chatty)
            printf("{\"type\": \"failure\"}\n");
    }
}
