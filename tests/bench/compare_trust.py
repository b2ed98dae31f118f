"""Measures the verdicts of two builds that run together, on examples/plain-gemm. It needs a GPU.

Every build gets a discarded pass over the first columns of A. How many is a variable on the card, so all builds have
the same instructions, but not the same machine-code hash: no verdict comes from recognising the code.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from sweeps import Plateau

SIZE = 3072
WASTED = 64
GRID = ["--axis=bm=48,64,96,128,192,256", "--axis=bn=48,64,96,128,192,256", "--axis=bk=8,16,32"]
EDITS = {
    'extern "C"': """#ifndef WASTED
#define WASTED 0
#endif
#ifndef TAG
#define TAG 1
#endif
__device__ int settings[] = {WASTED, TAG};
extern "C\"""",
    "for (int k0 = 0; k0 < n; k0 += BK) {": """#pragma unroll 1
  for (int k0 = -settings[0]; k0 < n; k0 += BK) {
    if (k0 == 0)
      for (int i = 0; i < TM * TN; ++i) acc[i / TN][i % TN] = 0;""",
    "+ k0 + c": "+ abs(k0) + c",
    "(k0+r)": "(abs(k0)+r)",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plateau", type=Path, help="the program")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--keep", type=Path, help="a copy of the database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        plateau = Plateau(options.plateau.resolve(), Path(folder))
        spec = plateau.spec()
        source = spec.with_suffix(".cu")
        for old, new in EDITS.items():
            assert old in source.read_text(), old
            source.write_text(source.read_text().replace(old, new))
        for title, flag in (("against itself", "-DTAG=2"), (f"{WASTED / SIZE:.1%} more work", f"-DWASTED={WASTED}")):
            for _ in range(options.repeats):
                seconds, result = plateau.run(spec, *GRID, f"--against-flags={flag}")
                counts = ", ".join(f"{count} {name}" for name, count in result.get("counts", {}).items() if count)
                codes = [warning["code"] for warning in result["warnings"]]
                print(f"{title}: {counts}; ratio {result.get('ratio')}; {seconds:.1f} s; warnings {codes}", flush=True)
        if options.keep:
            shutil.copy(plateau.database, options.keep)


if __name__ == "__main__":
    main()
