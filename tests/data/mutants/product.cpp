// A tiled C += A·B that can be told to make a classic mistake, or only to add up in another order.
// It builds for the CPU and with NVRTC. TYPE counts bfloat16, float32, float64 and int32.

#ifndef TYPE
#define TYPE 1
#endif
#ifdef __CUDACC__
#define KERNEL extern "C" __global__
#define HELPER __device__
#else
#define KERNEL
#define HELPER static
#endif

#if TYPE == 0
using Element = unsigned short;
using Sum = float;
union Bits {
    unsigned whole;
    float real;
};
HELPER Sum widen(Element element) {
    const Bits bits{static_cast<unsigned>(element) << 16};
    return bits.real;
}
HELPER Element narrow(Sum sum) {
    Bits bits{};
    bits.real = sum;
    return static_cast<Element>((bits.whole + 0x8000) >> 16);
}
#else
#if TYPE == 1
using Element = float;
#elif TYPE == 2
using Element = double;
#else
using Element = int;
#endif
using Sum = Element;
HELPER Sum widen(Element element) {
    return element;
}
HELPER Element narrow(Sum sum) {
    return sum;
}
#endif

enum Way {
    inOrder,
    backwards,
    tileByTile,
    interleaved,
    droppedRows,
    droppedColumn,
    droppedDepth,
    missedBarrier,
    transposedIndex,
    wrongStride,
    skippedAccumulation,
    unclearedSum,
    overlappingTiles,
    overwrittenOutput,
    lastElement,
    onlyZeros
};

constexpr int tile = 8;

HELPER Sum dot(const Element* a, const Element* b, int n, int row, int column, int way) {
    Sum sums[2] = {};
    Sum total = 0;
    const int depth = way == droppedDepth ? n / tile * tile : n;
    for (int start = 0; start < depth; start += tile) {
        for (int i = start; i < depth && i < start + tile + (way == overlappingTiles ? 1 : 0); ++i) {
            const int k = way == backwards ? n - 1 - i : i;
            // Without the barrier, a thread finds the previous tile in a place that is still to be loaded.
            const int loaded = way == missedBarrier && row % tile == 0 && k == tile ? 0 : k;
            const int across =
                way == transposedIndex ? column * n + k : k * (way == wrongStride ? n - 1 : n) + column;
            sums[way == interleaved ? k % 2 : 0] += widen(a[row * n + loaded]) * widen(b[across]);
        }
        if (way == tileByTile || way == skippedAccumulation) {
            total = sums[0] + (way == tileByTile ? total : 0);
            sums[0] = 0;
        }
    }
    return total + sums[0] + sums[1];
}

KERNEL void product(const Element* a, const Element* b, Element* c, int n, int way) {
    Sum previous = 0;
    for (int row = 0; row < (way == droppedRows ? n / tile * tile : n); ++row) {
        for (int column = 0; column < n - (way == droppedColumn ? 1 : 0); ++column) {
            const Sum sum = dot(a, b, n, row, column, way) + (way == unclearedSum ? previous : 0);
            previous = column % tile == 0 ? sum : 0;
            Element& out = c[row * n + column];
            if (way != lastElement || row * n + column < n * n - 1)
                out = narrow(way == onlyZeros ? 0 : sum + (way == overwrittenOutput ? 0 : widen(out)));
        }
    }
}
