"""Ctrl-C and `kill`: work unwinds so that its drafts are removed, except where it must finish."""

import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def stopping_quietly() -> Iterator[None]:
    """For a command's whole run. Either signal ends it with no word from Python or a library."""
    received = 0

    def stop(number: int, _: FrameType | None) -> None:
        nonlocal received
        received = number
        # Libraries that are cut short complain of their half-closed cursors and archives.
        logging.disable()
        sys.unraisablehook = lambda _: None
        raise KeyboardInterrupt

    try:
        with _handled_by(stop):
            yield
    except BaseException:
        if not received:
            raise
        sys.exit(128 + received)
    finally:
        if received == signal.SIGTERM:  # as a process that is killed does, waiting for no thread
            signal.raise_signal(received)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """For the last steps of a change, which it is too late to stop."""
    with _handled_by(lambda number, frame: None):
        yield


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    numbers = (signal.SIGINT, signal.SIGTERM)
    is_main = threading.current_thread() is threading.main_thread()
    heeded = [n for n in numbers if is_main and signal.getsignal(n) != signal.SIG_IGN]
    before = {number: signal.signal(number, handler) for number in heeded}
    try:
        yield
    finally:
        for number, previous in before.items():
            signal.signal(number, previous)
