"""Checks and times a script's callables on one shape at a time."""

import copy
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

from plateau import _values
from plateau._devices import open_device
from plateau._triton import Launches, status_of
from plateau._values import SetupError


@dataclass(frozen=True)
class Subject:
    """The arguments of `plateau.serve`."""

    kernel: Callable[..., Any]
    inputs: Callable[..., Any]
    reference: Callable[..., Any] | None
    baselines: dict[str, Callable[..., Any]]
    rtol: float | None
    atol: float | None
    device: str | None


def axis_value(text: str) -> object:
    """Values travel as they were spelt."""
    if text in ("true", "false"):
        return text == "true"
    for number in (int, float):
        try:
            return number(text) if text[-1:].isdigit() else text
        except ValueError:
            continue
    return text


class Bench:
    def __init__(self, subject: Subject, index: int, announce: Callable[[bool], None]) -> None:
        self._subject = subject
        self._announce = announce
        self._device = open_device(subject.device, index)
        self._problem: dict[str, Any] = {}
        self._arguments: tuple[Any, ...] = ()
        self._originals: tuple[Any, ...] = ()
        self._right: Any = None
        self._warmed_up: set[str] = set()

    def facts(self) -> dict[str, Any]:
        reference = self._subject.reference
        name = "none" if reference is None else getattr(reference, "__name__", type(reference).__name__)
        return {**self._device.facts(), "baselines": list(self._subject.baselines), "reference": name}

    def prepare(self, problem: dict[str, Any]) -> dict[str, Any]:
        self._problem = problem
        self._arguments = self._originals = self._right = ()
        self._warmed_up.clear()
        _values.seed()
        started = time.perf_counter()
        try:
            made = self._subject.inputs(**{name: int(size) for name, size in problem["shape"].items()})
            self._device.wait()
            allocate_ms = (time.perf_counter() - started) * 1e3
            self._arguments = made if isinstance(made, tuple) else (made,)
            self._originals = copy.deepcopy(self._arguments)
            if self._subject.reference is not None:
                returned = self._subject.reference(*self._arguments)
                self._right = copy.deepcopy(self._arguments if returned is None else returned)
                self._poison(returned)
        except Exception as error:
            if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
                return {**self._failure(error), "spent": True}
            raise SetupError("the inputs or the reference failed") from error
        self._device.check_placement(_values.leaves((self._arguments, self._right)))
        return {"measurements": {"allocate_ms": allocate_ms}}

    def check(self, unit: dict[str, Any], explain: bool) -> dict[str, Any]:
        call = self._call_of(unit)
        _values.restore(self._arguments, self._originals)
        launches = Launches(unit["sources"])
        self._announce(True)
        try:
            with launches.recorded():
                returned = call()
            self._device.wait()
        except Exception as error:
            outcome = self._failure(error)
            log = "".join(traceback.format_exception(error))
            return {**outcome, "compiled": {"ok": outcome["status"] != "compile failed", "log": log}}
        self._announce(False)
        self._warmed_up.add(str(unit))

        outcome = launches.facts(self._device.facts()["properties"])
        if self._subject.reference is not None:
            got = self._arguments if returned is None else returned
            passed, words = _values.compare(got, self._right, self._subject.rtol, self._subject.atol)
            outcome["verified"] = passed
            outcome |= {"note": words if explain else ""} if passed else {"status": "wrong result", "reason": words}
        self._poison(returned)
        return outcome

    def sample(self, unit: dict[str, Any]) -> dict[str, Any]:
        call = self._call_of(unit)
        cold = self._problem["cache"] == "cold"
        self._announce(True)
        try:
            if not cold or str(unit) not in self._warmed_up:
                _values.restore(self._arguments, self._originals)
                self._poison(call())
                self._warmed_up.add(str(unit))
            ms = None
            while ms is None:
                _values.restore(self._arguments, self._originals)
                ms, returned = self._device.time(call, cold, self._problem["scope"] == "end to end")
                self._poison(returned)
        except Exception as error:
            return self._failure(error)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return {"ms": ms, "conditions": {"takenAt": now}}

    def _call_of(self, unit: dict[str, Any]) -> Callable[[], Any]:
        function = self._subject.baselines[unit["entry"]] if unit["entry"] else self._subject.kernel
        cell = {name: axis_value(text) for name, text in unit["defines"].items()}
        return lambda: function(*self._arguments, **cell)

    def _poison(self, returned: Any) -> None:
        """An allocator hands a freed result to the next cell, where it would pass for one that was never written."""
        _values.poison(returned, spare=self._arguments)

    def _failure(self, error: Exception) -> dict[str, Any]:
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        status = status_of(error)
        # Triton quotes the source first, and CUDA adds advice after.
        said = lines[-1 if status == "compile failed" else 0] if lines else ""
        reason = f"{type(error).__name__}: {said}".removesuffix(": ")[:300]
        try:
            self._device.wait()
        except Exception:
            return {"status": "crashed", "reason": reason, "spent": True}
        return {"status": status, "reason": reason}
