// How gemm.cu brings its operands from global to shared memory: asynchronously from sm_80 on, and through
// registers before that.

#pragma once

template <int Width>
struct alignas(4 * Width) Floats {
    float at[Width];
};

template <int Width>
__device__ inline Floats<Width>& floatsAt(const float* address) {
    return *reinterpret_cast<Floats<Width>*>(const_cast<float*>(address));
}

// The main loop keeps 32-bit byte addresses of shared memory, since pointers cost it 64-bit arithmetic.
__device__ inline unsigned sharedAddress(const float* pointer) {
    return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

template <int Width>
__device__ inline Floats<Width>& floatsAt(unsigned address) {
    return *static_cast<Floats<Width>*>(__cvta_shared_to_generic(address));
}

// Starts a copy from global to shared memory. What lies outside its matrix is not read, and arrives as zeros.
template <int Width>
__device__ inline void startCopy(unsigned to, const float* from, bool inside) {
#if __CUDA_ARCH__ >= 800
    // Vectors bypass the L1 cache. Single floats share their cache lines with later copies.
    if (Width == 4)
        asm volatile("{ .reg .pred skip; setp.eq.b32 skip, %2, 0;"
                     "  cp.async.cg.shared.global.L2::128B [%0], [%1], 16, skip; }"
                     :
                     : "r"(to), "l"(from), "r"(int{inside})
                     : "memory");
    else
        asm volatile("{ .reg .pred skip; setp.eq.b32 skip, %2, 0;"
                     "  cp.async.ca.shared.global.L2::128B [%0], [%1], 4, skip; }"
                     :
                     : "r"(to), "l"(from), "r"(int{inside})
                     : "memory");
#else
    floatsAt<Width>(to) = inside ? floatsAt<Width>(from) : Floats<Width>{};
#endif
}

// Closes the copies of one stage, and waits for all but the latest `Pending` stages.
template <int Pending>
__device__ inline void awaitCopies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

// One thread's share in copying a window of Rows x Columns as it slides along a matrix. Of the block's
// `Threads`, `Across` share a row, and element (row, column) lands at row * RowStep + column * ColumnStep.
template <int Threads, int Rows, int Columns, int Width, int Across, int RowStep, int ColumnStep>
struct Window {
    const int firstRow = threadIdx.x / Across;
    const int firstColumn = threadIdx.x % Across * Width;
    const long long stride;
    const float* from;
    unsigned to;
    int rowsLeft;
    int columnsLeft;

    __device__ Window(const float* matrix, int rows, int columns, int top, int left, const float* place)
        : stride(columns), from(matrix + (top + firstRow) * stride + left + firstColumn),
          to(sharedAddress(place + firstRow * RowStep + firstColumn * ColumnStep)),
          rowsLeft(rows - top - firstRow), columnsLeft(columns - left - firstColumn) {}

    __device__ void copy() const {
        constexpr int down = Threads / Across;
#pragma unroll
        for (int row = 0; row < Rows; row += down)
#pragma unroll
            for (int column = 0; column < Columns; column += Across * Width)
                if (row + down <= Rows || firstRow < Rows - row)
                    startCopy<Width>(to + 4 * (row * RowStep + column * ColumnStep),
                                     from + row * stride + column, (row < rowsLeft) & (column < columnsLeft));
    }

    __device__ void slide(int rows, int columns, int bytesInRing) {
        to += bytesInRing;
        from += rows * stride + columns;
        rowsLeft -= rows;
        columnsLeft -= columns;
    }
};
