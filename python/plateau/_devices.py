"""What a script's work is timed on: the processor, or a CUDA card."""

import array
import ctypes
import functools
import gc
import mmap
import platform
import socket
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plateau._card import Card, card_of
from plateau._parts import SetupError, finished, is_array, is_tensor, is_writable
from plateau._perf_events import count_events
from plateau._triton import is_interpreted


def memory_of(part: Any) -> tuple[int, int]:
    """Its first address and the one past its last. A list has no one place."""
    if card_of(part) is not None:
        return 0, 0
    if is_tensor(part) and is_writable(part):
        storage = part.untyped_storage()
        return storage.data_ptr(), storage.data_ptr() + storage.nbytes()
    if is_array(part) and part.size > 0:
        reaches = [(size - 1) * stride for size, stride in zip(part.shape, part.strides, strict=True)]
        start = part.ctypes.data
        return start + sum(min(reach, 0) for reach in reaches), start + sum(max(reach, 0) for reach in reaches) + 1
    if isinstance(part, array.array):
        start, count = part.buffer_info()
        return start, start + count * part.itemsize
    return 0, 0


class Evictor:
    """Makes the caches cold. A shared cache can be so large that crowding all of it out takes a tenth of a second."""

    def __init__(self, largest_cache: int, features: str) -> None:
        self._flush: Any = None
        if platform.machine() == "x86_64":
            # again: clflush(opt) [rdi]; add rdi, 64; cmp rdi, rsi; jb again; mfence; ret
            prefix = "66" if " clflushopt" in features else "90"
            self._code = mmap.mmap(
                -1, mmap.PAGESIZE, mmap.MAP_PRIVATE, mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
            )
            self._code.write(bytes.fromhex(prefix + "0fae3f 4883c740 4839f7 72f3 0faef0 c3"))
            entry = ctypes.addressof(ctypes.c_char.from_buffer(self._code))
            self._flush = ctypes.CFUNCTYPE(None, ctypes.c_size_t, ctypes.c_size_t)(entry)
        self._crowd = bytearray(b"x") * min(2 * largest_cache, (32 if self._flush else 256) << 20)

    def evict(self, parts: list[Any]) -> None:
        self._crowd.find(b"y")
        for start, end in map(memory_of, parts if self._flush else []):
            if start < end:
                self._flush(start - start % 64, end)


class Cpu:
    def __init__(self) -> None:
        self._evictor: Evictor | None = None
        self._features = Path("/proc/cpuinfo").read_text()
        lines = self._features.splitlines()
        names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
        self._model = names[0] if names else platform.machine()
        self._caches = {
            f"l{(cache / 'level').read_text().strip()}_bytes": int(size.read_text().strip().removesuffix("K")) << 10
            for size in Path("/sys/devices/system/cpu/cpu0/cache").glob("index*/size")
            if ((cache := size.parent) / "type").read_text().strip() != "Instruction"
        }

    def facts(self) -> dict[str, Any]:
        identity = f"cpu-{socket.gethostname()}"
        model = f"Triton's interpreter on {self._model}" if is_interpreted() else self._model
        facts = {"model": model, "id": identity, "target": self._model, "properties": self._caches}
        return facts | {"interpreted": is_interpreted()}

    def conditions(self) -> dict[str, Any]:
        return {}

    def check_placement(self, values: list[Any]) -> None:
        if not is_interpreted() and any(card_of(value) is not None for value in values):
            raise SetupError('the tensors are on a GPU, so serve() needs device="cuda"')

    def wait(self) -> None:
        """Work on the processor has ended when its call returns."""

    def evict(self, parts: list[Any]) -> None:
        self._evictor = self._evictor or Evictor(max([*self._caches.values(), 16 << 20]), self._features)
        self._evictor.evict(parts)

    def count(self, names: list[str], restore: Callable[[], None], run: Callable[[], None]) -> dict[str, float]:
        return count_events(names, restore, run)

    def release_counters(self) -> None:
        """Each count has closed its own."""

    def trace(self, on: bool) -> None:
        """No outside profiler of the processor listens."""

    def time(self, call: Callable[[], Any], evicted: list[Any] | None, _end_to_end: bool) -> tuple[float | None, Any]:
        if evicted is not None:
            self.evict(evicted)
        gc.disable()
        try:
            started = time.perf_counter_ns()
            returned = finished(call())
            return (time.perf_counter_ns() - started) / 1e6, returned
        finally:
            gc.enable()


@functools.cache
def open_cpu() -> Cpu:
    return Cpu()


@functools.cache
def open_card(index: int) -> Card:
    return Card(index)


def open_device(wanted: str | None) -> Cpu | Card:
    """For a script, by what it has imported."""
    torch, jax = sys.modules.get("torch"), sys.modules.get("jax")
    if wanted is None:
        on_card = "cupy" in sys.modules or (jax is not None and jax.default_backend() == "gpu")
        on_card = on_card or (torch is not None and torch.cuda.is_available())
        wanted = "cuda" if on_card else "cpu"
    if wanted == "cpu" or is_interpreted():
        return open_cpu()
    return open_card(torch.cuda.current_device() if torch is not None and torch.cuda.is_initialized() else 0)
