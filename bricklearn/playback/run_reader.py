"""A run's folder, read as far as it has been written, in bounded memory."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from bricklearn.playback.events import ShownEvents
from bricklearn.playback.scene import drawable
from bricklearn.playback.segments import Segments
from bricklearn.runs.chunks import Chunk
from bricklearn.runs.replay import ChunkReplayer
from bricklearn.runs.summary import commands_in
from bricklearn.runs.totals import BEFORE_FIRST_STEP, Row, read_with_totals, row_of
from bricklearn.strict_json import rounded
from robot.runs.log_reader import open_log

MOST_SAMPLES = 1024
CHARTED_PERCEPTS, CHARTED_ACTIONS = 6, 7
LIGHT_LEVELS = 101
CHARTED_COLUMNS = ("t", "light", "dark", "battery")


class RunReader:
    """`samples` are evenly spaced rows, each with the "strengths" that the `charted_rules` had then."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = open_log(str(folder))
        self.header = self.log.header
        self.scene = drawable(self.header.get("scene", {}))
        self.events = ShownEvents(folder)
        self.replayer = ChunkReplayer.from_start(self.header)
        self.learner = self.replayer.learner
        self.latest = BEFORE_FIRST_STEP
        self.first_success: int | None = None
        self.lowest_battery = math.inf
        self.visits = np.zeros(self.log.percepts, dtype=int)
        self.light_counts = np.zeros(LIGHT_LEVELS, dtype=int)
        self.charted_rules: list[tuple[int, int]] = []
        self.samples: list[Row] = []
        self._sample_gap = 1
        self._segments = Segments(self.log, self.learner)

    @property
    def steps(self) -> int:
        return self.latest["step"]

    def refresh(self, most_steps: float = math.inf) -> bool:
        """Read what has been added, or about `most_steps` of it. Return whether that was all."""
        self.events.refresh()
        enough = self.steps + most_steps
        for chunk in read_with_totals(self.log, self.latest, CHARTED_COLUMNS):
            self._take_in(chunk)
            if self.steps >= enough:
                return False
        return True

    def overview(self) -> dict[str, Any]:
        header = self.header
        return {
            "task": header["task"]["name"],
            "learner": header["learner"]["name"],
            "backend": header["backend"],
            "planned": header["budget"],
            "steps": self.steps,
            "percepts": self.log.percepts,
            "actions": [self.log.action_name(action) for action in range(self.log.actions)],
            "scene": self.scene,
            "build": header.get("settings", {}).get("robot", {}),
            "commands": commands_in(header),
            "calibration": header["setup"].get("calibration") if header["setup"] else None,
            "events": self.events.kept,
        }

    def curve(self, total: str) -> list[float]:
        """A running total at the start, at each sample, and now."""
        return [row[total] for row in (BEFORE_FIRST_STEP, *self.samples, self.latest)]

    def segment(self, first: int, count: int, most_changes: int) -> dict[str, Any]:
        """The rules after step `first`, and `count` steps from there; fewer, if they change too many."""
        # A step lost to a loose cable drew random numbers that the log does not show.
        lost = (event["step"] for event in self.events.of_kind("fault") if event.get("kind") == "cable")
        steps = range(min(first, self.steps), min(first + count, self.steps))
        return self._segments.read(steps, most_changes, same_draws_until=min(lost, default=math.inf))

    def _take_in(self, chunk: Chunk) -> None:
        np.add.at(self.visits, chunk["percept"], 1)
        if "light" in chunk:
            self.light_counts += np.histogram(chunk["light"], LIGHT_LEVELS, (0, LIGHT_LEVELS))[0]
        if "battery" in chunk:
            self.lowest_battery = min(self.lowest_battery, float(chunk["battery"].min()))
        if self.first_success is None and chunk["successes"][-1]:
            self.first_success = chunk["step"].item(np.flatnonzero(chunk["successes"])[0])
        if not self.charted_rules:
            percepts = _commonest(chunk["percept"], self.log.percepts, CHARTED_PERCEPTS)
            actions = _commonest(chunk["action"], self.log.actions, CHARTED_ACTIONS)
            self.charted_rules = [(percept, action) for percept in percepts for action in actions]
        self._replay_and_sample(chunk)
        self.latest = row_of(chunk, -1)
        self._segments.note(self.latest, self.learner)

    def _replay_and_sample(self, chunk: Chunk) -> None:
        while chunk["step"][-1] // self._sample_gap > MOST_SAMPLES:
            del self.samples[::2]
            self._sample_gap *= 2
        done = 0
        for index in np.flatnonzero(chunk["step"] % self._sample_gap == 0).tolist():
            self.replayer.replay(chunk, done, index + 1)
            done = index + 1
            strengths = [rounded(self.learner.strength(*rule)) for rule in self.charted_rules]
            self.samples.append(row_of(chunk, index) | {"strengths": strengths})
        self.replayer.replay(chunk, done)


def _commonest(column: np.ndarray, kinds: int, most: int) -> list[int]:
    return sorted(np.argsort(-np.bincount(column, minlength=kinds), kind="stable")[:most].tolist())
