"""The unit of work in a comparison: a few seeds of one learner, on one core of any machine."""

import pickle
import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import cloudpickle
import numpy as np

from bricklearn.comparison.parallel import checkpoint
from bricklearn.simulation import Simulation
from learner.errors import BricklearnError
from learner.users.own_learner import CLASSES
from robot.documents import Plan
from sim.trial_group import TrialGroup, make_group

MARKS = 50  # points on a learning curve
SLICE_SECONDS = 0.05  # a slice of work doubles until it lasts this long; Ctrl-C is heard between slices


@dataclass(frozen=True)
class Batch:
    plan: Plan
    seeds: Sequence[int]
    robots: Sequence[bytes] = ()  # from `set_up`: one for each seed, if the task has a robot

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's class travels with it, even one from a notebook, which no other process could import."""
        classes = {key: CLASSES[key]} if (key := self.plan["learner"].get("class")) in CLASSES else {}
        return _arrived, (cloudpickle.dumps(classes), self.plan, self.seeds, self.robots)


def _arrived(classes: bytes, *fields: Any) -> Batch:
    CLASSES.update(pickle.loads(classes))
    return Batch(*fields)


@dataclass(frozen=True)
class Scores:
    """The tables of a `TrialGroup`, with a row for each seed and a column for each mark."""

    successes: np.ndarray
    returns: np.ndarray
    episode_returns: np.ndarray
    episode_lengths: np.ndarray
    robot_seconds: list[float]  # for each seed; empty without a robot
    started: float
    ended: float
    warnings: list[str]  # of the learners that have one


def marks(actions: int) -> list[int]:
    return sorted({-(-actions * mark // MARKS) for mark in range(1, MARKS + 1)})


def set_up(batch: Batch) -> list[bytes | BricklearnError]:
    """Each seed's robot, frozen as its set-up left it so that every learner gets a copy; or why it failed."""
    simulation = Simulation(batch.plan)
    robots: list[bytes | BricklearnError] = []
    for seed in batch.seeds:
        checkpoint()
        try:
            robots.append(pickle.dumps(simulation.set_up(seed)))
        except BricklearnError as refusal:
            robots.append(refusal)
    return robots


def assemble(batch: Batch) -> tuple[TrialGroup, Any]:
    """A batch's group, and what runs it: its compiled twin if it has one, or else itself."""
    robots = map(pickle.loads, batch.robots) if batch.robots else repeat(None)
    trials = tuple(map(Simulation(batch.plan).trial, batch.seeds, robots))
    group = make_group(trials, marks(batch.plan["budget"]))
    if not trials[0].world.compiles or trials[0].learner.is_own:
        return group, group
    from sim.compiler import Twin

    # A policy, a map and a robot's settings come from the user's files.
    has_input = batch.plan["start"] or batch.plan["task"]["options"].get("map") or batch.robots
    return group, Twin(group, checked=bool(has_input))


def warm_up(batch: Batch) -> None:
    """Compile now, off the clock."""
    assemble(Batch(batch.plan, batch.seeds[:1], batch.robots[:1]))[1].run(0)


def measure(batch: Batch) -> Scores:
    started = time.time()
    group, engine = assemble(batch)
    worlds = [trial.world for trial in group.trials] if batch.robots else []
    set_up_seconds = list(map(_robot_seconds, worlds))
    steps = 10 if engine is group else 1000
    while group.steps < batch.plan["budget"]:
        checkpoint()
        before = time.perf_counter()
        engine.run(steps)
        if time.perf_counter() - before < SLICE_SECONDS:
            steps *= 2
    shape = len(batch.seeds), -1
    clocks = [_robot_seconds(world) - before for world, before in zip(worlds, set_up_seconds, strict=True)]
    tables = group.successes, group.returns, group.episode_returns, group.episode_lengths
    successes, returns, episode_returns, episode_lengths = (np.reshape(table, shape) for table in tables)
    ended, warnings = time.time(), list(filter(None, (trial.learner.warning() for trial in group.trials)))
    return Scores(successes, returns, episode_returns, episode_lengths, clocks, started, ended, warnings)


def measure_warm(batch: Batch) -> Scores:
    warm_up(batch)
    return measure(batch)


def _robot_seconds(world: Any) -> float:
    return world.robot.seconds
