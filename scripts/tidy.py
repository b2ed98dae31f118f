"""Runs clang-tidy on the C++ that differs from a commit: tidy.py BUILD COMMIT. Without COMMIT it checks all.

clang-tidy spends most of its time in the libraries' headers, so all sources that share a precompiled header are
checked as one translation unit. Names in anonymous namespaces must therefore be unique among them.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# Kernels get their tile sizes from a spec, so they are checked with these.
KERNEL_FLAGS = ["-std=c++17", "-DBM=16", "-DBN=16", "-DBK=16"]


@dataclass
class Unit:
    name: str
    flags: list[str] = field(default_factory=list)
    sources: list[Path] = field(default_factory=list)


def checkable_flags(command: str) -> list[str]:
    """Include folders and macros. Warnings and precompiled headers are g++'s business."""
    words = shlex.split(command)
    flags = []
    for word, following in zip(words, words[1:], strict=False):
        if word == "-isystem":
            flags.append(word + following)
        elif word.startswith(("-I", "-D", "-std=", "-fPIC")):
            flags.append(word)
    return flags


def sources_behind(compiled: Path) -> list[Path]:
    """The file itself, or those that it includes where CMake made it for a unity build."""
    if compiled.parent.name != "Unity":
        return [compiled.resolve()]
    return [Path(name).resolve() for name in re.findall(r'^#include "(.+)"', compiled.read_text(), re.MULTILINE)]


def find_units(build: Path) -> list[Unit]:
    units: dict[str, Unit] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        sources = [source for source in sources_behind(Path(entry["file"])) if not source.is_relative_to(build)]
        # The precompiled header comes first in the command, and without one the object file.
        target = re.search(r"CMakeFiles/([^/ ]+)\.dir/", entry["command"])
        if target and sources:
            # The readers have a Json of their own, and are a fair share of the work.
            name = "formats" if sources[0].is_relative_to(ROOT / "core/formats") else target[1]
            unit = units.setdefault(name, Unit(name))
            unit.sources += sources
            unit.flags += [flag for flag in checkable_flags(entry["command"]) if flag not in unit.flags]

    # What this configuration does not build: kernels, examples, and the stand-in for a missing toolkit.
    built = {source for unit in units.values() for source in unit.sources}
    for path in sorted(git_files("ls-files", "*.cpp") - built):
        name = str(path.relative_to(ROOT))
        if path.parent != ROOT / "gpu":
            flags = KERNEL_FLAGS if name.startswith(("examples/", "resources/")) else ["-std=c++20", f"-I{ROOT}"]
            units[name] = Unit(name.replace("/", "-"), flags, [path])
    return sorted(units.values(), key=lambda unit: -len(unit.sources))


def git_files(*words: str) -> set[Path]:
    listed = subprocess.run(["git", *words], cwd=ROOT, capture_output=True, text=True, check=True)
    return {ROOT / name for name in listed.stdout.splitlines()}


def changed_since(commit: str, units: list[Unit]) -> list[Unit]:
    """Each unit cut down to its changed sources, with the changed headers of their folders."""
    changed = git_files("diff", "--name-only", "--diff-filter=d", commit)
    changed |= git_files("ls-files", "--others", "--exclude-standard")
    if ROOT / ".clang-tidy" in changed:
        return units
    headers = {path for path in changed if path.suffix == ".h"}
    for unit in units:
        folders = {source.parent for source in unit.sources}
        own = {header for header in headers if header.parent in folders}
        headers -= own
        unit.sources = sorted(own) + [source for source in unit.sources if source in changed]
    return [unit for unit in units if unit.sources]


def check(unit: Unit, folder: Path) -> bool:
    whole = folder / f"{unit.name}.cpp"
    whole.write_text(
        "".join(f'#include "{source}" // NOLINT(bugprone-suspicious-include)\n' for source in unit.sources)
    )
    start = time.monotonic()
    command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(whole), "--", *unit.flags]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    print(f"{unit.name}: {len(unit.sources)} files in {time.monotonic() - start:.0f} s", flush=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    folder = build / "tidy"
    folder.mkdir(exist_ok=True)
    units = changed_since(sys.argv[2], find_units(build)) if sys.argv[2:] else find_units(build)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(lambda unit: check(unit, folder), units))) else 1


if __name__ == "__main__":
    sys.exit(main())
