#!/bin/sh
# The manual's benchmark script. It rewrites its binary for each tile, and prints a made-up time.
set -eu

mkdir -p build
echo "$TILE" >build/bench
printf 'kernel\tshape\tmedian\tspread\treps\n'
printf 'gemm\t512x512x512\t%s\t0.009\t7\n' $((100 + 8 / BM + 8 / BN))
