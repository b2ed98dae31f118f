"""Checks and times a script's callables on one shape at a time."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, Literal

from plateau import _parts
from plateau._arguments import Arguments
from plateau._checker import Checker, NothingToCheck, Tolerance, Wrong
from plateau._devices import open_device, refuse_other_gpu_arrays
from plateau._parts import SetupError
from plateau._triton import Launches, status_of


@dataclass(frozen=True)
class Subject:
    """The arguments of `plateau.serve`."""

    kernel: Callable[..., Any]
    inputs: Callable[..., Any]
    reference: Callable[..., Any] | Literal[False] | None
    baselines: dict[str, Callable[..., Any]]
    rtol: Tolerance
    atol: Tolerance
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
        self._arguments = Arguments((), subject.kernel)
        self._allocate_ms: float | None = None
        self._checker: Checker | None = None
        self._warmed_up: set[str] = set()

    def facts(self) -> dict[str, Any]:
        reference = self._subject.reference
        name = getattr(reference, "__name__", type(reference).__name__) if callable(reference) else "none"
        own = {"baselines": list(self._subject.baselines), "reference": name, "crossChecks": reference is None}
        return self._device.facts() | own

    def prepare(self, problem: dict[str, Any]) -> dict[str, Any]:
        """With a peer in place of a reference, its failure is no more than that cell's."""
        self._checker = None
        if problem["shape"] != self._problem.get("shape"):
            self._allocate_ms = None
        self._problem = problem
        reference = self._subject.reference
        tolerances = (self._subject.rtol, self._subject.atol)
        try:
            if self._allocate_ms is None:
                self._make_arguments()
            if callable(reference):
                self._checker = Checker(self._arguments, lambda: self._finish(reference), *tolerances)
        except SetupError:
            raise
        except Exception as error:
            if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError":
                return {**self._failure(error), "spent": True}
            raise SetupError("the inputs or the reference failed") from error
        if not callable(reference):
            self._device.check_placement(list(self._arguments.parts.values()))
        try:
            if problem["reference"] == "peer":
                self._checker = Checker(self._arguments, self._announced_call(problem["referenceLaunch"]), *tolerances)
        except NothingToCheck as error:
            return {"status": "wrong result", "reason": str(error)}
        except SetupError:
            raise
        except Exception as error:
            return self._failure(error)
        return {"measurements": {"allocate_ms": self._allocate_ms}}

    def check(self, launch: dict[str, Any], explain: bool, compare: bool) -> dict[str, Any]:
        unit, call = launch["unit"], self._announced_call(launch)
        self._arguments.restore()
        launches = Launches(unit["sources"])
        try:
            with launches.recorded():
                returned = call()
        except Exception as error:
            outcome = self._failure(error)
            log = "".join(traceback.format_exception(error))
            return {**outcome, "compiled": {"ok": outcome["status"] != "compile failed", "log": log}}
        self._warmed_up.add(str(unit))
        outcome = launches.facts(self._device.facts()["properties"])
        try:
            if self._checker is not None and compare:
                note = self._checker.judge(returned)
                self._checker.judge_second(call)
                outcome |= {"verified": True, "note": note if explain else ""}
        except Wrong as wrong:
            outcome |= {"status": "wrong result", "reason": str(wrong)}
        try:
            self._spoil(returned)
            self._device.wait()
        except Exception as error:
            return outcome | {"verified": False} | self._failure(error)
        return outcome

    def sample(self, unit: dict[str, Any]) -> dict[str, Any]:
        call = self._call_of(unit)
        cold = self._problem["cache"] == "cold"
        self._announce(True)
        try:
            if not cold or str(unit) not in self._warmed_up:
                self._arguments.restore()
                self._spoil(call())
                self._warmed_up.add(str(unit))
            ms = None
            while ms is None:
                self._arguments.restore()
                evicted = list(self._arguments.parts.values()) if cold else None
                ms, returned = self._device.time(call, evicted, self._problem["scope"] == "end to end")
                self._spoil(returned)
        except Exception as error:
            return self._failure(error)
        now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        return {"ms": ms, "conditions": {"takenAt": now}}

    def _make_arguments(self) -> None:
        self._arguments = Arguments((), self._subject.kernel)
        self._warmed_up.clear()
        _parts.seed()
        started = time.perf_counter()
        made = self._subject.inputs(**{name: int(size) for name, size in self._problem["shape"].items()})
        self._device.wait()
        self._allocate_ms = (time.perf_counter() - started) * 1e3
        self._arguments = Arguments(made if isinstance(made, tuple) else (made,), self._subject.kernel)
        refuse_other_gpu_arrays(self._arguments.parts.values())
        self._arguments.refuse_opaque()

    def _finish(self, reference: Callable[..., Any]) -> Any:
        returned = reference(*self._arguments.values)
        results = _parts.parts_of(returned, (_parts.RESULT,))
        self._device.check_placement([*self._arguments.parts.values(), *results.values()])
        self._device.wait()
        return returned

    def _call_of(self, unit: dict[str, Any]) -> Callable[[], Any]:
        function = self._subject.baselines[unit["entry"]] if unit["entry"] else self._subject.kernel
        cell = {name: axis_value(text) for name, text in unit["defines"].items()}
        return lambda: function(*self._arguments.values, **cell)

    def _announced_call(self, launch: dict[str, Any]) -> Callable[[], Any]:
        """Runs to its end, under the time-out."""
        call = self._call_of(launch["unit"])

        def announced() -> Any:
            self._announce(True)
            returned = call()
            self._device.wait()
            self._announce(False)
            return returned

        return announced

    def _spoil(self, returned: Any) -> None:
        _parts.spoil_result(returned, list(self._arguments.parts.values()))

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
