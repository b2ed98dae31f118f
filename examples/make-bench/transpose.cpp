#include <stdio.h>
#include <time.h>

constexpr int size = 2048;
static_assert(size % BM == 0, "the tile must divide the matrix");
static_assert(size % BN == 0, "the tile must divide the matrix");

float from[size][size];
float to[size][size];

static double milliseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main() {
    for (int i = 0; i < size; ++i)
        for (int j = 0; j < size; ++j)
            from[i][j] = to[i][j] = static_cast<float>(i * size + j);

    for (int repeat = 0; repeat < 7; ++repeat) {
        const double start = milliseconds();
        for (int top = 0; top < size; top += BM)
            for (int left = 0; left < size; left += BN)
                for (int i = top; i < top + BM; ++i)
                    for (int j = left; j < left + BN; ++j)
                        to[j][i] = from[i][j];
        printf("the transpose took %.4f ms\n", milliseconds() - start);
    }
    return to[1][2] == from[2][1] ? 0 : 1;
}
