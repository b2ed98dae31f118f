"""Reads the processor's counters. core/worker/perf_events.cpp does the same for compiled kernels."""

import contextlib
import ctypes
import errno
import os
import platform
import struct
from collections.abc import Callable

from plateau._parts import SetupError

PERF_EVENT_OPEN = {"x86_64": 298, "aarch64": 241, "ppc64le": 319}
# From linux/perf_event.h and linux/prctl.h.
DISABLED, INHERIT, EXCLUDE_KERNEL, EXCLUDE_HYPERVISOR = 1, 2, 32, 64
CLOSE_ON_EXEC, DISABLE_ALL, ENABLE_ALL = 8, 31, 32
LIBC = ctypes.CDLL(None, use_errno=True)


def open_on_every_thread(event: str, stack: contextlib.ExitStack) -> list[int]:
    kind, number = map(int, event.split(":"))
    settings = struct.pack("IIQ24xQ16x", kind, 64, number, DISABLED | INHERIT | EXCLUDE_KERNEL | EXCLUDE_HYPERVISOR)
    opened = []
    for thread in map(int, os.listdir("/proc/self/task")):
        descriptor = LIBC.syscall(PERF_EVENT_OPEN.get(platform.machine(), -1), settings, thread, -1, -1, CLOSE_ON_EXEC)
        if descriptor >= 0:
            stack.callback(os.close, descriptor)
            opened.append(descriptor)
        elif ctypes.get_errno() != errno.ESRCH:
            return []
    return opened


def count_events(events: list[str], restore: Callable[[], None], run: Callable[[], None]) -> dict[str, float]:
    """Each event has a pass of its own, so that none must share a counter and be estimated."""
    counts: dict[str, float] = {}
    for event in events:
        restore()
        with contextlib.ExitStack() as stack:
            threads = open_on_every_thread(event, stack)
            if not threads and not counts:
                raise SetupError(f"perf_event_open gave '{os.strerror(ctypes.get_errno())}'")
            if threads:
                LIBC.prctl(ENABLE_ALL)
                run()
                LIBC.prctl(DISABLE_ALL)
                counts[event] = sum(struct.unpack("Q", os.read(thread, 8))[0] for thread in threads)
    return counts
