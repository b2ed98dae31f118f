"""What a script's work is timed on: the processor, or a CUDA card through PyTorch."""

import array
import ctypes
import gc
import mmap
import platform
import socket
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from plateau._parts import SetupError, is_array, is_tensor, is_writable


def refuse_other_gpu_arrays(values: Iterable[Any]) -> None:
    """Their work would still be running when the clock stops."""
    for value in values:
        library = type(value).__module__.partition(".")[0]
        if library in ("cupy", "jax", "jaxlib"):
            raise SetupError(f"arrays of {library} cannot be timed; on a GPU, use PyTorch's tensors")


def memory_of(part: Any) -> tuple[int, int]:
    """Its first address and the one past its last. A list has no one place."""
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
        return {"model": self._model, "id": identity, "target": self._model, "properties": self._caches}

    def check_placement(self, values: list[Any]) -> None:
        refuse_other_gpu_arrays(values)
        if any(getattr(value, "is_cuda", False) for value in values):
            raise SetupError('the tensors are on a GPU, so serve() needs device="cuda"')

    def wait(self) -> None:
        """Work on the processor has ended when its call returns."""

    def time(self, call: Callable[[], Any], evicted: list[Any] | None, _end_to_end: bool) -> tuple[float | None, Any]:
        if evicted is not None:
            self._evictor = self._evictor or Evictor(max([*self._caches.values(), 16 << 20]), self._features)
            self._evictor.evict(evicted)
        gc.disable()
        try:
            started = time.perf_counter_ns()
            returned = call()
            return (time.perf_counter_ns() - started) / 1e6, returned
        finally:
            gc.enable()


class Card:
    FIRST_GATE_CYCLES = 1_000_000
    MOST_GATE_CYCLES = 64_000_000

    def __init__(self, torch: Any, index: int) -> None:
        if not torch.cuda.is_available():
            raise SetupError("the GPU is unavailable: PyTorch finds none")
        if index >= torch.cuda.device_count():
            raise SetupError(f"there is no GPU {index}; this machine has {torch.cuda.device_count()}, numbered from 0")
        torch.cuda.set_device(index)
        self._torch = torch
        self._card = torch.cuda.get_device_properties(index)
        self._crowd: Any = None
        self._gate_cycles = self.FIRST_GATE_CYCLES

    def facts(self) -> dict[str, Any]:
        card = self._card
        attributes = {
            "sm_count": "multi_processor_count",
            "warp_size": "warp_size",
            "max_threads_per_sm": "max_threads_per_multi_processor",
            "registers_per_sm": "regs_per_multiprocessor",
            "shared_per_sm": "shared_memory_per_multiprocessor",
            "shared_per_block": "shared_memory_per_block_optin",
            "l2_bytes": "L2_cache_size",
        }
        return {
            "model": card.name,
            "id": f"GPU-{card.uuid}",
            "target": f"sm_{card.major}{card.minor}",
            "driver": f"CUDA {self._torch.version.cuda} in PyTorch",
            "properties": {name: getattr(card, key) for name, key in attributes.items() if hasattr(card, key)},
        }

    def check_placement(self, values: list[Any]) -> None:
        refuse_other_gpu_arrays(values)
        if not any(getattr(value, "is_cuda", False) for value in values):
            raise SetupError('no argument or result is on the GPU, so serve() needs device="cpu"')

    def wait(self) -> None:
        self._torch.cuda.synchronize()

    def time(self, call: Callable[[], Any], evicted: list[Any] | None, end_to_end: bool) -> tuple[float | None, Any]:
        """None in place of the milliseconds if this try must be repeated. `evicted` is None for a warm cache."""
        cuda = self._torch.cuda
        if evicted is not None:
            if self._crowd is None:
                self._crowd = self._torch.ones(self._card.L2_cache_size // 2, device="cuda")
            self._crowd.sum()  # Reading leaves clean lines, which the kernel need not write back.
        if end_to_end:
            self.wait()
            started = time.perf_counter_ns()
            returned = call()
            self.wait()
            return (time.perf_counter_ns() - started) / 1e6, returned

        start, stop = cuda.Event(enable_timing=True), cuda.Event(enable_timing=True)
        # The card spins until all is queued, which keeps the interpreter's time out.
        cuda._sleep(self._gate_cycles)
        start.record()
        returned = call()
        stop.record()
        too_short = start.query()
        self.wait()
        # No gate is long enough for a callable that itself waits for the card.
        if too_short and self._gate_cycles < self.MOST_GATE_CYCLES:
            self._gate_cycles *= 4
            return None, returned
        self._gate_cycles = max(self._gate_cycles // 2, self.FIRST_GATE_CYCLES)
        return float(start.elapsed_time(stop)), returned


def open_device(wanted: str | None, index: int) -> Cpu | Card:
    torch = sys.modules.get("torch")
    if wanted == "cuda" and torch is None:
        raise SetupError('device="cuda" needs the script to import torch')
    if wanted is None and torch is not None and ("triton" in sys.modules or torch.cuda.is_available()):
        wanted = "cuda"
    return Card(torch, index) if wanted == "cuda" else Cpu()
