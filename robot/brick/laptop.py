"""The laptop of an attached run: JSON lines go out, and answers and a heartbeat come in."""

import _thread
import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

SILENCE_SECONDS = 2.5
STDIN, STDOUT = 0, 1


class Laptop:
    """This base is no laptop at all, as in a detached run."""

    def __init__(self) -> None:
        self.answers = {}  # type: dict[str, bool]  # by the question's id
        self.lost = False

    def attend(self) -> None:
        pass

    def send(self, kind: str, **fields: "Any") -> None:
        pass


class AttachedLaptop(Laptop):
    def __init__(self, interrupt: "Callable[[], None]") -> None:
        """`interrupt` is called, from another thread, when the laptop says stop or is `lost`."""
        super().__init__()
        self.interrupt = interrupt
        self.quiet = _thread.allocate_lock()  # released by each line that comes in

    def attend(self) -> None:
        for job in (self._listen, self._watch):
            _thread.start_new_thread(job, ())  # importing `threading` would take a brick a second

    def send(self, kind: str, **fields: "Any") -> None:
        try:
            os.write(STDOUT, json.dumps(dict(fields, kind=kind)).encode() + b"\n")
        except OSError:
            self._lose()

    def _listen(self) -> None:
        try:
            # Unbuffered, since Python aborts if it exits while a thread holds a buffer's lock.
            for line in open(STDIN, "rb", buffering=0, closefd=False):  # noqa: SIM115
                if self.quiet.locked():
                    self.quiet.release()
                first, _, answer = line.decode("latin-1").strip().partition(" ")
                if answer:
                    self.answers[first] = answer == "yes"
                elif first == "stop":
                    self.interrupt()
        except OSError:
            pass
        self._lose()

    def _watch(self) -> None:
        while self.quiet.acquire(timeout=SILENCE_SECONDS):
            pass
        self._lose()

    def _lose(self) -> None:
        self.lost = True
        self.interrupt()
