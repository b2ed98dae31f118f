"""Restores, poisons and compares what callables take and give: tensors, arrays, numbers, and lists and dicts of them.

It uses PyTorch and NumPy only where the script has imported them.
"""

import array
import copy
import math
import random
import sys
from dataclasses import dataclass
from typing import Any

# The same as for a spec's arguments. They pass sums that were done in another order.
RTOL = {"bfloat16": 2e-2, "float16": 5e-3, "float32": 1e-4, "float64": 1e-10}


class SetupError(Exception):
    """The sweep cannot go on, as opposed to one cell having failed."""


def is_tensor(value: Any) -> bool:
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def is_array(value: Any) -> bool:
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def seed() -> None:
    """Gives every worker of a sweep the same random inputs."""
    random.seed(0)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(0)
    if "torch" in sys.modules:
        sys.modules["torch"].manual_seed(0)


def leaves(value: Any) -> list[Any]:
    """The tensors, arrays and plain values within, in order."""
    if isinstance(value, dict):
        return leaves([value[key] for key in sorted(value, key=str)])
    if isinstance(value, list | tuple | array.array):
        return [leaf for item in value for leaf in ([item] if type(item) in (float, int) else leaves(item))]
    return [value]


def restore(value: Any, original: Any) -> None:
    """In place, since an address can matter to the speed."""
    if is_tensor(value):
        value.detach().copy_(original)
    elif is_array(value) and value.flags.writeable:
        value[...] = original
    elif isinstance(value, tuple):
        for item, original_item in zip(value, original, strict=True):
            restore(item, original_item)
    elif isinstance(value, dict):
        value.clear()
        value.update(copy.deepcopy(original))
    elif isinstance(value, list | array.array | bytearray):
        value[:] = copy.deepcopy(original)


def poison(value: Any, spare: tuple[Any, ...]) -> None:
    """Overwrites the tensors and arrays of a result, unless they are arguments."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else [value]
    for item in items:
        if any(item is argument for argument in spare):
            continue
        if is_tensor(item) and 0 not in item.stride():
            item.detach().fill_(math.nan if item.is_floating_point() else 85)
        elif is_array(item) and item.flags.writeable and item.dtype.kind in "fciu":
            item.fill(math.nan if item.dtype.kind in "fc" else 85)


@dataclass
class Mismatch:
    count: int
    wrong: int = 0
    #: Of the worst element: its error over what is allowed, and its place and values in words.
    excess: float = 0
    worst: str = ""


def compare_arrays(got: Any, want: Any, rtol: float | None, atol: float | None) -> Mismatch:
    kind = str(got.dtype).removeprefix("torch.")
    rtol = RTOL.get({"complex64": "float32", "complex128": "float64"}.get(kind, kind), 0) if rtol is None else rtol
    library = sys.modules["torch" if is_tensor(got) else "numpy"]
    wide = library.complex128 if "complex" in kind else library.float64
    if is_tensor(got):
        got, want = got.detach().to(wide).reshape(-1), library.as_tensor(want).detach().to(got.device, wide).reshape(-1)
    else:
        got, want = got.astype(wide).reshape(-1), library.asarray(want, dtype=wide).reshape(-1)
    if len(got) == 0:
        return Mismatch(0)
    size = library.where(library.isfinite(want), abs(want), 0)
    allowed = (rtol * math.sqrt(float((size**2).mean())) if atol is None else atol) + rtol * size
    same = (got == want) | (library.isnan(got) & library.isnan(want))
    excess = library.nan_to_num(abs(got - want) / (allowed + 1e-300), nan=1e300, posinf=1e300)
    excess = library.where(same, 0, excess)
    at = int(excess.argmax())
    worst = f"element {at} is {got[at].item():.7g}, not {want[at].item():.7g}"
    return Mismatch(len(got), int((excess > 1).sum()), float(excess[at]), worst)


def compare_plain(got: list[Any], want: list[Any], rtol: float | None, atol: float | None) -> Mismatch:
    rtol = RTOL["float64"] if rtol is None else rtol
    sizes = [value * value for value in want if isinstance(value, float) and math.isfinite(value)]
    atol = rtol * math.sqrt(sum(sizes) / max(len(sizes), 1)) if atol is None else atol
    result = Mismatch(len(want))
    for at, (one, right) in enumerate(zip(got, want, strict=True)):
        if one == right or (one != one and right != right):
            continue
        excess = math.inf
        if isinstance(one, float | int) and isinstance(right, float) and math.isfinite(one - right):
            excess = abs(one - right) / (atol + rtol * abs(right) + 1e-300)
        result.wrong += excess > 1
        if excess > result.excess:
            result.excess, result.worst = excess, f"element {at} is {one!r:.40}, not {right!r:.40}"
    return result


def compare(got: Any, want: Any, rtol: float | None, atol: float | None) -> tuple[bool, str]:
    """Whether the result passes, and its worst mismatch in words."""
    ones, rights = leaves(got), leaves(want)
    if len(ones) != len(rights):
        return False, f"its result has {len(ones)} parts, and the reference's has {len(rights)}"
    mismatches = []
    plain: tuple[list[Any], list[Any]] = ([], [])
    for one, right in zip(ones, rights, strict=True):
        shapes = [tuple(getattr(value, "shape", ())) for value in (one, right)]
        if shapes[0] != shapes[1]:
            return False, f"its result has the shape {shapes[0]}, and the reference's has {shapes[1]}"
        if hasattr(one, "dtype"):
            mismatches.append(compare_arrays(one, right, rtol, atol))
        else:
            plain[0].append(one)
            plain[1].append(right.item() if hasattr(right, "dtype") else right)
    mismatches.append(compare_plain(*plain, rtol, atol))
    wrong = sum(mismatch.wrong for mismatch in mismatches)
    worst = max(mismatches, key=lambda mismatch: mismatch.excess)
    if wrong:
        count = sum(mismatch.count for mismatch in mismatches)
        return False, f"it got {wrong:,} of {count:,} elements wrong; at worst, {worst.worst}"
    return True, f"{worst.worst} ({worst.excess:.0%} of the tolerance)" if worst.excess else "none"
