#!/usr/bin/env bash
# Packs what the wheels hold, with the manual, as a folder that can be unpacked anywhere and needs no Python.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
build=$PWD/build/portable/build

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
home=$stage/plateau
mkdir -p "$home/share/plateau"

scripts/wheels.sh >/dev/null
components=(program window)
if [[ ${1:-} == --tests ]]; then
    cmake --build "$build" --target plateau-cli-tests plateau-ui-tests >&2
    components+=(tests)
    mkdir "$home/share/plateau/tests"
    cp -r tests/{data,bench} "$home/share/plateau/tests"
    cp -r python "$home/share/plateau"
fi
for component in "${components[@]}"; do
    cmake --install "$build" --strip --component "$component" --prefix "$home" >/dev/null
done
cp -r examples docs resources README.md LICENSE "$home/share/plateau"

tar -C "$stage" -c plateau | XZ_OPT=${XZ_OPT:--3} xz --threads=0 >build/plateau-bundle.tar.xz
echo "$PWD/build/plateau-bundle.tar.xz"
