"""Sweeps a Triton kernel, or any Python callable, with Plateau, and loads sweeps into a notebook.

A script names its axes in a comment block and ends by calling `serve`. `plateau run SCRIPT.py` then starts it once, and
again only after a cell has crashed or hung. docs/starting.md is the manual.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NoReturn

from plateau._load import Error, Figure, Sweep, find_program, load

if TYPE_CHECKING:
    from plateau._checker import Tolerance

__all__ = ["Error", "Figure", "Sweep", "load", "serve"]


def serve(
    kernel: Callable[..., Any],
    *,
    inputs: Callable[..., Any] = tuple,
    reference: Callable[..., Any] | Literal[False] | None = None,
    baselines: Mapping[str, Callable[..., Any]] | None = None,
    rtol: Tolerance = None,
    atol: Tolerance = None,
    device: Literal["cuda", "cpu"] | None = None,
) -> NoReturn:
    """Verifies and times `kernel` on the cells that Plateau asks for.

    Args:
        kernel: Called as `kernel(*arguments, **cell)`, with a keyword for each axis. What it returns and what it
            leaves in its arguments are both checked.
        inputs: Called once for each shape, with a keyword for each dimension. It returns the arguments: a tuple, or
            else a single one. They are restored before every call.
        reference: Called as `reference(*arguments)`, it gives the right result. Without one, cells are checked
            against each other, unless it is False.
        baselines: By name, callables like `reference` that are verified and timed beside the cells.
        rtol: An element passes when |got - want| <= atol + rtol * |want|. The default suits the result's type.
            A dict gives one for each output, by its name or its position in the result.
        atol: By default `rtol` times the typical size of the right values.
        device: By default "cuda" if the script has imported PyTorch, CuPy or JAX, and that finds a GPU.
    """
    if device not in (None, "cuda", "cpu"):
        raise ValueError(f'device must be "cuda" or "cpu", not {device!r}')
    # A worker has imported these. Nothing else may, since they need Python 3.10 and loading a sweep does not.
    if "plateau._server" in sys.modules:
        from plateau._script import Subject
        from plateau._server import SERVER

        if SERVER is not None:
            SERVER.serve(Subject(kernel, inputs, reference, dict(baselines or {}), rtol, atol, device))

    # Started by hand, as `python SCRIPT.py [FLAG...]`.
    program = find_program()
    if program is None:
        sys.exit("plateau: the program is not on PATH; add its bin folder, or run `plateau run` on this script")
    sys.stdout.flush()
    os.execve(program, [program, "run", *sys.argv], {**os.environ, "PLATEAU_PYTHON": sys.executable})
