"""Checks and times cells, whatever supplies their arguments and calls them."""

import abc
import contextlib
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any

from plateau import _parts
from plateau._card import Card
from plateau._checker import NothingToCheck, Wrong
from plateau._devices import Cpu
from plateau._launches import Launches, status_of
from plateau._parts import SetupError
from plateau._triton import Compiling

#: The fields of a request or a reply.
Message = dict[str, Any]
#: How much of a burst is queued at once.
BATCH_SECONDS = 0.01


@dataclass(frozen=True)
class Workshop:
    """What all benches of one interpreter share."""

    #: Tells the runner that the user's code begins or has ended, and with it the time-out.
    announce: Callable[[bool], None]
    compiling: Compiling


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


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"


class Bench(abc.ABC):
    device: Cpu | Card

    def __init__(self, workshop: Workshop) -> None:
        self._workshop = workshop
        self._problem: Message = {}
        self._warmed_up: set[str] = set()
        self._compile_seconds: dict[str, float] = {}

    @abc.abstractmethod
    def open_device(self) -> Message: ...

    @abc.abstractmethod
    def make_arguments(self, shape: Message) -> Message:
        """Unless they are there already. It returns measurements."""

    @abc.abstractmethod
    def take_reference(self, peer: Message | None) -> None:
        """Works out the right results: by the unit `peer` if there is one."""

    @abc.abstractmethod
    def call_of(self, unit: Message, rehearsal: bool = False) -> Callable[[], Any]:
        """A rehearsal need only compile."""

    @abc.abstractmethod
    def restore(self, unit: Message, checked: bool) -> None:
        """Before each call."""

    @abc.abstractmethod
    def judge(self, unit: Message, returned: Any, launches: Launches, compare: bool) -> Message:
        """Raises Wrong, or gives fields of the outcome."""

    @abc.abstractmethod
    def tidy(self, returned: Any, error: Exception | None = None) -> None:
        """After each call."""

    @abc.abstractmethod
    def parts(self) -> list[Any]:
        """What a cold cache must not hold."""

    def prepare(self, problem: Message) -> Message:
        """With a peer in place of a reference, its failure is no more than that cell's."""
        if problem["shape"] != self._problem.get("shape"):
            self._warmed_up.clear()
        self._problem = problem
        peer = problem["referenceLaunch"]["unit"] if problem["reference"] == "peer" else None
        try:
            measurements = self.make_arguments(problem["shape"])
            self.take_reference(peer)
        except (NothingToCheck, Wrong) as error:
            if peer is None:
                raise
            return {"status": "wrong result", "reason": str(error), **getattr(error, "fields", {})}
        except SetupError:
            raise
        except Exception as error:
            if peer is None and not is_out_of_memory(error):
                raise SetupError("the inputs or the reference failed") from error
            return self._failure(error)
        return {"measurements": measurements}

    def rehearse(self, unit: Message, shape: Message) -> Message:
        """Calls it until it needs a kernel that is not compiled yet, and has that compiled."""
        compiling = self._workshop.compiling
        try:
            self.make_arguments(shape)
        except Exception:  # Preparing will say why.
            return {}
        compiling.seconds, outcome = 0, {}
        try:
            with compiling.postponing() as awaited:
                self.restore(unit, checked=False)
                self.tidy(self.announced_call(unit, rehearsal=True)())
        except Exception as error:
            outcome = self._failed_call(error)
        self._compile_seconds[str(unit)] = self._compile_seconds.get(str(unit), 0) + compiling.seconds
        return {"awaits": awaited[0].number} if awaited and not outcome.get("spent") else outcome

    def check(self, unit: Message, explain: bool, compare: bool) -> Message:
        launches = Launches(unit["sources"])
        try:
            self.restore(unit, checked=True)
            with launches.recorded():
                returned = self.announced_call(unit)()
        except Exception as error:
            return self._failed_call(error)
        self._warmed_up.add(str(unit))
        outcome = launches.facts(self.device.facts()["properties"], self._compile_seconds.get(str(unit), 0))
        try:
            try:
                outcome |= self.judge(unit, returned, launches, compare)
            except Wrong as wrong:
                outcome |= {"status": "wrong result", "reason": str(wrong), **wrong.fields}
            self.tidy(returned)
            self.device.wait()
        except SetupError:
            raise
        except Exception as error:
            return outcome | {"verified": False} | self._failure(error)
        return outcome if explain else outcome | {"note": ""}

    def sample(self, unit: Message) -> Message:
        def timed() -> Message:
            self._warm_up(unit)
            ms = self._time(unit, self._problem["cache"] == "cold", self._problem["scope"] == "end to end")
            now = datetime.now(timezone.utc).isoformat(timespec="milliseconds").replace("+00:00", "Z")
            state = self.device.conditions()
            return {**state, "ms": ms, "conditions": state.get("conditions", {}) | {"takenAt": now}}

        return self._outcome_of(timed)

    def profile(self, unit: Message, counters: list[str]) -> Message:
        returned: list[Any] = []

        def restore() -> None:
            while returned:
                self.tidy(returned.pop())
            self._put_as_timed(unit)

        def counted() -> Message:
            call = self.announced_call(unit)
            counts = self.device.count(counters, restore, lambda: returned.append(call()))
            self.tidy(returned.pop() if returned else None)
            return {"measurements": counts}

        return self._outcome_of(counted)

    def trace(self, unit: Message) -> Message:
        def traced() -> Message:
            self._put_as_timed(unit)
            self.device.trace(True)  # With no time-out, since the profiler replays it many times.
            returned = _parts.finished(self.call_of(unit)())
            self.device.wait()
            self.device.trace(False)
            self.tidy(returned)
            return {}

        return self._outcome_of(traced)

    def burst(self, unit: Message, seconds: float) -> Message:
        def launched() -> Message:
            self._warm_up(unit)
            call = self.call_of(unit)
            began = ended = time.monotonic()
            launches, batch = 0, 1
            while ended < began + seconds:
                self._workshop.announce(True)
                for _ in range(batch):
                    self.restore(unit, checked=False)
                    call()
                    self.tidy(None)  # Spoiling its result would take energy too.
                self.device.wait()
                before, ended = ended, time.monotonic()
                launches += batch
                batch *= 2 if ended - before < BATCH_SECONDS else 1
            measurements = {"began": began, "ended": ended, "launches": launches}
            return {**self.device.conditions(), "ms": self._time(unit, cold=False), "measurements": measurements}

        return self._outcome_of(launched)

    def _outcome_of(self, work: Callable[[], Message]) -> Message:
        try:
            return work()
        except SetupError:
            raise
        except Exception as error:
            return self._failure(error)

    def _warm_up(self, unit: Message) -> None:
        if self._problem["cache"] != "cold" or str(unit) not in self._warmed_up:
            self.restore(unit, checked=False)
            self.tidy(self.announced_call(unit)())
            self._warmed_up.add(str(unit))

    def _put_as_timed(self, unit: Message) -> None:
        self._warm_up(unit)
        self.restore(unit, checked=False)
        if self._problem["cache"] == "cold":
            self.device.evict(self.parts())
        self.device.wait()

    def _time(self, unit: Message, cold: bool, end_to_end: bool = False) -> float:
        call = self.call_of(unit)
        self._workshop.announce(True)
        ms = None
        while ms is None:
            self.restore(unit, checked=False)
            ms, returned = self.device.time(call, self.parts() if cold else None, end_to_end)
            self.tidy(returned)
        return ms

    def announced_call(self, unit: Message, rehearsal: bool = False) -> Callable[[], Any]:
        """Runs to its end, under the time-out."""
        call = self.call_of(unit, rehearsal)

        def announced() -> Any:
            self._workshop.announce(True)
            self.device.wait()  # It may work on another stream than the one that restored its arguments.
            returned = _parts.finished(call())
            self.device.wait()
            self._workshop.announce(False)
            return returned

        return announced

    def _failed_call(self, error: Exception) -> Message:
        outcome = self._failure(error)
        with contextlib.suppress(Exception):
            self.tidy(None, error)
        log = "".join(traceback.format_exception(error))
        return {**outcome, "compiled": {"ok": outcome["status"] != "compile failed", "log": log}}

    def _failure(self, error: BaseException) -> Message:
        status = status_of(error)
        # Triton wraps an error in one for each function that it lies in.
        while type(error).__name__ in ("CompilationError", "InterpreterError") and error.__cause__:
            error = error.__cause__
        lines = [line.strip() for line in str(error).splitlines() if line.strip(" ^")]
        # It quotes the source first, and CUDA adds advice after.
        said = lines[-1 if hasattr(error, "src") else 0] if lines else ""
        reason = f"{type(error).__name__}: {said}".removesuffix(": ")[:300]
        try:
            self.device.wait()
        except Exception:
            return {"status": "crashed", "reason": reason, "spent": True}
        return {"status": status, "reason": reason}
