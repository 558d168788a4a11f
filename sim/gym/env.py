"""A world with one agent as a Gymnasium environment."""

from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.error import InvalidAction, ResetNeeded

from learner.contracts import CUT_OFF, ENDED, GOAL, GOING, World
from learner.errors import BadInput
from learner.rng import MAX_SEED


class WorldEnv(gymnasium.Env[Any, Any]):
    """`make_world` builds the world from a seed. Each seeded reset builds it anew.

    It checks the order of calls and the time limit itself, which is quicker than Gymnasium's wrappers.
    """

    def __init__(self, make_world: Callable[[int], World]) -> None:
        self.make_world = make_world
        self.world = world = make_world(0)
        if world.agents > 1:
            raise BadInput(f"A Gymnasium environment has one agent, and this world has {world.agents}.")
        self.observation_space = gymnasium.spaces.Discrete(world.percepts)
        self.action_space = gymnasium.spaces.Discrete(world.actions)
        self.percept_names, self.action_names = world.percept_names, world.action_names
        self.actions = range(world.actions)
        self.is_seeded = self.is_going = False
        self.age = 0

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None or not self.is_seeded:
            self.world = self.make_world(int(self.np_random.integers(MAX_SEED)) if seed is None else seed)
        self.is_seeded = self.is_going = True
        self.age = 0
        return self.world.reset(), {}

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self.is_going:
            raise ResetNeeded("Call reset() before the first step, and after an episode has terminated.")
        if action not in self.actions:
            raise InvalidAction(f"The action must be from 0 to {self.actions[-1]}, not {action!r}.")
        percept, reward, outcome = self.world.step(int(action))
        self.age += 1
        if outcome in (GOING, CUT_OFF):
            return percept, reward, False, outcome == CUT_OFF or self.age == self.world.limit, {}
        self.is_going = False
        return percept, reward, True, False, {} if outcome == ENDED else {"is_success": outcome == GOAL}
