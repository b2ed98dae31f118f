"""Whether one output is right. core/worker/verify.cpp has the same rule, and docs/methods.md states it."""

import cmath
import functools
import math
import random
import sys
from dataclasses import dataclass
from typing import Any

from plateau._parts import RUNS, is_cupy, is_floating, is_jax, is_tensor, library_of

# For each type: a tolerance that passes sums done in another order, and the size below which it underflows.
DEFAULTS = {
    "float8_e5m2": (0.25, 1.6e-5),
    "float8_e4m3": (0.125, 2e-3),
    "bfloat16": (2e-2, 1.2e-38),
    "float16": (5e-3, 1.2e-7),
    "float32": (1e-4, 1.2e-38),
    "complex64": (1e-4, 1.2e-38),
    "float64": (1e-10, 2.3e-308),
    "complex128": (1e-10, 2.3e-308),
}
NEIGHBOURS = 64
SAMPLE = 4096
#: The elements that are compared at once, which takes about 60 bytes for each.
PIECE = 1 << 25


@dataclass
class Mismatch:
    #: Zero where the shapes differ.
    count: int
    wrong: int = 0
    #: Of the worst element: its error over what is allowed, and its place and values in words.
    excess: float = 0
    worst: str = ""


def defaults_of(dtype: Any) -> tuple[float, float]:
    name = str(dtype).removeprefix("torch.")
    return next((pair for start, pair in DEFAULTS.items() if name.startswith(start)), (0, 0))


def usual_rtol(dtype: Any) -> float:
    return defaults_of(dtype)[0]


