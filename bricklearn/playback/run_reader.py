"""A run's folder, read as far as it has been written, in bounded memory."""

import math
from collections import deque
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bricklearn.playback.events import EventReader
from bricklearn.playback.explainer import Explainer
from bricklearn.playback.scene import drawable
from bricklearn.runs.chunks import CHUNK, Chunk, read_chunks
from bricklearn.runs.replay import ChunkReplayer
from bricklearn.runs.summary import name_of
from bricklearn.runs.totals import BEFORE_FIRST_STEP, Row, row_of, with_totals
from bricklearn.strict_json import rounded
from learner.contracts import OUTCOMES, Learner
from robot.runs.log_reader import Replayer, open_log
from robot.runs.run import EVENTS

MOST_SAMPLES = 1024
MOST_CHECKPOINTS = 256
CHECKPOINT_RULES = 10**6  # in all checkpoints together
CHARTED_PERCEPTS, CHARTED_ACTIONS = 6, 7
LIGHT_LEVELS = 101
CHARTED_COLUMNS = ("t", "light", "dark", "battery")
UNDRAWN = ("offset", "t")


class Checkpoint(NamedTuple):
    """A place from which to replay."""

    row: Row
    learner: Learner


class RunReader:
    """`samples` are evenly spaced rows, each with the "strengths" that the `charted_rules` had then."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.log = open_log(str(folder))
        self.header = self.log.header
        self.scene = drawable(self.header.get("scene", {}))
        self.events = EventReader(folder / EVENTS)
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
        self._checkpoints = [Checkpoint(self.latest, deepcopy(self.learner))]
        self._checkpoint_gap = CHUNK
        room = CHECKPOINT_RULES // (self.log.percepts * self.log.actions)
        self._most_checkpoints = min(max(room, 2), MOST_CHECKPOINTS)
        self._segment_ends: deque[Checkpoint] = deque(maxlen=min(self._most_checkpoints, 4))

    @property
    def steps(self) -> int:
        return self.latest["step"]

    def refresh(self, most_steps: float = math.inf) -> bool:
        """Read what has been added, or about `most_steps` of it. Return whether that was all."""
        self.events.refresh()
        enough = self.steps + most_steps
        for chunk in read_chunks(self.log, self.latest["offset"], self.steps, CHARTED_COLUMNS):
            self._take_in(with_totals(chunk, self.latest))
            if self.steps >= enough:
                return False
        return True

    def overview(self) -> dict[str, Any]:
        header = self.header
        return {
            "task": header["task"]["name"],
            "learner": header["learner"]["name"],
            "backend": header["backend"],
            "planned": header["actions"],
            "steps": self.steps,
            "percepts": self.log.percepts,
            "actions": [self.action_name(action) for action in range(self.log.actions)],
            "scene": self.scene,
            "build": _table(_table(header, "settings"), "robot"),
            "commands": header.get("commands"),
            "calibration": header.get("calibration"),
            "events": self.events.kept,
        }

    def curve(self, total: str) -> list[float]:
        """A running total at the start, at each sample, and now."""
        return [row[total] for row in (BEFORE_FIRST_STEP, *self.samples, self.latest)]

    def action_name(self, action: int) -> str:
        return name_of(self.header["world"]["action_names"], action)

    def percept_name(self, percept: int) -> str:
        world = self.header["world"]
        agent, own = divmod(percept, world["percepts"])
        name = name_of(world["percept_names"], own) if world["percept_names"] else f"percept {own}"
        return f"agent {agent + 1}: {name}" if world["agents"] > 1 else name

    def segment(self, first: int, count: int, most_changes: int) -> dict[str, Any]:
        """The rules after step `first`, and `count` steps from there; fewer, if they change too many."""
        first = min(first, self.steps)
        marks = (mark for mark in (*self._checkpoints, *self._segment_ends) if mark.row["step"] <= first)
        row, learner = deepcopy(max(marks, key=lambda mark: mark.row["step"]))
        replayer = Replayer(learner)
        replayer.episode = row["episode"]
        chunk_replayer = ChunkReplayer(replayer)
        rows: list[Row] = []
        last = min(first + count, self.steps)
        chunks = read_chunks(self.log, row["offset"], row["step"])
        while row["step"] + len(rows) < last and (raw := next(chunks, None)):
            chunk = with_totals(raw, rows[-1] if rows else row)
            skipped = int(np.searchsorted(chunk["step"], first, "right"))
            if skipped:
                chunk_replayer.replay(chunk, 0, skipped)
                row = row_of(chunk, skipped - 1)
            wanted = range(skipped, int(np.searchsorted(chunk["step"], last, "right")))
            rows += [row_of(chunk, index) for index in wanted]
        explainer = Explainer(learner)
        rules = explainer.table()
        frames = self._explain(rows, replayer, explainer, most_changes)
        if frames:
            self._segment_ends.append(Checkpoint(rows[len(frames) - 1], learner))
        percepts = {frame[moment] for frame in frames for moment in ("percept", "after")}
        percepts.update(range(min(self.log.percepts, CHARTED_PERCEPTS)))
        names = {percept: self.percept_name(percept) for percept in percepts}
        return {"first": first, "rules": rules, "frames": frames, "names": names}

    def _explain(
        self, rows: list[Row], replayer: Replayer, explainer: Explainer, most_changes: int
    ) -> list[Row]:
        # A step lost to a loose cable drew random numbers that the log does not show.
        lost = (event["step"] for event in self.events.of_kind("fault") if event.get("kind") == "cable")
        same_draws_until = min(lost, default=math.inf)
        learner, frames, changes = replayer.learner, [], 0
        for row in rows:
            replayer.enter(row["episode"])
            percept, action, reward, outcome = row["percept"], row["action"], row["reward"], row["outcome"]
            again = learner.act(percept)
            frame = {name: value for name, value in row.items() if name not in UNDRAWN}
            choice = explainer.choice(percept, action)
            if again == action and (row["step"] <= same_draws_until or not choice["explored"]):
                frame |= choice
            learner.learn(percept, action, reward, row["after"], outcome)
            frames.append(
                frame | {"outcome": OUTCOMES[outcome], "changes": explainer.changes(reward, outcome)}
            )
            changes += len(frames[-1]["changes"])
            if changes > most_changes:
                break
        return frames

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
        if self.steps >= self._checkpoints[-1].row["step"] + self._checkpoint_gap:
            self._checkpoints.append(Checkpoint(self.latest, deepcopy(self.learner)))
            if len(self._checkpoints) > self._most_checkpoints:
                del self._checkpoints[1::2]
                self._checkpoint_gap *= 2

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


def _table(parent: dict[str, Any], name: str) -> dict[str, Any]:
    return parent[name] if isinstance(parent.get(name), dict) else {}


def _commonest(column: np.ndarray, kinds: int, most: int) -> list[int]:
    return sorted(np.argsort(-np.bincount(column, minlength=kinds), kind="stable")[:most].tolist())
