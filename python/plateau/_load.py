"""A sweep's rows, reading and figure, as the program gives them."""

from __future__ import annotations

import csv
import json
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    Cell = int | float | str | None
    Option = bool | int | float | str | Sequence[str]

_OF_EXPORT = {"metric", "shape", "column", "unit", "better", "spread", "header", "separator", "decimal", "format"}
# These stay text even where they are all digits.
_LABELS = {"kernel", "shape", "asked_shape", "reason", "baseline", "device", "build"}


class Error(Exception):
    """What the program said where it could not do as it was asked."""


def find_program() -> str | None:
    # The program that pip installed with this module comes first, and a notebook's kernel need not have it on PATH.
    for paths in (sysconfig.get_paths(), sysconfig.get_paths("posix_user")):
        if Path(__file__).is_relative_to(paths["platlib"]) and (own := shutil.which("plateau", path=paths["scripts"])):
            return own
    return shutil.which("plateau") or shutil.which("plateau", path=sysconfig.get_path("scripts"))


def _run(command: str, source: str, options: Mapping[str, Option]) -> bytes:
    program = find_program()
    if program is None:
        raise Error("the program plateau is not on PATH; add its bin folder")
    words = [program, command, source]
    for name, given in options.items():
        flag = "--" + name.replace("_", "-")
        for value in [given] if isinstance(given, (int, float, str)) else given:
            if value is not False:
                words += [flag] if value is True else [flag, str(value)]
    done = subprocess.run(words, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode != 0:
        raise Error(done.stderr.decode(errors="replace").strip().removeprefix("plateau: "))
    return done.stdout


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it."""
    return cell[1:] if cell.startswith("'") and cell.lstrip("' \t\r\n").startswith(tuple("=+-@")) else cell


def _typed(name: str, cells: Sequence[str]) -> list[Cell]:
    for kind in () if name in _LABELS else (int, float):
        try:
            return [kind(cell) if cell else None for cell in cells]
        except ValueError:
            continue
    return [_text(cell) or None for cell in cells]


def _pinned(source: str) -> str:
    """A database alone means its latest sweep, whose place a later one would take."""
    if _stamp(source) is None:
        return source
    with open(source, "rb") as file:
        if file.read(16) != b"SQLite format 3\0":
            return source
    numbers = re.findall(rb"^ *(\d+) ", _run("list", source, {}), re.MULTILINE)
    return f"{source}#{max(map(int, numbers))}" if numbers else source


def _stamp(source: str) -> tuple[int, int] | None:
    """What changes when a file is written. None for a numbered sweep, and for all that is no readable file."""
    if not os.path.isfile(source) or not os.access(source, os.R_OK):
        return None
    facts = os.stat(source)
    return facts.st_size, facts.st_mtime_ns


@dataclass(frozen=True)
class Figure:
    """A picture that a notebook shows inline."""

    png: bytes

    def _repr_png_(self) -> bytes:
        return self.png

    def __repr__(self) -> str:
        return f"Figure({len(self.png)} bytes of PNG)"


class Sweep:
    """What `load` returns. Its rows and its figure are fetched when they are first used."""

    def __init__(self, source: str, options: Mapping[str, Option]) -> None:
        self._source = _pinned(source)
        self._stamp = _stamp(self._source)
        self._options = options
        self.reading: dict[str, Any] = json.loads(self._ask("report", {**options, "json": True}))

    def _ask(self, command: str, options: Mapping[str, Option]) -> bytes:
        if _stamp(self._source) != self._stamp:
            raise Error(f"{self._source} has changed since it was loaded; load it again")
        return _run(command, self._source, options)

    @cached_property
    def rows(self) -> dict[str, list[Cell]]:
        """The columns of `plateau export`'s CSV by name, as `pandas.DataFrame` takes them."""
        options = {name: value for name, value in self._options.items() if name in _OF_EXPORT}
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "rows.csv")
            self._ask("export", {**options, "output": str(file)})
            csv.field_size_limit(max(csv.field_size_limit(), file.stat().st_size))
            with file.open(newline="", encoding="utf-8") as text:
                columns = list(zip(*csv.reader(text)))
        return {_text(column[0]): _typed(column[0], column[1:]) for column in columns}

    @cached_property
    def figure(self) -> Figure:
        """The overview."""
        return self.plot()

    def plot(self, **options: Option) -> Figure:
        """Another figure, by the flags of `plateau plot`, as in `plot(view="slices")`."""
        shared = {name: value for name, value in self._options.items() if name != "spread"}
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "figure.png")
            self._ask("plot", {**shared, **options, "output": str(file)})
            return Figure(file.read_bytes())

    def __repr__(self) -> str:
        return "\n".join([self._source, *(group["headline"] for group in self.reading["groups"][:10])])


def load(source: str | os.PathLike[str], **options: Option) -> Sweep:
    """Reads a database's sweep, as in "sweeps.db#3", or a file of results.

    Args:
        source: As the command line takes it.
        options: The flags of `plateau report`, such as `tolerance=3` or `column=["n=shape"]`.

    Raises:
        Error: With the program's message, which names the flag where a file leaves a doubt.
    """
    return Sweep(os.path.abspath(source), options)
