#!/usr/bin/env bash
# shellcheck disable=SC2016,SC2094 # Scripts are quoted whole, and each file is packed into another.
# Writes sweeps.db.gz, a database of format 1 with every kind of sweep, and expected.json.gz, what the release
# that wrote it reads from it. Usage: make.sh PLATEAU [FOLDER], with the program of commit c0946b7.
set -euo pipefail
plateau=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
output=$(realpath "${2:-$here}")
# The tests move the sweeps from this folder into their own.
work=/tmp/plateau-format-1
mkdir "$work"
trap 'rm -rf "$work"' EXIT
cp -r "$here/project" "$work"
cp "$here"/../kernels/axpy.* "$work/project"
cd "$work/project"
export PLATEAU_DB=$work/sweeps.db PLATEAU_CACHE=$work/cache PATH=$work/bin:$PATH

# Stand-ins that run everything on this machine.
mkdir "$work/bin"
cat >"$work/bin/ssh" <<'END'
#!/bin/bash
exec sh -c "${@: -1}"
END
cat >"$work/bin/sbatch" <<'END'
#!/bin/bash
for task in 1 2; do SLURM_ARRAY_TASK_ID=$task sh "${@: -3}" >&2; done
echo 1
END
ln -s /bin/true "$work/bin/squeue"
chmod +x "$work"/bin/s{sh,batch}

run() { "$plateau" run "$@" >/dev/null; }
git init -q . && git add . && git -c user.name=Plateau -c user.email= commit -qm 'Add the sweeps'
run --axis x=1..9 --timeout 0.5 --label before -- ./bench                      # 1
"$plateau" edit "$PLATEAU_DB#1" --name 'two kernels' --note 'a note' >/dev/null
run --axis x=1,2,4 --shape m=8,n=8 -- ./rate                                   # 2
run took.toml                                                                  # 3
run scale.toml                                                                 # 4
"$plateau" next "$PLATEAU_DB#4" --at TILE=4 >/dev/null
run scale.toml --axis TILE=2,4,8 --shape 4096 --against-flags=-O1 --cache warm # 5
run --rev HEAD --axis x=1,2,4 -- ./rate                                        # 6
run total.py                                                                   # 7
printf 'bm,bn,time_ms,registers,power\n1,1,2,32,90\n1,2,1,40,95\n2,1,,,\n2,2,3,64,99\n' >../results.csv
"$plateau" import ../results.csv >/dev/null 2>&1 # 8
"$plateau" next "$PLATEAU_DB#8" --at bm=1,bn=2 -- sh -c 'X=$BN ./rate' >/dev/null # 9
run --axis x=1..6 --shard 1/2 -- env ./rate                                       # 10
run --axis x=1..6 --shard 2/2 --db ../shard.db -- env ./rate
"$plateau" merge ../shard.db >/dev/null 2>&1                                      # 11
run --axis x=1..4 --devices 0,1 -- nice ./rate                                    # 12
run --axis x=1..4 --host gpu7 --remote-program "$plateau" -- sh rate              # 13
run --axis x=1..4 --tasks 2 --sbatch '-p gpu' -- bash rate                        # 14
timeout -s INT 1 "$plateau" run --axis x=1,9,2 -- sh bench || true                # 15, stopped
timeout -s KILL 1 "$plateau" run --axis x=1,9,2 -- bash bench || true             # 16, interrupted
sed -i 's/^#cuda //; s/^backend = "cpu"/backend = "cuda"/' axpy.toml
if "$plateau" list --devices | grep -q '^gpu'; then run axpy.toml --axis FAULT=none,refused; fi # 17

python3 - "$plateau" >expected.json <<'END'
import json, os, sqlite3, subprocess, sys

def read(*words):
    return json.loads(subprocess.run([sys.argv[1], *words, "--json"], capture_output=True, check=True).stdout)

db = os.environ["PLATEAU_DB"]
tables = sqlite3.connect(db)
json.dump({
    "reports": [read("report", f"{db}#{sweep}") for (sweep,) in tables.execute("SELECT id FROM sweeps ORDER BY id")],
    "comparisons": {" ".join(ids): read("compare", *(f"{db}#{one}" for one in ids)) for ids in (["5"], ["6"], ["12", "13"])},
    "results": tables.execute("SELECT * FROM results").fetchall(),
}, sys.stdout)
END
"$plateau" export "$PLATEAU_DB#5" -o export.json
for file in "$PLATEAU_DB" expected.json export.json; do gzip -9n <"$file" >"$output/$(basename "$file").gz"; done
