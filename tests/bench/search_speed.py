"""Times the search of examples/tuned-gemm, cold, against the whole sweep and against Kernel Tuner's best strategy.

It needs a GPU, and `pip install kernel_tuner cuda-python` unless --their-runs is 0. A configuration's loss is always
the one that the whole sweep measured.
"""

import argparse
import contextlib
import importlib
import json
import os
import random
import sqlite3
import statistics
import tempfile
import time
import tomllib
from datetime import datetime
from pathlib import Path
from typing import Any

from sweeps import EXAMPLE, Plateau

SPEC = EXAMPLE.parent / "tuned-gemm" / "gemm.toml"
SETTINGS = tomllib.loads(SPEC.read_text())
GOAL = 0.02

Losses = dict[tuple[int, ...], float]


class Reached(Exception):
    """Ends a run of Kernel Tuner."""


def key_of(configuration: dict[str, Any]) -> tuple[int, ...]:
    return tuple(configuration[axis] for axis in SETTINGS["axes"])


def latest_rows(plateau: Plateau) -> list[tuple[tuple[int, ...], float, float]]:
    """Each measured configuration of the latest sweep, with its median and when it was first timed."""
    query = """SELECT at, median, first FROM results
        JOIN (SELECT sweep_id AS sweep, at, min(taken_at) AS first FROM rows GROUP BY sweep_id, at) USING (sweep, at)
        WHERE status = 'ok' AND sweep = (SELECT max(id) FROM sweeps)"""
    with sqlite3.connect(plateau.database) as db:
        rows = db.execute(query).fetchall()
    return [(key_of(json.loads(axes)), ms, datetime.fromisoformat(when).timestamp()) for axes, ms, when in rows]


def search(plateau: Plateau, seed: int, losses: Losses) -> tuple[float, float, float]:
    """Its seconds, the loss of its pick, and the seconds from its start until it had timed one within the goal."""
    plateau.clear_cache()
    start = time.time()
    seconds, report = plateau.run(SPEC, "--search", "--seed", str(seed))
    loss = losses[key_of(report["groups"][0]["pick"]["configuration"])]
    reached = min((when for key, _, when in latest_rows(plateau) if losses[key] <= GOAL), default=float("inf")) - start
    tried = report["search"]["measured"]
    print(f"search {seed}: {tried} in {seconds:.1f} s, pick {loss:+.1%}, reached after {reached:.1f} s", flush=True)
    return seconds, loss, reached


def kernel_tuner(seed: int, losses: Losses, limit: float) -> float:
    """The seconds until it had timed one within the goal, or until it gave up. It is spared checking outputs."""
    numpy = importlib.import_module("numpy")
    tuner = importlib.import_module("kernel_tuner")
    random.seed(seed)
    numpy.random.seed(seed)
    n = SETTINGS["shape"]["n"]
    a, b = numpy.random.default_rng(1).uniform(-1, 1, (2, n, n)).astype(numpy.float32)
    tried: list[float] = []

    def watch(result: dict[str, Any]) -> float:
        tried.append(losses.get(key_of(result), float("inf")))
        if tried[-1] <= GOAL:
            raise Reached
        return tried[-1]

    start = time.perf_counter()
    with contextlib.suppress(Reached):
        tuner.tune_kernel(
            "gemm",
            SPEC.with_suffix(".cu").read_text(),
            (n, n),
            [numpy.zeros_like(a), a, b, numpy.int32(n)],
            SETTINGS["axes"] | {"block_size_x": [64, 128, 256, 512, 1024]},
            restrictions=[*SETTINGS["constraints"][1:], "block_size_x * TM * TN == BM * BN"],
            grid_div_x=["BN"],
            grid_div_y=["BM"],
            metrics={"loss": watch},
            strategy="adaptive_tabu_greywolf",
            strategy_options={"time_limit": limit, "max_fevals": len(losses)},
            lang="NVCUDA",
            compiler_options=["-std=c++17"],
            quiet=True,
        )
    seconds = time.perf_counter() - start
    print(
        f"Kernel Tuner {tuner.__version__}, {seed}: {min(tried):+.1%} after {len(tried)} in {seconds:.1f} s", flush=True
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plateau", type=Path, help="the program")
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--their-runs", type=int, default=9)
    parser.add_argument("--their-limit", type=float, default=60, help="seconds after which such a run gives up")
    parser.add_argument("--folder", type=Path, help="where to keep the database")
    options = parser.parse_args()
    # NVRTC keeps a cache of its own, which would warm each run of Kernel Tuner for the next.
    os.environ["CUDA_CACHE_DISABLE"] = "1"

    with tempfile.TemporaryDirectory() as folder:
        plateau = Plateau(options.plateau.resolve(), options.folder or Path(folder))
        whole, _ = plateau.run(SPEC)
        rows = latest_rows(plateau)
        best = min(ms for _, ms, _ in rows)
        losses = {key: ms / best - 1 for key, ms, _ in rows}
        near = sum(loss <= GOAL for loss in losses.values())
        print(
            f"whole: {len(rows)} measured in {whole:.1f} s; {near} are within {GOAL:.0%} of {best:.4f} ms", flush=True
        )
        seconds, picks, reached = zip(*(search(plateau, seed, losses) for seed in range(options.runs)), strict=True)
    print(
        f"The whole takes {whole / statistics.median(seconds):.1f}x a search, {whole / max(seconds):.1f}x the longest"
    )
    print(f"{sum(loss <= GOAL for loss in picks)} of {len(picks)} picks are within {GOAL:.0%}", flush=True)
    if options.their_runs > 0:
        runs = [kernel_tuner(seed, losses, options.their_limit) for seed in range(options.their_runs)]
        theirs = statistics.median(runs)
        own = statistics.median(reached)
        print(f"Medians: Plateau after {own:.1f} s, Kernel Tuner after {theirs:.1f} s: {theirs / own:.1f}x")
        print(f"By the means: {statistics.mean(runs) / statistics.mean(reached):.1f}x")


if __name__ == "__main__":
    main()
