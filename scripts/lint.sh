#!/usr/bin/env bash
# The quick checks of all code, tests too. It needs ruff and mypy on PATH, and no build.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

files() { git ls-files --cached --others --exclude-standard -z "$@"; }

echo "== clang-format, shellcheck, ruff and mypy"
files '*.h' '*.cpp' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
files run .ci/run '*.sh' '*.bash' | xargs -0 shellcheck --external-sources
files '*.py' | xargs -0 ruff check --quiet
files '*.py' | xargs -0 ruff format --check --quiet
files '*.py' | xargs -0 mypy

echo "== The layers of CONTRIBUTING.md"
if git grep -nE '#include (<Q[A-Z]|<cuda|<nvrtc|"(ui|gpu|app)/)' -- core ||
    git grep -nE '#include (<cuda|<nvrtc|"(gpu|app)/)' -- ui; then
    exit 1
fi
