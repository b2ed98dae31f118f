"""Times work on a CUDA card through the driver's own library, whichever framework queues it."""

import ctypes
import os
import sys
import time
import uuid
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

from plateau import _parts
from plateau._cupti import Cupti
from plateau._parts import SetupError
from plateau._telemetry import Telemetry, count_cards

# By their numbers in cuda.h.
PROPERTIES = {
    "max_threads_per_block": 1,
    "warp_size": 10,
    "sm_count": 16,
    "l2_bytes": 38,
    "max_threads_per_sm": 39,
    "shared_per_sm": 81,
    "registers_per_sm": 82,
    "shared_per_block": 97,
    "max_blocks_per_sm": 106,
}
MAJOR, MINOR = 75, 76
LEGACY_STREAM = 1

# `spin` keeps the card busy for so many cycles. `crowd` reads a buffer, which leaves clean lines in the cache.
HELPERS = b"""
.version 6.0
.target sm_50
.address_size 64
.visible .entry spin(.param .u64 cycles) {
    .reg .u64 end, now; .reg .pred early;
    ld.param.u64 end, [cycles];
    mov.u64 now, %clock64;
    add.u64 end, end, now;
again:
    mov.u64 now, %clock64;
    setp.lt.u64 early, now, end;
    @early bra again;
    ret;
}
.visible .entry crowd(.param .u64 buffer) {
    .reg .u64 at; .reg .u32 block, thread, a, b, c, d;
    ld.param.u64 at, [buffer];
    mov.u32 block, %ctaid.x;
    mov.u32 thread, %tid.x;
    mad.lo.u32 thread, block, 256, thread;
    mad.wide.u32 at, thread, 16, at;
    ld.volatile.global.v4.u32 {a, b, c, d}, [at];
    ret;
}
"""
CROWD_BYTES_PER_BLOCK = 256 * 16


class CudaError(Exception):
    pass


def show_only(index: int) -> str:
    """Makes one card the only one, so that a script which says cuda:0 gets it. It returns the new list of cards."""
    listed = os.environ.get("CUDA_VISIBLE_DEVICES")
    count = count_cards() if listed is None else len(listed.split(",")) if listed else 0
    if count and index >= count:
        raise SetupError(f"there is no GPU {index}; this machine has {count}, numbered from 0")
    os.environ["CUDA_VISIBLE_DEVICES"] = str(index) if listed is None else listed and listed.split(",")[index]
    return os.environ["CUDA_VISIBLE_DEVICES"]


def card_of(value: Any) -> int | None:
    if _parts.is_tensor(value):
        return value.device.index if value.is_cuda else None
    if _parts.is_jax(value):
        return next((device.id for device in value.devices() if device.platform == "gpu"), None)
    return value.device.id if _parts.is_cupy(value) else None


