"""Writing a run's log and events as they happen. docs/log-format.md describes both files."""

import json
import os
import time

from learner.contracts import OUTCOMES, World
from learner.loop import Watcher

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

VERSION = 1
SYNC_SECONDS = 2.0  # the most that a power cut can cost
STEP = '{"step":%d,"episode":%d,"percept":%d,"action":%d,"reward":%r,"after":%d,"outcome":"%s"'


class Journal:
    """A file of lines that only grows. A line that was added survives the program being killed."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "ab+", buffering=0)  # noqa: SIM115
        self.synced = time.monotonic()
        self._mend()

    def _mend(self) -> None:
        """Drop a last line that a crash left torn, or end one that an editor left open."""
        start = end = self.file.seek(0, os.SEEK_END)
        tail = b""
        while start and b"\n" not in tail:
            start = self.file.seek(max(0, start - 65536))
            tail = self.file.read(end - start)
        last = tail.rpartition(b"\n")[2]
        if is_whole(last):
            self.add("\n")
        else:
            self.file.truncate(end - len(last))

    def add(self, lines: str) -> None:
        data = lines.encode()
        while data:  # a filling disk takes part of it before it refuses
            data = data[self.file.write(data) :]
        if time.monotonic() - self.synced > SYNC_SECONDS:
            self.sync()

    def sync(self) -> None:
        os.fsync(self.file.fileno())
        self.synced = time.monotonic()

    def close(self) -> None:
        with self.file:
            self.sync()


def is_whole(line: bytes) -> bool:
    try:
        return line.rstrip().endswith(b"}") and bool(json.loads(line.decode("utf-8-sig")))
    except (ValueError, RecursionError):
        return False


class StepLog(Watcher):
    """Numbers the steps and episodes, and writes a line for each step."""

    def __init__(self, journal: Journal, world: World) -> None:
        self.journal = journal
        self.world = world
        self.template = STEP + "".join(',"{}":{}'.format(*column) for column in world.columns) + "}\n"
        self.steps = 0
        self.episode = 0
        self.in_episode = False

    def saw(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.write([(percept, action, reward, after, outcome, *self.world.details())])

    def write(self, rows: "Iterable[Any]") -> None:
        """Each row is a step's percept, action, reward, next percept and outcome, then its details."""
        lines = []  # type: list[str]
        for percept, action, reward, after, outcome, *details in rows:
            self.episode += not self.in_episode
            self.in_episode = not outcome
            number, ending = self.steps + len(lines) + 1, OUTCOMES[int(outcome)]
            lines.append(
                self.template
                % (number, self.episode, percept, action, float(reward), after, ending, *details)
            )
        self.journal.add("".join(lines))
        self.steps += len(lines)


class Events:
    """Whatever happens in a run besides the learner's steps. Without a journal it keeps nothing."""

    def __init__(self, journal: "Journal | None" = None) -> None:
        self.journal = journal
        self.step = 0  # how many steps were finished

    def add(self, event: str, **fields: "Any") -> None:
        if self.journal:
            self.journal.add(json.dumps(dict(event=event, step=self.step, **fields)) + "\n")
