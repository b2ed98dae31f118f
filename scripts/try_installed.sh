#!/usr/bin/env bash
# Runs a sweep and draws it with the Plateau under a prefix, away from the checkout and with a bare environment.
set -euo pipefail
prefix=$1
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
cd "$home"

plateau() { env -i HOME="$home" PATH=/usr/bin "$prefix/bin/plateau" "$@"; }

plateau run gemm-cpu --shape 128x128x128 --axis bm=48,96 --axis bn=128 --axis bk=128 --db sweeps.db --json |
    grep -F '"failed": 0' >/dev/null
for figure in figure.png figure.pdf; do
    plateau plot sweeps.db -o "$figure"
    test -s "$figure"
done
# This machine has Qt and the other libraries too, which must not stand in for one that was left out.
if [[ -d $prefix/lib/plateau-gui ]]; then
    ldd "$prefix"/bin/plateau{,-gui} "$prefix"/lib/plateau-gui/plugins/*/*.so >libraries
    if grep '=>' libraries | grep -vF "=> $prefix/" | grep -vE 'lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so'; then
        exit 1
    fi
    # The cache learns which headers NVRTC reads through this function, which the linker's flags could hide.
    nm --dynamic --defined-only "$prefix/bin/plateau" | grep -w fopen >/dev/null
fi
