"""Times Plateau and Kernel Tuner on the 320 tiles of examples/plain-gemm, and prints their ratios.

It needs a GPU, and `pip install kernel_tuner cuda-python` unless --without-kernel-tuner is given.
"""

import argparse
import importlib
import sqlite3
import statistics
import tempfile
import time
import tomllib
from pathlib import Path

from sweeps import EXAMPLE, Plateau


def time_kernel_tuner() -> tuple[float, str]:
    """Its seconds and a summary. It takes its default 7 launches a tile, and is spared checking outputs."""
    numpy = importlib.import_module("numpy")
    tuner = importlib.import_module("kernel_tuner")
    spec = tomllib.loads((EXAMPLE / "gemm.toml").read_text())
    n, sizes = spec["shape"]["n"], spec["axes"]["BM"]
    a, b = numpy.random.default_rng(1).uniform(-1, 1, (2, n, n)).astype(numpy.float32)
    threads = [size // 8 for size in sizes]
    start = time.perf_counter()
    results, _ = tuner.tune_kernel(
        "gemm",
        (EXAMPLE / "gemm.cu").read_text(),
        (n, n),
        [numpy.zeros_like(a), a, b, numpy.int32(n)],
        {"BM": sizes, "BN": sizes, "BK": [4, 8, 16, 32, 64], "block_size_x": threads, "block_size_y": threads},
        restrictions=["block_size_x * 8 == BN", "block_size_y * 8 == BM"],
        grid_div_x=["BN"],
        grid_div_y=["BM"],
        lang="NVCUDA",
        quiet=True,
    )
    seconds = time.perf_counter() - start
    measured = sum("__error__" not in result and 0 < result["time"] < 1e6 for result in results)
    compiling = sum(result.get("compile_time", 0) for result in results) / 1000
    return seconds, f"version {tuner.__version__}, {measured} of {len(results)} measured, {compiling:.0f} s compiling"


def time_plateau(plateau: Plateau, spec: Path, repeats: int) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {"compile only": [], "cold": [], "warm": []}
    for _ in range(repeats):
        plateau.clear_cache()
        times["compile only"].append(plateau.run(spec, "--compile-only")[0])
        plateau.clear_cache()
        times["cold"].append(plateau.run(spec)[0])
        times["warm"].append(plateau.run(spec)[0])
    with sqlite3.connect(plateau.database) as db:
        query = "SELECT sweep, count(*), sum(status = 'ok'), sum(status = 'ok' AND output_verified), sum(reps)"
        for sweep, tiles, measured, verified, samples in db.execute(query + " FROM results GROUP BY sweep"):
            print(f"sweep {sweep}: {measured} of {tiles} measured, {verified} verified, {samples} samples")
            if verified != measured or measured == 0:
                raise SystemExit("not every output was verified")
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plateau", type=Path, help="the program")
    parser.add_argument("--target", help="such as sm_90; by default the card's own")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--without-kernel-tuner", action="store_true")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        plateau = Plateau(options.plateau.resolve(), Path(folder))
        times = time_plateau(plateau, plateau.spec(options.target), options.repeats)
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    for name, seconds in times.items():
        print(f"Plateau, {name}: {medians[name]:.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")
    print(f"cold over compile only: {medians['cold'] / medians['compile only']:.2f}", flush=True)
    if not options.without_kernel_tuner:
        theirs, summary = time_kernel_tuner()
        print(f"Kernel Tuner: {theirs:.1f} s ({summary})")
        print(f"Plateau is {theirs / medians['cold']:.1f}x faster cold, and {theirs / medians['warm']:.1f}x warm")


if __name__ == "__main__":
    main()
