// Transposes a matrix in tiles of BM rows and BN columns. Plateau defines BM, BN and THREADS anew for each
// cell of transpose.toml. Put your own kernel here.

extern "C" __global__ void transpose(const float* in, float* out, int rows, int columns) {
    // The extra column puts the elements of a column into different banks.
    __shared__ float tile[BM][BN + 1];
    const long long top = blockIdx.y * BM;
    const long long left = blockIdx.x * BN;

    for (int i = threadIdx.x; i < BM * BN; i += THREADS) {
        const int row = i / BN;
        const int column = i % BN;
        if (top + row < rows && left + column < columns)
            tile[row][column] = in[(top + row) * columns + left + column];
    }
    __syncthreads();
    for (int i = threadIdx.x; i < BM * BN; i += THREADS) {
        const int row = i % BM;
        const int column = i / BM;
        if (top + row < rows && left + column < columns)
            out[(left + column) * rows + top + row] = tile[row][column];
    }
}

// The plain way, with one thread for each element. Every cell's output is checked against this.
extern "C" __global__ void reference(const float* in, float* out, int rows, int columns) {
    const long long at = blockIdx.x * 256LL + threadIdx.x;
    if (at / columns < rows)
        out[at % columns * rows + at / columns] = in[at];
}
