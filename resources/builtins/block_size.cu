// y = 1 + x/2 + (x/2)² + … to 128 terms. That is enough arithmetic for each element that an idle lane of a
// warp costs time, and little enough that too few threads in flight leave the memory waiting.

template <typename Real>
__device__ Real series(Real x) {
    Real sum = 0;
#pragma unroll
    for (int term = 0; term < 128; ++term)
        sum = fma(sum, x / 2, Real(1));
    return sum;
}

__global__ void polynomial(const float* __restrict__ x, float* __restrict__ y, long long n) {
    const long long stride = static_cast<long long>(gridDim.x) * blockDim.x;
#pragma unroll 1
    for (long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < n; i += stride)
        y[i] = series(x[i]);
}

__global__ void polynomial_reference(const float* x, float* y, long long n) {
    if (const long long i = static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x; i < n)
        y[i] = static_cast<float>(series<double>(x[i]));
}
