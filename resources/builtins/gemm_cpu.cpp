// C = alpha * A * B + beta * C in FP32, row-major, for any m, n and k, on one core.
//
// A BK x BN panel of B and a BM x BK panel of A are copied into the order in which they are read, and a
// micro-kernel multiplies them four rows and two vectors at a time. Small tiles pay for copying and for
// passes over C; large ones outgrow the caches. It includes no header, so that a tile compiles in a blink.

#ifdef __AVX__
constexpr int lanes = 8;
#else
constexpr int lanes = 4;
#endif
using Vector = float __attribute__((vector_size(lanes * 4), aligned(4), may_alias));

constexpr int microRows = 4;
constexpr int microColumns = 2 * lanes;

constexpr int roundUp(int size, int step) {
    return (size + step - 1) / step * step;
}

constexpr int least(int a, int b) {
    return a < b ? a : b;
}

alignas(64) static float panelA[roundUp(BM, microRows) * BK];
alignas(64) static float panelB[roundUp(BN, microColumns) * BK];

// Both panels are strips of the micro-kernel's width, padded with zeros at the matrix's rim.
static void packA(const float* A, long stride, int rows, int depth) {
    float* to = panelA;
    for (int top = 0; top < rows; top += microRows)
        for (int step = 0; step < depth; ++step)
#pragma GCC unroll 4
            for (int i = 0; i < microRows; ++i)
                *to++ = top + i < rows ? A[(top + i) * stride + step] : 0;
}

static void packB(const float* B, long stride, int columns, int depth) {
    float* to = panelB;
    for (int left = 0; left < columns; left += microColumns) {
        for (int step = 0; step < depth; ++step, to += microColumns) {
            const float* from = B + step * stride + left;
            if (left + microColumns <= columns)
                __builtin_memcpy(to, from, sizeof(float) * microColumns);
            else
                for (int j = 0; j < microColumns; ++j)
                    to[j] = left + j < columns ? from[j] : 0;
        }
    }
}

static void microKernel(const float* a, const float* b, int depth, float alpha, float* C, long stride,
                        int rows, int columns) {
    Vector sums[microRows][2] = {};
    for (int step = 0; step < depth; ++step, a += microRows, b += microColumns) {
        const Vector* row = reinterpret_cast<const Vector*>(b);
#pragma GCC unroll 4
        for (int i = 0; i < microRows; ++i) {
            sums[i][0] += a[i] * row[0];
            sums[i][1] += a[i] * row[1];
        }
    }
#pragma GCC unroll 4
    for (int i = 0; i < microRows; ++i) {
        const Vector result[2] = {alpha * sums[i][0], alpha * sums[i][1]};
        if (i < rows && columns == microColumns) {
            reinterpret_cast<Vector*>(C + i * stride)[0] += result[0];
            reinterpret_cast<Vector*>(C + i * stride)[1] += result[1];
        } else if (i < rows) {
            for (int j = 0; j < columns; ++j)
                C[i * stride + j] += result[j / lanes][j % lanes];
        }
    }
}

void gemm(const float* A, const float* B, float* C, int m, int n, int k, float alpha, float beta) {
    for (long i = 0; i < static_cast<long>(m) * n; ++i)
        C[i] = beta == 0 ? 0 : beta * C[i];
    for (long left = 0; left < n; left += BN) {
        const int columns = least(BN, n - left);
        for (long front = 0; front < k; front += BK) {
            const int depth = least(BK, k - front);
            packB(B + front * n + left, n, columns, depth);
            for (long top = 0; top < m; top += BM) {
                const int rows = least(BM, m - top);
                packA(A + top * k + front, k, rows, depth);
                for (int j = 0; j < columns; j += microColumns)
                    for (int i = 0; i < rows; i += microRows)
                        microKernel(panelA + i * depth, panelB + j * depth, depth, alpha,
                                    C + (top + i) * n + left + j, n, least(microRows, rows - i),
                                    least(microColumns, columns - j));
            }
        }
    }
}