def typical_size(sizes: list[float]) -> tuple[float, float]:
    """Of sizes above zero: what stands for their scale, and the least of those that only mask something."""
    sizes = sorted(sizes)
    end, mask = len(sizes), math.inf
    for start in range(len(sizes) - 1, 0, -1):
        if sizes[start] > 64 * sizes[start - 1]:
            if sizes[end - 1] <= 4 * sizes[start]:
                end, mask = start, sizes[start]
            elif 4 * (end - start) <= end:
                end = start
    return (0.6 * sizes[end * 9 // 10] if sizes else 0), mask


@functools.lru_cache(16)
def sample_of(count: int) -> list[int]:
    return random.Random(0).sample(range(count), min(count, SAMPLE))


def has_finite(part: Any) -> bool:
    """Or no floating value at all."""
    if not is_floating(part):
        return True
    if is_tensor(part):
        return part.numel() == 0 or bool((part.float() if part.element_size() == 1 else part).isfinite().any())
    if hasattr(part, "dtype"):
        return part.size == 0 or bool(library_of(part).isfinite(part).any())
    return any(map(cmath.isfinite, part if isinstance(part, RUNS) else [part]))


def widened(values: Any) -> Any:
    kind = "complex128" if "complex" in str(values.dtype) else "float64"
    return values.to(getattr(sys.modules["torch"], kind)) if is_tensor(values) else values.astype(kind)


def local_sizes(library: Any, size: Any, mask: float) -> Any:
    """For each element, the median size in its run of neighbours."""
    size = library.where(size < mask, size, 0)
    padded = library.concatenate([size] + [size[:1] * 0] * (-len(size) % NEIGHBOURS)).reshape(-1, NEIGHBOURS)
    ordered = padded.sort(1).values if is_tensor(size) else library.sort(padded, 1)
    return (ordered[:, NEIGHBOURS // 2, None] + 0 * padded).reshape(-1)[: len(size)]


def flattened(got: Any, want: Any) -> tuple[Any, Any]:
    """Both in the library of the first."""
    library = library_of(got)
    if is_jax(want) or (is_cupy(want) and not is_cupy(got)):
        want = want.get() if is_cupy(want) else sys.modules["numpy"].array(want)
    if is_tensor(got):
        return got.detach().to_dense().reshape(-1), library.as_tensor(want).to(got.device).to_dense().reshape(-1)
    return library.asarray(got).reshape(-1), library.asarray(want.cpu() if is_tensor(want) else want).reshape(-1)


def compare_arrays(got: Any, want: Any, rtol: float | None, atol: float | None, least_rtol: float) -> Mismatch:
    got, want = flattened(got, want)
    usual, underflow = defaults_of(got.dtype) if is_floating(want) else (0, 0)
    rtol = (usual and max(usual, least_rtol)) if rtol is None else rtol
    result = Mismatch(len(got))
    for start in range(0, len(got), PIECE):
        excess = excess_of(got[start : start + PIECE], want[start : start + PIECE], rtol, atol, underflow)
        at = int(excess.argmax())
        if (most := float(excess[at])) > 1:
            result.wrong += int((excess > 1).sum())
        if most > result.excess:
            at += start
            result.excess, result.worst = most, f"element {at} is {spelt(got[at].item())}, not {spelt(want[at].item())}"
    return result


def excess_of(got: Any, want: Any, rtol: float, atol: float | None, underflow: float) -> Any:
    """For each element, its error over what is allowed."""
    library = library_of(got)
    if not (rtol or atol or is_floating(got) or is_floating(want)):
        # In both types, since neither a double nor the narrower type tells all integers apart.
        narrowed = want.to(got.dtype) if is_tensor(got) else want.astype(got.dtype)
        excess = ((got != narrowed) | (got.dtype != want.dtype and widened(got) != widened(want))) * 2.0
    else:
        one, right = widened(got), widened(want)
        size = library.where(library.isfinite(right), abs(right), 0)
        error = library.nan_to_num(abs(one - right), nan=math.inf, posinf=math.inf)
        error = library.where((one == right) | (library.isnan(one) & library.isnan(right)), 0, error)
        if atol is None:
            nonzero = size[size > 0]
            typical, mask = typical_size(nonzero[sample_of(len(nonzero))].tolist())
            excess = error / (rtol * (typical + size) + underflow + 1e-320)
            if excess.max() > 1:
                scale = local_sizes(library, size, mask).clip(min=typical)
                excess = error / (rtol * (scale + size) + underflow + 1e-320)
        else:
            excess = error / (atol + rtol * size + 1e-320)
    return excess


def spelt(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float | complex) else f"{value!r:.40}"


def compare_plain(got: list[Any], want: list[Any], rtol: float | None, atol: float | None) -> Mismatch:
    result = Mismatch(len(want))
    if got == want:
        return result
    rtol = rtol if rtol is not None else DEFAULTS["float64"][0] if is_floating(want) else 0
    sizes = [abs(value) if isinstance(value, int | float | complex) and cmath.isfinite(value) else 0 for value in want]
    nonzero = [size for size in sizes if size > 0]
    typical, mask = typical_size([nonzero[index] for index in sample_of(len(nonzero))])
    for at, (one, right) in enumerate(zip(got, want, strict=True)):
        if at % NEIGHBOURS == 0:
            near = sorted((size for size in sizes[at : at + NEIGHBOURS] if size < mask), reverse=True)
            scale = max([typical, *near[NEIGHBOURS // 2 - 1 : NEIGHBOURS // 2]])
        if one == right or (one != one and right != right):
            continue
        excess = math.inf
        if all(isinstance(value, int | float | complex) for value in (one, right)) and cmath.isfinite(one - right):
            excess = abs(one - right) / ((rtol * scale if atol is None else atol) + rtol * sizes[at] + 1e-300)
        result.wrong += excess > 1
        if excess > result.excess:
            result.excess, result.worst = excess, f"element {at} is {one!r:.40}, not {right!r:.40}"
    return result


def shape_of(part: Any) -> tuple[int, ...]:
    return (len(part),) if isinstance(part, RUNS) else tuple(getattr(part, "shape", ()))


def compare(got: Any, want: Any, rtol: float | None, atol: float | None, least_rtol: float = 0) -> Mismatch:
    """`least_rtol` raises the default for floating arrays."""
    if shape_of(got) != shape_of(want):
        return Mismatch(0, 1, math.inf, f"has the shape {shape_of(got)}, and the reference's has {shape_of(want)}")
    if hasattr(got, "dtype"):
        if is_tensor(got):
            return compare_arrays(got, want, rtol, atol, least_rtol)
        with sys.modules["numpy"].errstate(all="ignore"):
            return compare_arrays(got, want, rtol, atol, least_rtol)
    if hasattr(want, "dtype"):
        rtol = usual_rtol(want.dtype) if rtol is None else rtol
        want = want.tolist()
    ones, rights = (list(part) if isinstance(part, RUNS) else [part] for part in (got, want))
    return compare_plain(ones, rights, rtol, atol)
