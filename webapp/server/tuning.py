"""Settings of the process, for a server whose many short threads run beside a few long ones."""

import ctypes
import platform
import sys

_SWITCH_SECONDS = 0.0005
_M_MMAP_THRESHOLD, _M_TRIM_THRESHOLD, _M_ARENA_MAX = -3, -1, -8  # from glibc's malloc.h


def tune_process() -> None:
    # A page lets go of the interpreter hundreds of times, and by default waits 5 ms for a job each
    # time that it wants it back.
    sys.setswitchinterval(_SWITCH_SECONDS)
    if platform.libc_ver()[0] == "glibc":
        # Or each thread would keep a heap of its own, and a job's large arrays would stay in it.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 2)
        mallopt(_M_MMAP_THRESHOLD, 4 << 20)
        mallopt(_M_TRIM_THRESHOLD, 16 << 20)
