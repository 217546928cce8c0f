"""Three calls of Linux that Python lacks if it was built for an older system, as conda's is.

Their stand-ins go through the C library's `syscall`, which any version of that library has.
"""

import ctypes
import os
import platform
import signal
from collections.abc import Callable

from engine.sandbox.errors import SandboxError

PIDFD_SEND_SIGNAL, PIDFD_OPEN = 424, 434  # the same on every processor
MEMFD_CREATE = {"x86_64": 319, "aarch64": 279}
MFD_CLOEXEC = 1

_syscall = ctypes.CDLL(None, use_errno=True).syscall
_syscall.restype = ctypes.c_long


def _call(number: int, *arguments: int | bytes | None) -> int:
    longs = (ctypes.c_long(each) if isinstance(each, int) else each for each in arguments)
    result: int = _syscall(ctypes.c_long(number), *longs)
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def _memfd_create(name: str) -> int:
    if (machine := platform.machine()) not in MEMFD_CREATE:
        raise SandboxError(f"The sandbox does not run on {machine}.", "Use x86-64 or 64-bit ARM.")
    return _call(MEMFD_CREATE[machine], name.encode(), MFD_CLOEXEC)


def _pidfd_open(pid: int) -> int:
    return _call(PIDFD_OPEN, pid, 0)


def _pidfd_send_signal(pidfd: int, number: int) -> None:
    _call(PIDFD_SEND_SIGNAL, pidfd, number, None, 0)


memfd_create: Callable[[str], int] = getattr(os, "memfd_create", _memfd_create)
pidfd_open: Callable[[int], int] = getattr(os, "pidfd_open", _pidfd_open)
pidfd_send_signal: Callable[[int, int], None] = getattr(
    signal, "pidfd_send_signal", _pidfd_send_signal
)
