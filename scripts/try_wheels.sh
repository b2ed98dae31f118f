#!/usr/bin/env bash
# Installs the wheels of build/ into a new environment outside the checkout, and uses them as a user would.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
venv="$work/my env"
install() { "$venv/bin/pip" install --quiet --disable-pip-version-check --no-index --find-links "$root/build" "$@"; }
bare() { env -i HOME="$work" PATH=/usr/bin "$@"; }

test "$(stat --format=%s "$root"/build/plateau_sweep-*.whl)" -lt 15000000
/usr/bin/python3 -m venv "$venv"
install plateau-sweep
bare "$venv/bin/plateau" list --devices | (! grep 'built without')
cat >script.py <<'END'
# /// script
# tool.plateau.axes.x = [1, 2]
# ///
import sys, plateau
assert sys.prefix.endswith("my env"), sys.prefix
plateau.serve(lambda x: 1)
END
bare "$venv/bin/plateau" run script.py --db sweeps.db >/dev/null

install 'plateau-sweep[gui]'
"$root/scripts/try_installed.sh" "$venv"
bare "$venv/bin/python" - <<'END'
import plateau
sweep = plateau.load("sweeps.db")
assert set(sweep.rows["status"]) == {"ok"} and sweep.figure.png.startswith(b"\x89PNG")
END
