#!/bin/sh
# Times dd copying zeros, with one block size for reading and another for writing. Plateau runs this once for
# each cell of bench.toml, with each axis as an upper-case variable. Put your own benchmark here.
set -eu

mebibytes=$1

for _ in 1 2 3 4 5 6 7; do
    start=$(date +%s%N)
    dd if=/dev/zero of=/dev/null ibs="${READ_KIB}k" obs="${WRITE_KIB}k" count=$((mebibytes * 1024 / READ_KIB)) 2>/dev/null
    end=$(date +%s%N)
    echo "took $(((end - start) / 1000)) us"
done
