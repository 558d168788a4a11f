"""Following runs through their folders alone, so that no page can ever hold up a robot."""

import threading
from pathlib import Path
from typing import Any

from bricklearn.playback.events import ShownEvents
from bricklearn.playback.find_runs import is_run
from bricklearn.playback.run_reader import RunReader
from bricklearn.runs import folders
from bricklearn.runs.chunks import OFFSET
from learner.errors import BadInput
from robot.runs.plan import EVENTS, LOG, PLAN, STOP

SEGMENT_STEPS, SEGMENT_CHANGES = 600, 20_000
FEW_STEPS = 50
STEPS_PER_LOOK = 100_000  # a longer log is read over several requests, so the page shows progress
RUN_FILES = (PLAN, LOG)  # a run can be followed before it has a log
CURVE = ("step", "seconds", "successes", "return", "episodes", "return_at_ending")

_asking = threading.Lock()  # two threads asking at once would each take the other for a writer


def is_live(folder: Path) -> bool:
    with _asking:
        return folders.is_live(folder)


class FollowedRun:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.Lock()
        self.reader: RunReader | None = None
        self.identity = ""

    def mark(self) -> str:
        """Changes whenever the run has news."""
        return " ".join(str(self._stat(name, "st_size")) for name in (LOG, EVENTS))

    def status(self, shown: int | None = None) -> dict[str, Any]:
        """The few steps after the one `shown` come with it, which saves the page a second request."""
        live, mark, segment = is_live(self.folder), self.mark(), None
        problem = "" if is_run(self.folder, RUN_FILES) else f"{self.folder} has been moved or deleted."
        with self.lock:
            try:
                if not self._read():
                    mark = ""
                elif self.reader and shown is not None and 0 < self.reader.steps - shown <= FEW_STEPS:
                    segment = self.reader.segment(shown, FEW_STEPS, SEGMENT_CHANGES)
            except BadInput as error:
                problem = str(error)
            if self.reader:
                run, events = self.reader.overview(), self.reader.events
                run["curve"] = {total: self.reader.curve(total) for total in CURVE}
            else:
                events = ShownEvents(self.folder)
                events.refresh()
                run = {"steps": 0, "events": events.kept}
            ending = {} if live else events.ending
            return run | {
                "mark": mark,
                "segment": segment,
                "identity": self.identity if self.reader else None,
                "live": live,
                "stopping": live and (self.folder / STOP).exists(),
                "ending": ending.get("reason"),
                "problem": problem or (ending.get("message") if ending.get("reason") == "failed" else ""),
            }

    def segment(self, first: int) -> dict[str, Any]:
        with self.lock:
            if not self.reader:
                self._read()
            if not self.reader:
                raise BadInput(f"{self.folder} has no log yet.")
            while self.reader.steps < first and not self._read():
                pass
            return self.reader.segment(first, SEGMENT_STEPS, SEGMENT_CHANGES)

    def stop(self) -> None:
        if not is_live(self.folder):
            raise BadInput(
                f"Nothing on this computer is writing to {self.folder}, so there is nothing to stop."
            )
        try:
            (self.folder / STOP).touch()
        except OSError as error:
            raise BadInput(
                f"Cannot ask the run to stop: {error.strerror}. Press Ctrl-C where it runs."
            ) from None

    def _read(self) -> bool:
        """Take in more of the log, and return whether that was all."""
        identity = f"{self._stat(PLAN, 'st_mtime_ns')} {self._stat(LOG, 'st_ino')}"
        shrunk = self.reader and self._stat(LOG, "st_size") < self.reader.latest[OFFSET]
        if identity != self.identity or shrunk:  # the folder now holds another run
            self.identity, self.reader = identity, None
        if not self.reader and (self.folder / LOG).exists():
            self.reader = RunReader(self.folder)
        return not self.reader or self.reader.refresh(STEPS_PER_LOOK)

    def _stat(self, name: str, field: str) -> int:
        try:
            return getattr((self.folder / name).stat(), field)
        except OSError:
            return 0