class Card:
    FIRST_GATE_CYCLES = 500_000
    MOST_GATE_CYCLES = 64_000_000
    #: Two events in a row lie about half of this apart. A longer gap is work on another stream.
    EVENT_GAP_MS = 0.003

    def __init__(self, index: int) -> None:
        self.index = index
        self._handle, self._context, self._crowd = c_int(), c_void_p(), c_uint64()
        try:
            self._driver = ctypes.CDLL("libcuda.so.1")
            self._call("cuInit", 0)
            self._call("cuDeviceGet", byref(self._handle), index)
            self._call("cuDevicePrimaryCtxRetain", byref(self._context), self._handle)
        except (OSError, CudaError) as error:
            raise SetupError(f"the GPU is unavailable: {error}") from None
        self._call("cuCtxSetCurrent", self._context)
        self._module = self._make("cuModuleLoadData", HELPERS)
        self._helpers = {name: self._make("cuModuleGetFunction", self._module, name) for name in (b"spin", b"crowd")}
        self._start, self._stop, self._all = (self._make("cuEventCreate", 0) for _ in range(3))
        #: From CUDA 12.5 on, an event can hold back, and wait for, every stream.
        self._spans_streams = hasattr(self._driver, "cuCtxRecordEvent")
        self._gate_cycles = self.FIRST_GATE_CYCLES
        self._cupti: Cupti | None = None
        self._facts = self._describe()
        self._telemetry = Telemetry(self._text("cuDeviceGetPCIBusId"), self._facts["id"])

    def facts(self) -> dict[str, Any]:
        return self._facts

    def conditions(self) -> dict[str, Any]:
        return self._telemetry.latest

    def check_placement(self, values: list[Any]) -> None:
        cards = set(map(card_of, values)) - {None}
        if not cards:
            raise SetupError('no argument or result is on the GPU, so serve() needs device="cpu"')
        if self.index not in cards:
            raise SetupError(
                f"the tensors are on cuda:{cards.pop()}, but cuda:{self.index} would be timed; "
                'put them on "cuda", and choose the card with --device'
            )

    def wait(self) -> None:
        self._call("cuCtxSetCurrent", self._context)
        self._call("cuCtxSynchronize")

    def evict(self, _evicted: list[Any]) -> None:
        self._call("cuCtxSetCurrent", self._context)
        blocks = 2 * self._facts["properties"]["l2_bytes"] // CROWD_BYTES_PER_BLOCK
        if not self._crowd.value:
            self._call("cuMemAlloc_v2", byref(self._crowd), c_size_t(blocks * CROWD_BYTES_PER_BLOCK))
        self._launch(b"crowd", blocks, 256, self._crowd, self._current_stream())

    def count(self, names: list[str], restore: Callable[[], None], run: Callable[[], None]) -> dict[str, float]:
        self.wait()
        self._cupti = self._cupti or Cupti(self._driver_version() // 1000, self.index, self._context.value or 0, names)
        return self._cupti.count(restore, run)

    def release_counters(self) -> None:
        if self._cupti:
            self._cupti.release()

    def trace(self, on: bool) -> None:
        self._call("cuProfilerStart" if on else "cuProfilerStop")

    def time(self, call: Callable[[], Any], evicted: list[Any] | None, end_to_end: bool) -> tuple[float | None, Any]:
        """None in place of the milliseconds if this try must be repeated. `evicted` is None for a warm cache."""
        stream = self._current_stream()
        self._call("cuCtxSetCurrent", self._context)
        if evicted is not None:
            self.evict(evicted)
        if end_to_end:
            self.wait()
            started = time.perf_counter_ns()
            returned = _parts.finished(call())
            self.wait()
            return (time.perf_counter_ns() - started) / 1e6, returned

        # The card spins until all is queued, which keeps the interpreter's time out.
        self._launch(b"spin", 1, 1, c_uint64(self._gate_cycles), stream)
        self._call("cuEventRecord", self._start, stream)
        returned, stop = self._run_on_all_streams(call, stream) if self._spans_streams else self._run(call, stream)
        too_short = self._driver.cuEventQuery(self._start) == 0
        self.wait()
        # No gate is long enough for a callable that itself waits for the card.
        if too_short and self._gate_cycles < self.MOST_GATE_CYCLES:
            self._gate_cycles *= 4
            return None, returned
        self._gate_cycles = max(self._gate_cycles // 2, self.FIRST_GATE_CYCLES)
        own, whole = self._since_start(self._stop), self._since_start(stop)
        return whole if whole > own + self.EVENT_GAP_MS else own, returned

    def _run_on_all_streams(self, call: Callable[[], Any], stream: c_void_p) -> tuple[Any, c_void_p]:
        self._call("cuCtxWaitEvent", self._context, self._start)
        returned = call()
        # JAX follows its work with callbacks to the host, so there only the results are waited for.
        results = _parts.jax_arrays_in(returned)
        for result in results:
            result.__dlpack__(stream=stream.value or LEGACY_STREAM)
        self._call("cuEventRecord", self._stop, stream)
        if results:
            return returned, self._stop
        self._call("cuCtxRecordEvent", self._context, self._all)
        return returned, self._all

    def _run(self, call: Callable[[], Any], stream: c_void_p) -> tuple[Any, c_void_p]:
        """On an older driver, a change of stream is refused."""
        torch = sys.modules.get("torch")
        refusal = SetupError(
            "it works on a stream of its own, and to time that the driver must be for CUDA 12.5 or later"
        )

        def refuse(*_: Any) -> None:
            raise refusal

        if "jax" in sys.modules or "cupy" in sys.modules or torch is None:
            raise SetupError("to time the streams of CuPy and JAX, the driver must be for CUDA 12.5 or later")
        set_stream, torch.cuda.set_stream = torch.cuda.set_stream, refuse
        try:
            returned = call()
        finally:
            torch.cuda.set_stream = set_stream
        self._call("cuEventRecord", self._stop, stream)
        return returned, self._stop

    def _current_stream(self) -> c_void_p:
        if (torch := sys.modules.get("torch")) is not None and torch.cuda.is_initialized():
            return c_void_p(torch.cuda.current_stream(self.index).cuda_stream)
        return c_void_p(sys.modules["cupy"].cuda.get_current_stream().ptr if "cupy" in sys.modules else None)

    def _describe(self) -> dict[str, Any]:
        version = self._driver_version()
        identity, whole = ctypes.create_string_buffer(16), ctypes.create_string_buffer(16)
        self._call("cuDeviceGetUuid", whole, self._handle)
        self._call("cuDeviceGetUuid_v2", identity, self._handle)  # Under MIG, the slice's.
        return {
            "model": self._text("cuDeviceGetName"),
            "id": ("GPU-" if identity.raw == whole.raw else "MIG-") + str(uuid.UUID(bytes=identity.raw)),
            "target": f"sm_{self._attribute(MAJOR)}{self._attribute(MINOR)}",
            "driver": f"CUDA {version // 1000}.{version % 1000 // 10}",
            "properties": {name: self._attribute(number) for name, number in PROPERTIES.items()},
            "gpu": True,
        }

    def _driver_version(self) -> int:
        version = c_int()
        self._call("cuDriverGetVersion", byref(version))
        return version.value

    def _launch(self, name: bytes, blocks: int, threads: int, argument: c_uint64, stream: c_void_p) -> None:
        arguments = (c_void_p * 1)(ctypes.addressof(argument))
        self._call("cuLaunchKernel", self._helpers[name], blocks, 1, 1, threads, 1, 1, 0, stream, arguments, None)

    def _since_start(self, event: c_void_p) -> float:
        ms = ctypes.c_float()
        self._call("cuEventElapsedTime", byref(ms), self._start, event)
        return ms.value

    def _attribute(self, number: int) -> int:
        value = c_int()
        self._call("cuDeviceGetAttribute", byref(value), number, self._handle)
        return value.value

    def _text(self, function: str) -> str:
        text = ctypes.create_string_buffer(256)
        self._call(function, text, len(text), self._handle)
        return text.value.decode()

    def _make(self, function: str, *arguments: Any) -> c_void_p:
        made = c_void_p()
        self._call(function, byref(made), *arguments)
        return made

    def _call(self, function: str, *arguments: Any) -> None:
        if status := getattr(self._driver, function)(*arguments):
            said = ctypes.c_char_p(b"unknown error")
            self._driver.cuGetErrorString(status, byref(said))
            raise CudaError((said.value or b"unknown error").decode())
