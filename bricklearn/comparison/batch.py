"""The unit of work in a comparison: a few seeds of one learner, on one core of any machine."""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from bricklearn.comparison.parallel import checkpoint
from bricklearn.simulation import Simulation
from learner.contracts import World
from robot.documents import Plan, Setup
from sim.trial_group import TrialGroup, make_group

MARKS = 50  # points on a learning curve
SLICE_SECONDS = 0.05  # a slice of work doubles until it lasts this long; Ctrl-C is heard between slices


@dataclass(frozen=True)
class Batch:
    plan: Plan
    setup: Setup | None
    seeds: range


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


def marks(actions: int) -> list[int]:
    return sorted({-(-actions * mark // MARKS) for mark in range(1, MARKS + 1)})


def assemble(batch: Batch) -> tuple[TrialGroup, Any]:
    """A batch's group, and what runs it: its compiled twin if it has one, or else itself."""
    trials = tuple(map(Simulation(batch.plan, batch.setup).trial, batch.seeds))
    group = make_group(trials, marks(batch.plan["budget"]))
    if not trials[0].world.compiles:
        return group, group
    from sim.compiler import Twin

    # A policy, a map and a robot's settings come from the user's files.
    has_input = batch.plan["start"] or batch.plan["task"]["options"].get("map") or batch.setup is not None
    return group, Twin(group, checked=bool(has_input))


def warm_up(batch: Batch) -> None:
    """Compile now, off the clock."""
    assemble(Batch(batch.plan, batch.setup, batch.seeds[:1]))[1].run(0)


def measure(batch: Batch) -> Scores:
    started = time.time()
    group, engine = assemble(batch)
    steps = 10 if engine is group else 1000
    while group.steps < batch.plan["budget"]:
        checkpoint()
        before = time.perf_counter()
        engine.run(steps)
        if time.perf_counter() - before < SLICE_SECONDS:
            steps *= 2
    shape = len(batch.seeds), -1
    clocks = [_robot_seconds(trial.world) for trial in group.trials] if batch.setup is not None else []
    tables = group.successes, group.returns, group.episode_returns, group.episode_lengths
    successes, returns, episode_returns, episode_lengths = (np.reshape(table, shape) for table in tables)
    return Scores(successes, returns, episode_returns, episode_lengths, clocks, started, time.time())


def _robot_seconds(world: World) -> float:
    return world.details()[[name for name, _ in world.columns].index("t")]
