// C = alpha * A * B + beta * C in FP32, row-major, for any m, n and k, on one core.
//
// A BK x BN panel of B is packed into the order in which it is read, and stays in the L2 cache while BM x BK
// panels of A pass by. A micro-kernel holds six rows of C in vector registers. Small tiles pay for packing
// and for passes over C; large ones outgrow the caches. No header is included, so a tile compiles quickly.

// The compiler turns its vector type into AVX-512, AVX2 with FMA, SSE, NEON or scalar code. The
// micro-kernel's sums take 24 of AVX-512's 32 registers, and otherwise 12.
#if defined(__AVX512F__)
constexpr int lanes = 16;
constexpr int microVectors = 4;
#elif defined(__AVX__)
constexpr int lanes = 8;
constexpr int microVectors = 2;
#else
constexpr int lanes = 4;
constexpr int microVectors = 2;
#endif
using Vector = float __attribute__((vector_size(lanes * 4), aligned(4), may_alias));

constexpr int microRows = 6;
constexpr int microColumns = microVectors * lanes;
constexpr int lineFloats = 16;

constexpr int roundUp(int size, int step) {
    return (size + step - 1) / step * step;
}

constexpr int least(long a, long b) {
    return static_cast<int>(a < b ? a : b);
}

// A's rows stay rows, a cache line further apart than they are long, so that they do not share cache sets.
constexpr int strideA = roundUp(BK, lineFloats) + lineFloats;
alignas(64) static float panelA[roundUp(BM, microRows) * strideA];
// B becomes strips of the micro-kernel's width. At C's rim, both panels hold stale values whose products are
// never stored.
alignas(64) static float panelB[roundUp(BN, microColumns) * BK];

static inline Vector& vectorAt(const float* address) {
    return *reinterpret_cast<Vector*>(const_cast<float*>(address));
}

// Meanwhile asks for as many floats at `later`.
static inline void copyFloats(float* to, const float* from, int count, const float* later) {
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        __builtin_prefetch(later + i, 0, 2);
        vectorAt(to + i) = vectorAt(from + i);
    }
    if (i < count)
        __builtin_memcpy(to + i, from + i, sizeof(float) * (count - i));
}

// The processor's own prefetcher does not follow from one row to the next.
constexpr int rowsAhead = 4;

static void packA(const float* A, long stride, int rows, int depth) {
    for (int row = 0; row < rows; ++row, A += stride)
        copyFloats(panelA + row * strideA, A, depth, A + rowsAhead * stride);
}

static void packB(const float* B, long stride, int columns, int depth) {
    for (int step = 0; step < depth; ++step, B += stride)
        for (int left = 0; left < columns; left += microColumns)
            copyFloats(panelB + left * depth + step * microColumns, B + left,
                       least(microColumns, columns - left), B + left + rowsAhead * stride);
}

// What the micro-kernel multiplies: microRows of A's panel by one strip of B's.
struct Product {
    const float* a;
    const float* b;
    int depth;
    float alpha;
    float beta;
    // The rows of A that will be packed in place of `a`. They are fetched meanwhile.
    const float* nextA;
    long strideOfNext;
};

// C = alpha * a * b + beta * C for microRows x microColumns elements. Inlining would only slow the compiler.
[[gnu::noinline]] static void microKernel(const Product& product, float* C, long stride) {
    const auto [a, b, depth, alpha, beta, nextA, strideOfNext] = product;
    Vector sums[microRows][microVectors] = {};
    for (int i = 0; i < microRows; ++i)
        for (int j = 0; j < microColumns; j += lineFloats)
            __builtin_prefetch(C + i * stride + j, 1, 2);
    for (long line = 0; line < depth; line += lineFloats) {
#pragma GCC unroll 6
        for (int i = 0; i < microRows; ++i)
            __builtin_prefetch(nextA + i * strideOfNext + line, 0, 2);
        const long end = least(line + lineFloats, depth);
#pragma GCC unroll 2
        for (long step = line; step < end; ++step)
#pragma GCC unroll 6
            for (int i = 0; i < microRows; ++i)
#pragma GCC unroll 4
                for (int j = 0; j < microVectors; ++j)
                    sums[i][j] += a[i * strideA + step] * vectorAt(b + step * microColumns + j * lanes);
    }
#pragma GCC unroll 6
    for (int i = 0; i < microRows; ++i) {
#pragma GCC unroll 4
        for (int j = 0; j < microVectors; ++j) {
            // With beta = 0, C may hold anything, NaN included, so it is not read.
            Vector& result = vectorAt(C + i * stride + j * lanes);
            result = beta == 0 ? alpha * sums[i][j] : alpha * sums[i][j] + beta * result;
        }
    }
}

// The same where only `rows` x `columns` of them exist.
static void microKernelOnRim(const Product& product, float* C, long stride, int rows, int columns) {
    float whole[microRows][microColumns] = {};
    for (int i = 0; i < rows; ++i)
        __builtin_memcpy(whole[i], C + i * stride, sizeof(float) * columns);
    microKernel(product, whole[0], microColumns);
    for (int i = 0; i < rows; ++i)
        __builtin_memcpy(C + i * stride, whole[i], sizeof(float) * columns);
}

// Six rows of A stay in the L1 cache while the strips of B stream past.
static void multiplyPanels(Product product, float* C, long stride, int rows, int columns) {
    for (int i = 0; i < rows; i += microRows, product.nextA += microRows * product.strideOfNext) {
        product.a = panelA + i * strideA;
        for (int j = 0; j < columns; j += microColumns) {
            product.b = panelB + j * product.depth;
            if (i + microRows <= rows && j + microColumns <= columns)
                microKernel(product, C + i * stride + j, stride);
            else
                microKernelOnRim(product, C + i * stride + j, stride, least(microRows, rows - i),
                                 least(microColumns, columns - j));
        }
    }
}

void gemm(const float* A, const float* B, float* C, int m, int n, int k, float alpha, float beta) {
    for (long left = 0; left < n; left += BN) {
        const int columns = least(BN, n - left);
        for (long front = 0; front < k; front += BK) {
            const int depth = least(BK, k - front);
            packB(B + front * n + left, n, columns, depth);
            for (long top = 0; top < m; top += BM) {
                const int rows = least(BM, m - top);
                packA(A + top * k + front, k, rows, depth);
                // Only the first pass over C scales it.
                const Product product{
                    panelA, panelB, depth, alpha, front == 0 ? beta : 1, A + (top + rows) * k + front, k};
                multiplyPanels(product, C + top * n + left, n, rows, columns);
            }
        }
    }
}
