"""Holds Plateau's counters against Nsight Compute's, on the planted kernels. It needs a GPU and ncu."""

import argparse
import csv
import json
import sqlite3
import subprocess
import tempfile
from pathlib import Path

from sweeps import Plateau

PLANTED = Path(__file__).resolve().parents[1] / "data" / "planted"
#: Each of Plateau's, with ncu's metric, the factor between them, and the least value that is more than noise.
COUNTERS = {
    "instructions": ("smsp__inst_executed.sum", 1, 0),
    "sm_cycles": ("sm__cycles_active.max", 1, 0),
    "dram_traffic": ("dram__bytes.sum", 1, 1e8),
    "l2_traffic": ("lts__t_sectors_srcunit_tex.sum", 32, 1e7),
    "bank_conflicts": ("l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum", 1, 1e6),
    "achieved_occupancy": ("sm__warps_active.avg.pct_of_peak_sustained_active", 0.01, 0),
    "fma_pipe": ("sm__pipe_fma_cycles_active.avg.pct_of_peak_sustained_active", 0.01, 0.05),
    "active_lanes": ("smsp__thread_inst_executed_per_inst_executed.ratio", 1, 0),
    "l1_hit_rate": ("l1tex__t_sector_hit_rate.pct", 0.01, 0.05),
}


def ncu_counts(plateau: Plateau, spec: Path, knobs: list[int]) -> list[dict[str, float]]:
    """One for each knob. Plateau has flushed the cache before each launch, and ncu does before each replay."""
    axes = ["--axis", "knob=" + ",".join(map(str, knobs)), "--axis", "idle=0"]
    metrics = ",".join(metric for metric, _, _ in COUNTERS.values())
    ncu = ["ncu", "--csv", "--print-units", "base", "--clock-control", "none", "--profile-from-start", "off"]
    command = [*ncu, "--metrics", metrics, str(plateau.program), "run", str(spec), *axes, "--once"]
    printed = subprocess.run(command, env=plateau.environment, capture_output=True, text=True, check=True).stdout
    launches: dict[str, dict[str, float]] = {}
    for line in csv.DictReader(line for line in printed.splitlines() if line.startswith('"')):
        launches.setdefault(line["ID"], {})[line["Metric Name"]] = float(line["Metric Value"].replace(",", ""))
    return list(launches.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    # By counter: for each cell, how far Plateau and a second run of ncu are from the first.
    errors: dict[str, list[tuple[float, float, str]]] = {name: [] for name in COUNTERS}
    with tempfile.TemporaryDirectory() as folder:
        plateau = Plateau(parser.parse_args().program, Path(folder))
        for sweep, spec in enumerate(sorted(PLANTED.glob("*.toml")), start=1):
            plateau.run(spec, "--axis", "idle=0", "--profile")
            ours: dict[int, dict[str, float]] = {}
            with sqlite3.connect(plateau.database) as db:
                for at, name, value in db.execute("SELECT at, name, value FROM probes WHERE sweep_id = ?", (sweep,)):
                    ours.setdefault(json.loads(at)["knob"], {})[name] = value
            knobs = sorted(ours)
            runs = [ncu_counts(plateau, spec, knobs) for _ in range(2)]
            for knob, first, second in zip(knobs, *runs, strict=True):
                for name, (metric, factor, least) in COUNTERS.items():
                    if (right := factor * first[metric]) > least:
                        own, again = ours[knob][name] / right - 1, second[metric] / first[metric] - 1
                        errors[name].append((own, again, f"{spec.stem} at {knob}"))
    for name, found in errors.items():
        beyond = [f"{where} {own:+.1%} (ncu again {again:+.1%})" for own, again, where in found if abs(own) > 0.02]
        print(f"{name:20} {len(found) - len(beyond)} of {len(found)} cells within 2 %", *beyond, sep="; ")


if __name__ == "__main__":
    main()
