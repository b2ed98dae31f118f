"""Measures how far Plateau's GPU timings can be trusted, on examples/plain-gemm. It needs a GPU and ncu."""

import argparse
import csv
import signal
import sqlite3
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from sweeps import Plateau

PROFILED = [(64, 128, 32), (128, 128, 16), (32, 64, 8), (256, 192, 16), (16, 32, 16)]


def repeatability(plateau: Plateau, spec: Path, sweeps: int) -> None:
    """Whether each firm cell of one sweep's plateau is firm or borderline in all the others."""
    groups = [plateau.run(spec)[1]["groups"][0] for _ in range(sweeps)]
    firm = sorted({tuple(cell["at"]) for group in groups for cell in group["plateau"] if not cell["borderline"]})
    with sqlite3.connect(plateau.database) as db:
        medians = {
            (sweep, tile): median for sweep, tile, median in db.execute("SELECT sweep, tile, median FROM results")
        }
    beyond = detached = 0
    for at in firm:
        entries = []
        for sweep, group in enumerate(groups, start=1):
            loss = medians[sweep, "x".join(map(str, at))] / group["best"]["median"] - 1
            too_slow = loss > group["level"] + group["margin"]
            listed = any(tuple(cell["at"]) == at for cell in group["plateau"])
            beyond += too_slow
            detached += not listed and not too_slow
            entries.append(f"{loss:+.1%}{' beyond' if too_slow else '' if listed else ' detached'}")
        print(at, ", ".join(entries))
    print(f"{len(firm)} cells are firm in some sweep. Neither firm nor borderline in another: {beyond} times.")
    print(f"Firm or borderline there, but not connected to its plateau: {detached} times.")
    print("Steadiest picks:", *(group["recommended"] for group in groups), flush=True)


def stored_median(plateau: Plateau, tile: tuple[int, ...]) -> float:
    with sqlite3.connect(plateau.database) as db:
        query = "SELECT median FROM results WHERE tile = ? ORDER BY sweep DESC"
        return float(db.execute(query, ["x".join(map(str, tile))]).fetchone()[0])


def profiled_median(plateau: Plateau, spec: Path, tile: tuple[int, ...], n: int) -> float:
    """Nsight Compute's milliseconds for the same launches, with a cold cache and the clocks left alone."""
    profile = "ncu --clock-control none --cache-control all --target-processes all --kernel-name gemm"
    profile += " --launch-count 7 --metrics gpu__time_duration.sum --print-units base --csv"
    cell = "bm={},bn={},bk={}".format(*tile)
    command = [*profile.split(), str(plateau.program), "check", str(spec), "--at", cell, "--shape", str(n)]
    done = subprocess.run(command, env=plateau.environment, capture_output=True, text=True)
    rows = [row for row in csv.reader(done.stdout.splitlines()) if "gpu__time_duration.sum" in row]
    if not rows:
        raise SystemExit(done.stdout + done.stderr)
    return statistics.median(float(row[-1].replace(",", "")) for row in rows) / 1e6


def agreement(plateau: Plateau, spec: Path, tile: tuple[int, ...], n: int) -> None:
    ours, theirs = stored_median(plateau, tile), profiled_median(plateau, spec, tile, n)
    print(f"{tile} at n = {n}: Plateau {ours:.5f} ms, ncu {theirs:.5f} ms, {ours / theirs - 1:+.2%}", flush=True)


def stop_latency(plateau: Plateau, spec: Path) -> None:
    """How long Ctrl-C takes while the device starts, the data is made, and compilers and kernels run."""
    latencies = []
    for delay in (0.2, 0.8, 1.5, 4):
        plateau.clear_cache()
        with subprocess.Popen([plateau.program, "run", spec], env=plateau.environment, stderr=subprocess.PIPE) as run:
            time.sleep(delay)
            start = time.perf_counter()
            run.send_signal(signal.SIGINT)
            run.communicate()
            latencies.append(f"{time.perf_counter() - start:.2f} s (status {run.returncode})")
    print("Ctrl-C took", ", ".join(latencies))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plateau", type=Path, help="the program")
    parser.add_argument("--sweeps", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plateau = Plateau(options.plateau.resolve(), Path(folder))
        spec = plateau.spec()
        repeatability(plateau, spec, options.sweeps)
        for tile in PROFILED:
            agreement(plateau, spec, tile, 3072)
        plateau.run(spec, "--axis", "bm=64", "--axis", "bn=64", "--axis", "bk=16", "--shape", "64")
        agreement(plateau, spec, (64, 64, 16), 64)
        stop_latency(plateau, spec)


if __name__ == "__main__":
    main()
