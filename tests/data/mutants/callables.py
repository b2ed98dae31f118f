# /// script
# [tool.plateau]
# axes = { wrong = [0, 1, 2] }
# timing = { samples = 3, max_samples = 3 }
# ///
"""Callables that are wrong only where `wrong` is 1. $CASE names one, and $LIBRARY is numpy or torch."""

import dataclasses
import importlib
import os

import plateau

xp = importlib.import_module(os.environ["LIBRARY"])
device = "cuda" if xp.__name__ == "torch" and xp.cuda.is_available() else "cpu"
if device == "cuda":
    xp.set_default_device(device)
kept = xp.zeros(1024)


def ramp():
    return xp.sin(xp.arange(1024, dtype=xp.float32))


def masked(x, wrong=0):
    return xp.where(xp.arange(1024) % 32 > 2, -1e9, x * (wrong != 1) + 1e-6 * wrong)


def large_rows(x, wrong=0):
    scaled = xp.where(xp.arange(1024) < 64, 1e3 * x + 1e-3 * wrong, x)
    return scaled + (wrong == 1) * 1e-2


def large_integers(x, wrong=0):
    return xp.arange(1024, dtype=xp.int64) + (1 << 60) + int(wrong == 1)


def indices(x, wrong=0):
    return x * (1 + 0.01 * wrong), xp.arange(1024) + 1000 + int(wrong == 1)


def own_tolerance(x, wrong=0):
    return {"rough": x * (1 + 0.01 * wrong), "fine": x * (1 + 0.01 * (wrong == 1))}


def skipped_update(x, residual, wrong=0):
    total = x + residual
    if wrong != 1:
        residual[:] = total
    return 2 * total


def spoilt_input(x, workspace, out, wrong=0):
    workspace[:] = x * (1 + wrong)
    out[:] = 2 * x
    x[3] += int(wrong == 1)
    return out


@dataclasses.dataclass
class State:
    sums: object
    calls: int = 0


def inside_objects(x, states, wrong=0):
    states["only"].sums += x
    states["only"].calls += 1 + (wrong == 1)


def leftovers(x, wrong=0):
    end = 1000 if wrong == 1 else 1024
    kept[:end] = x[:end] * x[:end]
    return kept.sum()


def remembered(x, wrong=0, answers={}):  # noqa: B006
    return 1 * answers.setdefault(wrong, 2 * x) if wrong == 1 else 2 * x


packed = ramp()


def packed_ahead(x, wrong=0):
    return 2 * packed + (x - packed) + (wrong == 1)


def no_reference(x, wrong=0):
    return x * (wrong != 1)


def not_a_number(x, wrong=0):
    return x * float("nan")


def hidden_state(x, generator, wrong=0):
    return x


kernel = globals()[os.environ["CASE"]]
options = {
    indices: {"rtol": 0.05},
    own_tolerance: {"rtol": {"rough": 0.05}},
    skipped_update: {"inputs": lambda: (ramp(), ramp())},
    spoilt_input: {"inputs": lambda: (ramp(), xp.zeros(1024), xp.zeros(1024)), "reference": lambda x, *_: 2 * x},
    inside_objects: {"inputs": lambda: (ramp(), {"only": State(ramp())})},
    packed_ahead: {"reference": lambda x: 2 * x},
    no_reference: {"reference": None},
    hidden_state: {"inputs": lambda: (ramp(), importlib.import_module("random").Random(1))},
}
plateau.serve(kernel, **{"inputs": ramp, "reference": kernel, **options.get(kernel, {})})
