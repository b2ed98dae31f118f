// Each thread follows x[t] = w0·x[t−8] + … + w7·x[t−1]. Every product changes from step to step, so the
// compiler can hoist none of them out of the loop, and the last value is stored, so it can drop none.

template <typename Real>
__device__ Real dot4(const Real* a, const Real* b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

template <typename Real>
__device__ Real weigh(const Real (&w)[8], const Real (&x)[8]) {
#ifdef DOT
    return dot4(w, x) + dot4(w + 4, x + 4);
#else
    Real sum = w[0] * x[0];
#pragma unroll
    for (int i = 1; i < 8; ++i)
        sum = fma(w[i], x[i], sum);
    return sum;
#endif
}

template <typename Real>
__global__ void recur(const float* weights, const float* seeds, float* results, int n, int steps) {
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread >= n)
        return;
    Real w[8];
    Real x[8];
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        w[i] = weights[i];
        x[i] = seeds[thread] + i;
    }
    // After eight steps each value is back in the register where it began, so the shifting costs nothing.
#pragma unroll 8
    for (int step = 0; step < steps; ++step) {
        const Real next = weigh(w, x);
#pragma unroll
        for (int i = 0; i < 7; ++i)
            x[i] = x[i + 1];
        x[7] = next;
    }
    results[thread] = static_cast<float>(x[7]);
}
