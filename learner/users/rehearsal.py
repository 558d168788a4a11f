"""Trying a learner in a made-up world, so that its mistakes show before any motor moves."""

from learner.contracts import CUT_OFF, ENDED, FAILED, GOAL, GOING, Learner, World
from learner.loop import Trial
from learner.rng import WORLD, Random
from learner.users.guard import Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

STEPS = 10
ENDINGS = (GOAL, GOAL, FAILED, CUT_OFF, ENDED)
REWARDS = (0.0, 0.0, 0.0, 1.0, 0.5, -1.0)


class MadeUpWorld(World):
    """Anything may follow anything. Often it is the first or the last percept, or the same again."""

    def __init__(self, learner: Learner, seed: int = 0, scale: float = 1.0) -> None:
        self.percepts, self.actions = learner.percepts, learner.actions
        self.rng = Random(seed, WORLD)
        self.scale = scale
        self.percept = 0

    def reset(self) -> int:
        rng = self.rng
        self.percept = (0, self.percepts - 1, self.percept, rng.below(self.percepts))[min(rng.below(6), 3)]
        return self.percept

    def step(self, action: int) -> "tuple[int, float, int]":
        rng = self.rng
        outcome = ENDINGS[rng.below(len(ENDINGS))] if rng.random() < 0.15 else GOING
        return self.reset(), REWARDS[rng.below(len(REWARDS))] * self.scale, outcome


def rehearse(choice: "Mapping[str, Any]", percepts: int, actions: int) -> None:
    """Briefly. The laptop has tried it at length, but perhaps not under this Python."""
    learner = Guard(choice, percepts, actions, seed=0, agents=1, quiet=True)
    trial = Trial(MadeUpWorld(learner), learner)
    for _ in range(STEPS):
        trial.step()
        learner.best(trial.percept)
