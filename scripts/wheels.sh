#!/usr/bin/env bash
# Makes the portable build in build/portable/build, and of it the two wheels in build/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$PWD/build/portable

scripts/toolchain.sh >&2
PATH=$work/tools/bin:$PATH
python -c 'import tomllib; print(*tomllib.load(open("pyproject.toml", "rb"))["build-system"]["requires"], sep="\n")' |
    pip install --quiet --disable-pip-version-check --requirement /dev/stdin

rm -rf "$work/wheels" build/plateau_sweep*.whl
for project in . packaging/window; do
    # The same settings for both, and for the bundle's tests, so that nothing is compiled twice.
    python -m build --wheel --no-isolation --outdir "$work/wheels" "$project" -Cbuild-dir="$work/build" \
        -Ccmake.toolchain-file="$PWD/packaging/toolchain.cmake" \
        -Ccmake.define.PLATEAU_GUI=ON -Ccmake.define.PLATEAU_TESTS=ON >&2
done
# The libraries are already inside, so this only checks the wheels and gives them their tag.
for wheel in "$work"/wheels/*.whl; do
    auditwheel repair --only-plat --plat manylinux_2_28_x86_64 --wheel-dir build "$wheel" >&2
done
ls "$PWD"/build/plateau_sweep*.whl
