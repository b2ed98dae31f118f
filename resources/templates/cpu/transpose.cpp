// Transposes a matrix in tiles of BM rows and BN columns. Plateau defines BM and BN anew for each cell of
// transpose.toml. Put your own kernel here.

void transpose(const float* in, float* out, int rows, int columns) {
    for (long top = 0; top < rows; top += BM)
        for (long left = 0; left < columns; left += BN)
            for (long column = left; column < left + BN && column < columns; ++column)
                for (long row = top; row < top + BM && row < rows; ++row)
                    out[column * rows + row] = in[row * columns + column];
}

// The plain way. Every cell's output is checked against this.
void reference(const float* in, float* out, int rows, int columns) {
    for (long row = 0; row < rows; ++row)
        for (long column = 0; column < columns; ++column)
            out[column * rows + row] = in[row * columns + column];
}
