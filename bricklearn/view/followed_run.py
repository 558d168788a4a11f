"""Following runs through their folders alone, so that no page can ever hold up a robot."""

import os
import threading
from pathlib import Path
from typing import Any

from bricklearn.playback.events import EventReader
from bricklearn.playback.find_runs import is_run, runs_at
from bricklearn.playback.run_reader import RunReader
from bricklearn.runs import folders
from learner.errors import BadInput
from robot.runs.run import EVENTS, LOG, PLAN, STOP

SEGMENT_STEPS, SEGMENT_CHANGES = 600, 20_000
FEW_STEPS = 50
STEPS_PER_LOOK = 100_000  # a longer log is read over several requests, so the page shows progress
MOST_LISTED = 200
MOST_OPEN = 4
RUN_FILES = (PLAN, LOG)  # a run can be followed before it has a log
CURVE = ("step", "seconds", "successes", "return")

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
                events = EventReader(self.folder / EVENTS)
                events.refresh()
                run = {"steps": 0, "events": events.kept}
            ending = {} if live else events.ending or {}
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
        shrunk = self.reader and self._stat(LOG, "st_size") < self.reader.latest["offset"]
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


class RunList:
    """The runs that may be shown. A request picks one by name, and never gives a path."""

    def __init__(self, place: Path) -> None:
        """`place` is a run's folder, or a folder of runs."""
        self.place = place
        self.added: dict[str, Path] = {}
        self.open: dict[str, FollowedRun] = {}
        self.lock = threading.Lock()

    def folders(self) -> dict[str, Path]:
        """By name, the newest first."""
        named = {_name(folder): folder for folder in runs_at(self.place, RUN_FILES)}
        named |= {name: folder for name, folder in self.added.items() if is_run(folder, RUN_FILES)}
        return dict(sorted(named.items(), key=lambda entry: _begun(entry[1]), reverse=True))

    def add(self, folder: Path) -> str:
        """Offer a run that the page started, and return its name."""
        name = _name(folder)
        if self.folders().get(name, folder).resolve() != folder.resolve():
            name += " (new)"
        self.added = self.added | {name: folder}
        return name

    def listing(self) -> list[dict[str, Any]]:
        newest = list(self.folders().items())[:MOST_LISTED]
        return [{"name": name, "live": is_live(folder)} for name, folder in newest]

    def follow(self, name: str) -> FollowedRun:
        with self.lock:
            followed = self.open.pop(name, None)
            if followed is None:
                if name not in (folders := self.folders()):
                    raise BadInput(f"There is no run named {name!r} here.")
                followed = FollowedRun(folders[name])
            self.open[name] = followed
            if len(self.open) > MOST_OPEN:
                del self.open[next(iter(self.open))]
            return followed


def _name(folder: Path) -> str:
    return Path(os.path.abspath(folder)).name.encode(errors="replace").decode()


def _begun(folder: Path) -> float:
    try:
        return (folder / (PLAN if (folder / PLAN).exists() else LOG)).stat().st_mtime
    except OSError:
        return 0.0
