"""Ctrl-C, and the signals that mean the same."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def _heeded() -> list[int]:
    return [number for number in STOPPING if signal.getsignal(number) != signal.SIG_IGN]


def stop_as_on_ctrl_c() -> None:
    """Make each of them a KeyboardInterrupt, so that the motors stop and the run is kept."""
    for number in _heeded():
        signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _repeat_if_swallowed


def _repeat_if_swallowed(lost: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that lands in a finaliser, and the run would go on."""
    if issubclass(lost.exc_type, KeyboardInterrupt):
        threading.Timer(0.01, _thread.interrupt_main, [signal.SIGTERM]).start()  # SIGINT may be ignored
    else:
        sys.__unraisablehook__(lost)


@contextmanager
def on_interrupt(action: Callable[[int], object]) -> Iterator[None]:
    """Within the block, each of them calls `action` with its number. Only the main thread hears them."""
    heeded = _heeded() if threading.current_thread() is threading.main_thread() else []
    usual = {number: signal.signal(number, lambda number, _: action(number)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold them back until the block is done."""
    caught: list[int] = []
    with on_interrupt(caught.append):
        yield
    if caught:
        signal.raise_signal(caught[0])
