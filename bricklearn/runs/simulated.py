"""Logged runs in the simulator, compiled when they are long."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from learner.contracts import World, reals
from learner.loop import Trial, Watcher
from robot.person import Person
from robot.runs.log_reader import Log, Replayer, TrialReplayer
from robot.runs.run import Run
from sim.interrupts import uninterrupted

WORTH_COMPILING = 20_000  # actions; below that, starting Numba takes longer than it saves
BATCH = 2_000


class Recorder(Watcher):
    """Keeps a batch of compiled steps as rows of numbers, for the log to write afterwards."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.width = 5 + len(world.columns)
        self.numbers = reals(BATCH * self.width)
        self.filled = 0

    def saw(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        step = (float(percept), float(action), float(reward), float(after), float(outcome))
        for number in step + self.world.details():
            self.numbers[self.filled] = number
            self.filled += 1

    def take_rows(self) -> Iterator[tuple[float, ...]]:
        numbers, self.filled = self.numbers[: self.filled], 0
        return zip(*[iter(numbers)] * self.width, strict=True)


class SimulatedRun(Run):
    """Compiles a long run, which then takes the same steps much faster."""

    def __init__(self, folder: Path, person: Person) -> None:
        super().__init__(str(folder), person, repeatable=True)
        self.twin: Any = None

    def feed(self, replayer: Replayer, past: Log) -> int:
        from bricklearn.runs.chunks import read_chunks
        from bricklearn.runs.replay import ChunkReplayer

        chunks = ChunkReplayer(
            replayer, not isinstance(replayer, TrialReplayer) or replayer.trial.world.compiles
        )
        for chunk in read_chunks(past, details=()):
            chunks.replay(chunk)
        return chunks.steps

    def advance(self, trial: Trial) -> None:
        left = self.plan["actions"] - trial.steps
        if self.twin is None:
            if left < WORTH_COMPILING or not trial.world.compiles:
                return super().advance(trial)
            from sim.compiler import Twin, announcing

            trial.watcher = self.recorder = Recorder(trial.world)
            self.twin = Twin(trial)
            with announcing(self.person.tell):
                self.twin.run(0)
        with uninterrupted():
            self.twin.run(min(left, BATCH))
            return self.steps.write(self.recorder.take_rows())
