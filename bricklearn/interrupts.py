"""Ctrl-C, and the signals that mean the same."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold them back until the block is done. Interrupted in the middle of a compile, Numba can crash."""
    held = STOPPING if threading.current_thread() is threading.main_thread() else []
    caught: list[int] = []
    usual = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in held}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    if caught:
        signal.raise_signal(caught[0])
