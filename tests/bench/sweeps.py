"""What the runner's benchmarks share: the plain GEMM's grid, and running Plateau on it."""

import json
import os
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "plain-gemm"


@dataclass
class Plateau:
    """The program, with a database and a cache in a folder of its own."""

    program: Path
    folder: Path

    def spec(self, target: str | None = None) -> Path:
        """A copy of the plain GEMM's spec, compiled for `target` or else for the card's own."""
        shutil.copy(EXAMPLE / "gemm.cu", self.folder)
        text = (EXAMPLE / "gemm.toml").read_text()
        if target:
            text = text.replace("[kernel]", f'[kernel]\ntarget = "{target}"')
        path = self.folder / "gemm.toml"
        path.write_text(text)
        return path

    @property
    def database(self) -> Path:
        return self.folder / "sweeps.db"

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"PLATEAU_DB": str(self.database), "PLATEAU_CACHE": str(self.folder / "cache")}

    def clear_cache(self) -> None:
        shutil.rmtree(self.folder / "cache", ignore_errors=True)

    def run(self, *arguments: str | Path) -> tuple[float, Any]:
        """The wall-clock seconds of `plateau run`, and its reading if it gives one."""
        start = time.perf_counter()
        done = subprocess.run(
            [self.program, "run", "--json", *arguments], env=self.environment, capture_output=True, text=True
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise SystemExit(done.stderr)
        return seconds, json.loads(done.stdout) if done.stdout else None
