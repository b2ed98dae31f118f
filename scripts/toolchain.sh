#!/usr/bin/env bash
# Sets up build/portable: the compiler, libraries and tools that make programs for any Linux with glibc 2.28.
# It starts afresh whenever one of its recipes has changed.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
work=$PWD/build/portable

recipe=$(cat scripts/toolchain.sh packaging/{environment.yml,requirements.txt,toolchain.cmake,sources/CMakeLists.txt} | sha256sum)
[[ -e $work/recipe && $(<"$work/recipe") == "$recipe $work" ]] && exit

if [[ $(uname -m) != x86_64 ]] || ! command -v apt-get >/dev/null; then
    echo "The wheels and the bundle are built on Debian for x86-64. Here, use: pip install ." >&2
    exit 2
fi
if ! command -v micromamba >/dev/null; then
    echo "The wheels and the bundle are built with conda-forge's compiler. Put micromamba on PATH to fetch it." >&2
    exit 2
fi
echo "Setting up the portable toolchain in $work" >&2
rm -rf "$work"
mkdir -p "$work"/{apt/lists/partial,apt/cache,sources}

CONDA_OVERRIDE_GLIBC=2.28 micromamba create --quiet --yes --prefix "$work/conda" --file packaging/environment.yml
# GNU libiconv's header would hide the C library's.
rm -f "$work/conda/include/iconv.h"

/usr/bin/python3 -m venv "$work/tools"
"$work/tools/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement packaging/requirements.txt

# shellcheck disable=SC2016 # These are apt's fields.
mirrors() { apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Origin: Debian' | sort -u; }
[[ -n $(mirrors) ]] || ((EUID != 0)) || apt-get update -qq
# With lists of its own, apt fetches sources from the system's mirror without root and changes nothing.
mirrors >"$work/apt/sources.list"
if [[ ! -s $work/apt/sources.list ]]; then
    echo "apt knows no mirror of Debian to fetch QCustomPlot's source from. As root, run: apt-get update" >&2
    exit 2
fi
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o Dir::Etc::SourceParts=/nonexistent
    -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt/cache" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
for name in fmtlib googletest muparser qcustomplot simdjson; do
    (cd "$work/apt" && "${apt[@]}" source --download-only "$name")
    dpkg-source -q --no-check --no-copy --extract "$work/apt/${name}_"*.dsc "$work/sources/$name"
done

cmake -S packaging/sources -B "$work/sources/build" -G Ninja --toolchain "$PWD/packaging/toolchain.cmake" --log-level=ERROR \
    -Wno-deprecated -DCMAKE_BUILD_TYPE=Release -DSOURCES="$work/sources" -DCMAKE_INSTALL_PREFIX="$work/conda"
cmake --build "$work/sources/build" --target install >"$work/sources/log" || { cat "$work/sources/log" && exit 1; }

echo "$recipe $work" >"$work/recipe"
