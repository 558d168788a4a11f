"""Relearning from a log, to check a saved policy or to see the rules as they were at any step."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bricklearn.logs import CHUNK, Chunk, read_chunks
from learner import policy
from learner.contracts import Learner, integers, reals
from robot.log_reader import Relearner, open_log, starting_learner
from robot.run import POLICY

TOLERANCE = 1e-9
WORTH_COMPILING = 100_000  # steps; below that, starting Numba takes longer than it saves


class ChunkRelearner(Relearner):
    def __init__(self, learner: Learner) -> None:
        super().__init__(learner)
        self.episodes, self.percepts, self.choices, self.afters, self.outcomes = (
            integers(CHUNK) for _ in range(5)
        )
        self.rewards = reals(CHUNK)

    def load(self, chunk: Chunk) -> None:
        tables = self.episodes, self.percepts, self.choices, self.rewards, self.afters, self.outcomes
        for name, table in zip(
            ("episode", "percept", "action", "reward", "after", "outcome"), tables, strict=True
        ):
            np.asarray(table)[: len(chunk[name])] = chunk[name]

    def feed_rows(self, start: int, stop: int) -> None:
        for row in range(start, stop):
            self.enter(self.episodes[row])
            self.learner.act(self.percepts[row])  # so that it can explain its choices
            self.learner.learn(
                self.percepts[row], self.choices[row], self.rewards[row], self.afters[row], self.outcomes[row]
            )


class Relearning:
    """The `learner` of a run, brought forward through its log; by compiled code, if that is long."""

    def __init__(self, header: dict[str, Any]) -> None:
        self.learner = starting_learner(header)
        self.steps = 0
        self._plain = ChunkRelearner(self.learner)
        self._engine: Any = self._plain
        self._loaded: Chunk | None = None

    def feed(self, chunk: Chunk, start: int = 0, stop: int | None = None) -> None:
        """Learn from these rows of a chunk; by default, from all."""
        if chunk is not self._loaded:
            self._plain.load(chunk)
            self._loaded = chunk
        if self.steps >= WORTH_COMPILING and self._engine is self._plain:
            from sim.compiler import Twin

            self._engine = Twin(self._plain)
        rows = range(len(chunk["step"]))[start:stop]
        self._engine.feed_rows(rows.start, rows.stop)
        self.steps += len(rows)


@dataclass(frozen=True)
class Verdict:
    matches: bool
    steps: int  # that were relearned: as many as the policy had seen
    later_steps: int  # logged after the policy was last saved, as when a run is killed
    difference: float  # the largest between a relearned entry and a saved one


def replay(folder: Path) -> Verdict:
    log = open_log(str(folder))
    saved = policy.load(str(folder / POLICY))
    expected = starting_learner(log.header)
    policy.restore(expected, saved)
    relearning, logged = Relearning(log.header), 0
    for chunk in read_chunks(log):
        relearning.feed(chunk, 0, max(0, saved["steps"] - logged))
        logged += len(chunk["step"])
    found = relearning.learner.memory()
    difference = max(
        (
            float(np.abs(np.subtract(table, found[name])).max(initial=0))
            for name, table in expected.memory().items()
        ),
        default=0.0,
    )
    matches = difference <= TOLERANCE and relearning.steps == saved["steps"]
    return Verdict(matches, relearning.steps, logged - relearning.steps, difference)
