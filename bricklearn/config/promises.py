"""The promises that no run can do without: a seed fixes its learner, and its log rebuilds that."""

import time
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from learner import catalogue
from learner.contracts import Learner, World
from learner.errors import BadInput
from learner.loop import Trial, Watcher
from learner.users.guard import Guard
from learner.users.rehearsal import MadeUpWorld
from robot.documents import Outline
from robot.runs.replay import Replayer

Choice = dict[str, Any]

REHEARSAL_STEPS = 300
REHEARSAL_SECONDS = 1.0  # for each time through; a slow learner takes fewer steps
SEED = 1


def rehearse(choice: Choice, world: Outline, watch: AbstractContextManager[None]) -> None:
    """Check them quickly, in a made-up world of this shape. `watch` is slow, so it sees one life."""
    build = partial(build_quietly, choice, world["percepts"], world["actions"], world["agents"])
    try:
        with watch:
            life = live(learner := build(), MadeUpWorld(learner), REHEARSAL_STEPS, REHEARSAL_SECONDS)
        check_seed(choice, life, live(learner := build(), MadeUpWorld(learner), len(life.steps)))
        check_rebuilding(choice, life, build(), lost_steps=False)
    except BadInput as problem:
        raise BadInput(
            f"{problem}\n  That was in a rehearsal, with {world['percepts']:,} percepts, "
            f"{world['actions']:,} actions and made-up rewards."
        ) from None


class Step(NamedTuple):
    episode: int
    percept: int
    action: int
    reward: float
    after: int
    outcome: int


class Life(Watcher):
    """A learner, and the steps that it took."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.steps: list[Step] = []
        self.episode = 1

    def saw(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.steps.append(Step(self.episode, percept, action, reward, after, outcome))
        self.episode += bool(outcome)


def build_quietly(choice: Choice, percepts: int, actions: int, agents: int) -> Learner:
    if not catalogue.is_own(choice):
        return catalogue.make_learner(choice, percepts, actions, SEED, agents)
    catalogue.check_size(percepts, actions, agents)
    return Guard(choice, percepts, actions, SEED, agents, quiet=True)


def live(learner: Learner, world: World, steps: int, seconds: float = float("inf")) -> Life:
    trial, end = Trial(world, learner, life := Life(learner)), time.monotonic() + seconds
    while trial.steps < steps and time.monotonic() < end:
        trial.step()
    return life


def check_seed(choice: Choice, life: Life, again: Life) -> None:
    if life.steps != again.steps or life.learner.memory() != again.learner.memory():
        raise BadInput(
            f"{_blame(choice)}: Two runs with one seed came out differently, so no log could be replayed. "
            "Take all chance from rng, as in rng.random() or rng.below(n), and keep all knowledge in self."
        )


def _blame(choice: Choice) -> str:
    """The learner's name, and the line that brings in other chance, if one does."""
    lines = enumerate(choice.get("source", "").split("\n") if "class" not in choice else (), 1)
    imports = (number for number, line in lines if {"import", "random"} <= {*line.replace(",", " ").split()})
    return f"{choice['name']}, line {line}" if (line := next(imports, None)) else choice["name"]


def check_rebuilding(choice: Choice, life: Life, blank: Learner, lost_steps: bool) -> None:
    """A step is lost when a cable comes loose: its action was chosen, and is in no log."""
    replayer = Replayer(blank)
    for number, step in enumerate(life.steps):
        if lost_steps and number % 7 == 0:
            replayer.enter(step.episode)
            blank.act(step.percept)
        replayer.replay(*step)
    if blank.memory() != life.learner.memory():
        raise BadInput(
            f"{choice['name']}: Its logged steps did not rebuild it. "
            "Only begin and learn may change what it knows."
        )
