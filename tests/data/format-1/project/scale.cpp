#ifndef TILE
#define TILE 8
#endif

void scale(const float* x, float* y, int n) {
    for (int start = 0; start < n; start += TILE)
        for (int i = start; i < start + TILE; ++i)
            y[i] = (TILE == 16 ? 3.0F : 2.0F) * x[i];
}
