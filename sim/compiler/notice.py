"""A word to the user when there is a wait."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from numba.core import event


class _Notice(event.Listener):
    def __init__(self, tell: Callable[[str], None]) -> None:
        self.tell = tell
        self.told = False

    def on_start(self, _: event.Event) -> None:
        if not self.told:
            self.told = True
            self.tell("Compiling this learner and task. It takes a few seconds, the first time only.")

    def on_end(self, _: event.Event) -> None:
        pass


def announcing(tell: Callable[[str], None]) -> AbstractContextManager[None]:
    """Calls `tell` if code in the block has to be compiled, rather than loaded from the cache."""
    return event.install_listener("numba:compile", _Notice(tell))
