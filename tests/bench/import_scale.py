#!/usr/bin/env python3
"""Measures `plateau report` on large CSV files: against pandas, against a tenth of the rows, and in memory.

Usage: import_scale.py PATH/TO/plateau
Times are CPU seconds (user and system), the least of several alternating runs, so that other work on the
machine does not decide a ratio. The exit status is 1 if a target is missed.
"""

import json
import math
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROUNDS = 5
AXES: dict[str, list[int]] = {
    "bm": [16, 32, 64, 128, 256],
    "bn": [16, 32, 64, 128, 256],
    "bk": [8, 16, 32, 64, 128],
    "tm": [1, 2, 4, 8],
    "tn": [1, 2, 4, 8],
    "stages": [2, 3, 4],
    "warps": [2, 4, 8],
    "unroll": [1, 2, 4],
    "vector": [1, 2, 4],
    "split": [1, 2],
    "swizzle": [0, 1],
    "pad": [0, 1],
    "prefetch": [0, 1],
    "transpose": [0, 1],
}

# What a user would write instead: each configuration's median, then the best for each tile.
PANDAS = """
import sys
import pandas
table = pandas.read_csv(sys.argv[1])
runs = [name for name in table if name.endswith("_ms")]
axes = [name for name in table if name not in runs]
if len(runs) > 1:
    medians = table.assign(time_ms=table[runs].median(axis=1))
else:
    medians = table.groupby(axes, as_index=False).median()
print(medians.groupby(["bm", "bn", "bk"])["time_ms"].min().min())
"""


@dataclass
class Cost:
    seconds: float
    megabytes: float
    output: str


def write_table(path: Path, rows: int, repeats: int, *, as_rows: bool = False) -> Path:
    """Different configurations in random order, with their repeats as columns or as further rows."""
    generator = random.Random(1)
    runs = ["time_ms"] if as_rows else [f"run{n + 1}_ms" for n in range(repeats)]
    space = range(math.prod(len(values) for values in AXES.values()))
    with path.open("w") as file:
        file.write(",".join([*AXES, *runs]) + "\n")
        for number in generator.sample(space, rows // repeats if as_rows else rows):
            at = []
            for values in AXES.values():
                number, place = divmod(number, len(values))
                at.append(values[place])
            typical = 1 + abs(math.log2(at[0] * at[1] / 8192)) + generator.random()
            times = [f"{typical * generator.gauss(1, 0.005):.6f}" for _ in range(repeats)]
            start = ",".join(map(str, at))
            file.writelines(f"{start},{cells}\n" for cells in (times if as_rows else [",".join(times)]))
    return path


def run(command: list[str]) -> Cost:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{command[0]} ended with status {child.returncode}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6, output)


def race(first: list[str], second: list[str]) -> tuple[Cost, Cost]:
    pairs = [(run(first), run(second)) for _ in range(ROUNDS)]
    return (
        min((pair[0] for pair in pairs), key=lambda cost: cost.seconds),
        min((pair[1] for pair in pairs), key=lambda cost: cost.seconds),
    )


def judge(what: str, figure: float, most: float) -> bool:
    print(f"{what}: {figure:.3g} (at most {most:g}){'' if figure <= most else ' MISSED'}", flush=True)
    return figure <= most


def measure(plateau: str, folder: Path) -> bool:
    def report(table: Path) -> list[str]:
        return [plateau, "report", str(table), "--json"]

    met = []
    for as_rows in (False, True):
        layout = "rows" if as_rows else "columns"
        table = write_table(folder / "large.csv", 250_000, 4, as_rows=as_rows)
        ours, theirs = race(report(table), [sys.executable, "-c", PANDAS, str(table)])
        best = json.loads(ours.output)["groups"][0]["best"]["median"]
        if not math.isclose(best, float(theirs.output)):
            sys.exit(f"the best median is {best}, but pandas finds {theirs.output}")
        times = f"{ours.seconds:.3f} s over pandas' {theirs.seconds:.3f} s"
        met.append(judge(f"250,000 rows, repeats as {layout}, {times}", ours.seconds / theirs.seconds, 0.5))

    million = write_table(folder / "million.csv", 1_000_000, 7)
    large, small = race(report(million), report(write_table(folder / "tenth.csv", 100_000, 7)))
    times = f"{large.seconds:.3f} s over {small.seconds:.3f} s"
    met.append(judge(f"1,000,000 rows against 100,000, {times}", large.seconds / small.seconds, 12))
    met.append(judge("1,000,000 rows of 7 samples, peak MB", large.megabytes, 500))
    return all(met)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if measure(sys.argv[1], Path(scratch)) else 1)
