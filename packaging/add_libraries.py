"""Makes an installed component of the portable build stand alone: adds its libraries, plugins, fonts and licences.

Usage: add_libraries.py TOOLCHAIN COMPONENT PREFIX

All are found by relative paths, so the prefix can move, and no library path leaks into what the programs start.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

HERE = Path(__file__).parent
QT = Path(sysconfig.get_path("platlib"), "PySide6/Qt")
# auditwheel would leave X11, GL and GLib to the system too, but a compute node has none of them.
OF_THE_SYSTEM = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s))\.so")
HEADERS = ["cli11", "eigen", "libboost-headers", "nlohmann_json", "tomlplusplus"]
COMPILED_IN = [*HEADERS, "fmtlib", "libstdcxx-devel_linux-64", "muparser", "simdjson"]
# Qt's libraries come without notices, so they get those of conda-forge's builds, and Debian's list of Qt's parts.
IN_QT = ["double-conversion", "harfbuzz", "icu", "libpng", "pcre2", "qt6-main"]
DEBIAN_NOTICES = ["fonts-dejavu-core", "qt6-base-dev"]


def patchelf(*words: str | Path) -> str:
    return subprocess.check_output([Path(sysconfig.get_path("scripts"), "patchelf"), *words], text=True)


def copy(file: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(file, folder))


class Part:
    """The libraries in PREFIX/lib/NAME, and their licences in PREFIX/share/licenses/NAME."""

    def __init__(self, toolchain: Path, prefix: Path, name: str) -> None:
        self.toolchain = toolchain
        self.libraries = prefix / "lib" / name
        self.licences = prefix / "share/licenses" / name
        records = (json.loads(file.read_text()) for file in toolchain.glob("conda/conda-meta/*.json"))
        self.packages = {record["name"]: record for record in records}

    def add_needs_of(self, binary: Path) -> None:
        # Unlike the newer RUNPATH, an RPATH comes before a cluster's LD_LIBRARY_PATH.
        patchelf("--force-rpath", "--set-rpath", "$ORIGIN/" + os.path.relpath(self.libraries, binary.parent), binary)
        for name in patchelf("--print-needed", binary).split():
            if OF_THE_SYSTEM.match(name) or (self.libraries / name).exists():
                continue
            library = QT / "lib" / name
            if not library.exists():
                library = self.toolchain / "conda/lib" / name
                self.add_licences(owner for owner, record in self.packages.items() if f"lib/{name}" in record["files"])
            self.add_needs_of(copy(library, self.libraries))

    def add_licences(self, names: Iterable[str]) -> None:
        for name in names:
            folder = self.licences / name
            if (notice := self.toolchain / "sources" / name / "debian/copyright").exists():
                copy(notice, folder)
                continue
            record = self.packages[name]
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "ABOUT").write_text(f"{name} {record['version']}, from conda-forge: {record['license']}\n")
            texts = Path(record["extracted_package_dir"], "info/licenses")
            if texts.exists():
                shutil.copytree(texts, folder, dirs_exist_ok=True)

    def add_qt(self) -> None:
        for platform in ("offscreen", "xcb"):
            plugin = copy(QT / f"plugins/platforms/libq{platform}.so", self.libraries / "plugins/platforms")
            self.add_needs_of(plugin)
        for face in ("", "-Bold", "Mono"):
            copy(Path(f"/usr/share/fonts/truetype/dejavu/DejaVuSans{face}.ttf"), self.libraries / "fonts")
        copy(HERE / "window/fonts.conf", self.libraries / "fonts")
        self.add_licences([*IN_QT, "freetype", "qcustomplot"])
        for package in DEBIAN_NOTICES:
            copy(Path("/usr/share/doc", package, "copyright"), self.licences / package)


def main(toolchain: Path, component: str, prefix: Path) -> None:
    programs = {
        "program": {"plateau": "plateau"},
        "window": {"plateau-gui": "plateau-gui"},
        "tests": {"plateau-cli-tests": "plateau", "plateau-ui-tests": "plateau-gui"},
    }
    for program, name in programs[component].items():
        part = Part(toolchain, prefix, name)
        part.add_needs_of(prefix / "bin" / program)
        part.add_licences(["googletest"] if component == "tests" else COMPILED_IN)
        copy(HERE.parent / "LICENSE", part.licences)
        if component == "window":
            part.add_qt()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
