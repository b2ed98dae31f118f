// Attention by its definition, in double precision. It takes the same arguments as the kernel that it checks.
template <int Width>
__global__ void reference(const float* q, const float* k, const float* v, float* out, float*, int, int length,
                          int) {
    const int query = blockIdx.x * blockDim.x + threadIdx.x;
    if (query >= length)
        return;
    const size_t headStart = static_cast<size_t>(blockIdx.y) * length;
    double sum[Width] = {};
    double total = 0;
    for (int key = 0; key < length; ++key) {
        double score = 0;
        for (int d = 0; d < Width; ++d)
            score +=
                static_cast<double>(q[(headStart + query) * Width + d]) * k[(headStart + key) * Width + d];
        const double weight = exp(score / sqrt(static_cast<double>(Width)));
        total += weight;
        for (int d = 0; d < Width; ++d)
            sum[d] += weight * v[(headStart + key) * Width + d];
    }
    for (int d = 0; d < Width; ++d)
        out[(headStart + query) * Width + d] = static_cast<float>(sum[d] / total);
}
