"""Following runs through their folders alone, so that no page can ever hold up a robot."""

import os
import threading
from pathlib import Path
from typing import Any

from bricklearn.playback.events import EventReader
from bricklearn.playback.places import is_run, runs_at
from bricklearn.playback.run_reader import RunReader
from bricklearn.runs import folders
from learner.errors import BadInput
from robot.runs.run import EVENTS, LOG, PLAN, STOP

REEL_STEPS, REEL_CHANGES = 600, 20_000
FEW_STEPS = 50
STEPS_PER_LOOK = 100_000  # a longer log is read over several requests, so the page shows progress
MOST_LISTED = 200
MOST_OPEN = 4
SIGNS = (PLAN, LOG)  # a run can be followed before it has a log
CURVE = ("step", "seconds", "successes", "return")

_asking = threading.Lock()  # two threads asking at once would each take the other for a writer


def is_live(folder: Path) -> bool:
    with _asking:
        return folders.is_live(folder)


class Following:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lock = threading.Lock()
        self.recording: RunReader | None = None
        self.identity = ""

    def mark(self) -> str:
        """Changes whenever the run has news."""
        return " ".join(str(self._stat(name, "st_size")) for name in (LOG, EVENTS))

    def status(self, shown: int | None = None) -> dict[str, Any]:
        """The few steps after the one `shown` come with it, which saves the page a second request."""
        live, mark, reel = is_live(self.folder), self.mark(), None
        problem = "" if is_run(self.folder, SIGNS) else f"{self.folder} has been moved or deleted."
        with self.lock:
            try:
                if not self._read():
                    mark = ""
                elif self.recording and shown is not None and 0 < self.recording.steps - shown <= FEW_STEPS:
                    reel = self.recording.reel(shown, FEW_STEPS, REEL_CHANGES)
            except BadInput as error:
                problem = str(error)
            if self.recording:
                run, happenings = self.recording.overview(), self.recording.happenings
                run["curve"] = {total: self.recording.curve(total) for total in CURVE}
            else:
                happenings = EventReader(self.folder / EVENTS)
                happenings.refresh()
                run = {"steps": 0, "events": happenings.kept}
            ending = {} if live else happenings.ending or {}
            return run | {
                "mark": mark,
                "reel": reel,
                "identity": self.identity if self.recording else None,
                "live": live,
                "stopping": live and (self.folder / STOP).exists(),
                "ending": ending.get("reason"),
                "problem": problem or (ending.get("message") if ending.get("reason") == "failed" else ""),
            }

    def reel(self, first: int) -> dict[str, Any]:
        with self.lock:
            if not self.recording:
                self._read()
            if not self.recording:
                raise BadInput(f"{self.folder} has no log yet.")
            while self.recording.steps < first and not self._read():
                pass
            return self.recording.reel(first, REEL_STEPS, REEL_CHANGES)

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
        shrunk = self.recording and self._stat(LOG, "st_size") < self.recording.latest["offset"]
        if identity != self.identity or shrunk:  # the folder now holds another run
            self.identity, self.recording = identity, None
        if not self.recording and (self.folder / LOG).exists():
            self.recording = RunReader(self.folder)
        return not self.recording or self.recording.refresh(STEPS_PER_LOOK)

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
        self.open: dict[str, Following] = {}
        self.lock = threading.Lock()

    def folders(self) -> dict[str, Path]:
        """By name, the newest first."""
        named = {_name(folder): folder for folder in runs_at(self.place, SIGNS)}
        named |= {name: folder for name, folder in self.added.items() if is_run(folder, SIGNS)}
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

    def follow(self, name: str) -> Following:
        with self.lock:
            following = self.open.pop(name, None)
            if following is None:
                if name not in (folders := self.folders()):
                    raise BadInput(f"There is no run named {name!r} here.")
                following = Following(folders[name])
            self.open[name] = following
            if len(self.open) > MOST_OPEN:
                del self.open[next(iter(self.open))]
            return following


def _name(folder: Path) -> str:
    return Path(os.path.abspath(folder)).name.encode(errors="replace").decode()


def _begun(folder: Path) -> float:
    try:
        return (folder / (PLAN if (folder / PLAN).exists() else LOG)).stat().st_mtime
    except OSError:
        return 0.0
