"""Reads a card's hardware counters with CUPTI's range profiler. gpu/cupti.cpp does the same for compiled kernels."""

import ctypes
import math
import os
import re
import site
from collections.abc import Callable
from pathlib import Path
from typing import Any

from plateau._parts import SetupError

# By their numbers in cupti_profiler_target.h. A metric is a counter, a ratio or a throughput.
USER_RANGE, USER_REPLAY, METRIC_TYPES = 2, 3, 3


def loaded_libraries() -> list[str]:
    return re.findall(r"/.*/libcupti[-.][^/\n]*", Path("/proc/self/maps").read_text())


def open_library(driver_major: int) -> ctypes.CDLL:
    """A process can have only one, so one that PyTorch has loaded comes first."""
    toolkit = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
    folders = [toolkit / "extras/CUPTI/lib64", toolkit / "lib64", Path()]
    folders += [folder for packages in site.getsitepackages() for folder in Path(packages).glob("nvidia/*/lib")]
    installed = [str(folder / f"libcupti.so.{major}") for major in range(driver_major, 11, -1) for folder in folders]
    for candidate in loaded_libraries() + installed:
        try:
            library = ctypes.CDLL(candidate)
        except OSError:
            continue
        # CUPTI opens these by name, and its folder is seldom on the loader's path.
        for helper in sorted(Path(loaded_libraries()[0]).parent.glob("libnvperf_*.so")):
            ctypes.CDLL(str(helper))
        return library
    raise SetupError("libcupti was not found")


class Cupti:
    def __init__(self, driver_major: int, index: int, context: int, wanted: list[str]) -> None:
        """Of the wanted metrics, it reads those that the card has."""
        self._library = open_library(driver_major)
        self._context = context
        self._profiler = 0
        self._call("ProfilerInitialize")
        chip = self._call("DeviceGetChipName", index, 0)[-1]
        available = ctypes.create_string_buffer(self._call("ProfilerGetCounterAvailability", context, 0, 0)[1])
        self._call("ProfilerGetCounterAvailability", context, len(available), available)
        self._host = self._call("ProfilerHostInitialize", 0, chip, available, 0)[-1]
        known: set[bytes | None] = set()
        for kind in range(METRIC_TYPES):
            address, count = self._call("ProfilerHostGetBaseMetrics", self._host, kind, 0, 0)[-2:]
            known.update((ctypes.c_char_p * count).from_address(address)[:])
        self._metrics = [metric for metric in wanted if metric.partition(".")[0].encode() in known]
        self._names = (ctypes.c_char_p * len(self._metrics))(*(metric.encode() for metric in self._metrics))
        self._call("ProfilerHostConfigAddMetrics", self._host, self._names, len(self._names))
        self._config = ctypes.create_string_buffer(self._call("ProfilerHostGetConfigImageSize", self._host, 0)[-1])
        self._call("ProfilerHostGetConfigImage", self._host, len(self._config), self._config)

    def count(self, restore: Callable[[], None], run: Callable[[], None]) -> dict[str, float]:
        """The card counts only a few things at once, so both are called once for each of several passes."""
        profiler = self._profiler = self._profiler or self._call("RangeProfilerEnable", self._context, 0)[-1]
        size = self._call("RangeProfilerGetCounterDataSize", profiler, self._names, len(self._names), 1, 1, 0)[-1]
        data = ctypes.create_string_buffer(size)
        self._call("RangeProfilerCounterDataImageInitialize", profiler, size, data)
        images = (len(self._config), self._config, size, data)
        modes, one_level = USER_RANGE | USER_REPLAY << 32, 1 | 1 << 16
        self._call("RangeProfilerSetConfig", profiler, *images, modes, 1, one_level, 0, 1, last_bytes=2)
        done = False
        while not done:
            restore()
            self._call("RangeProfilerStart", profiler)
            self._call("RangeProfilerPushRange", profiler, ctypes.create_string_buffer(b"launch"))
            run()
            self._call("RangeProfilerPopRange", profiler)
            done = bool(self._call("RangeProfilerStop", profiler, 0, 0, 0, last_bytes=1)[-1])
        self._call("RangeProfilerDecodeData", profiler, 0)
        values = (ctypes.c_double * len(self._names))()
        self._call("ProfilerHostEvaluateToGpuValues", self._host, data, size, 0, self._names, len(values), values)
        return {metric: value for metric, value in zip(self._metrics, values, strict=True) if math.isfinite(value)}

    def release(self) -> None:
        """The next count takes the counters again."""
        profiler, self._profiler = self._profiler, 0
        if profiler:
            self._call("RangeProfilerDisable", profiler)

    def _call(self, name: str, *fields: Any, last_bytes: int = 8) -> list[int]:
        """Each function takes one struct: its size, a null pointer and these words. It returns them as they end."""
        function = getattr(self._library, "cupti" + name, None)
        if function is None:
            raise SetupError("this CUPTI is older than 12.6")
        words = [field if isinstance(field, int) else ctypes.addressof(field) for field in fields]
        parameters = (ctypes.c_uint64 * (len(words) + 2))(8 * len(words) + 8 + last_bytes, 0, *words)
        if status := function(parameters):
            said = ctypes.c_char_p()
            self._library.cuptiGetResultString(status, ctypes.byref(said))
            raise SetupError(f"cupti{name} gave {(said.value or b'an error').decode()}")
        return list(parameters[2:])
