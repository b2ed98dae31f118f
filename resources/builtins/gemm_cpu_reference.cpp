// The plain triple loop in double precision, which every tile of gemm-cpu is checked against.

void reference(const float* A, const float* B, float* C, int m, int n, int k, float alpha, float beta) {
    double* sums = new double[n];
    for (long row = 0; row < m; ++row) {
        for (long column = 0; column < n; ++column)
            sums[column] = 0;
        for (long step = 0; step < k; ++step)
            for (long column = 0; column < n; ++column)
                sums[column] += static_cast<double>(A[row * k + step]) * B[step * n + column];
        for (long column = 0; column < n; ++column) {
            float& result = C[row * n + column];
            result = static_cast<float>(alpha * sums[column] + (beta == 0 ? 0 : beta * result));
        }
    }
    delete[] sums;
}
