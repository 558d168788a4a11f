"""Exact answers for worlds that expose their transitions."""

import math
from collections import defaultdict
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from learner.contracts import GOAL, GOING, NO_ACTION, Learner
from learner.errors import BadInput
from learner.parts.model import Model
from learner.parts.solver import Solver
from sim.worlds.table import TableWorld

# In updates of one state. Most maps are solved in plain Python before the compiler would have loaded.
PLAIN_EFFORT = 50_000
MOST_EFFORT = 100_000_000
TIE = 1e-10  # the share of a value by which the solver may be out
ARRIVED = -1


class Solution(NamedTuple):
    """Lists by state. A state in which nobody ever acts, such as a wall, has NO_ACTION and values of 0."""

    values: list[float]
    action_values: list[list[float]]
    policy: list[int]


def solve(world: TableWorld, gamma: float = 0.9, method: str = "value_iteration") -> Solution:
    """The best that can be done with full sight of the state. `method` may be "policy_iteration"."""
    if not 0 <= gamma <= 1:
        raise BadInput(f"The discount must be from 0 to 1, not {gamma}.")
    model, reachable = world.blueprint.model, set(world.blueprint.reachable)
    solver = Solver(model, gamma)
    if not getattr(solver, method)(PLAIN_EFFORT // model.states):
        from sim.compiler import Twin

        if not getattr(Twin(solver), method)(MOST_EFFORT // model.states):
            raise BadInput(
                f"At a discount of {gamma:g} the values do not settle, or too slowly. Try a lower one."
            )
    worths = [
        [solver.worth(state, action) for action in range(model.actions)] for state in range(model.states)
    ]
    policy = [action if state in reachable else NO_ACTION for state, action in enumerate(solver.policy)]
    return Solution(solver.values.tolist(), worths, _towards_the_goal(model, worths, policy))


def _towards_the_goal(model: Model, worths: list[list[float]], policy: list[int]) -> list[int]:
    """Of actions that tie, one that leads on. Far from the goal, the discount leaves too little to tell."""
    ways_into = defaultdict(list)
    for state, held in enumerate(policy):
        for action, worth in enumerate(worths[state] if held != NO_ACTION else ()):
            if math.isclose(worth, worths[state][held], rel_tol=TIE):
                _, target, _, outcome = max(model.branches(state, action), key=itemgetter(0))
                if outcome in (GOING, GOAL):
                    ways_into[target if outcome == GOING else ARRIVED].append((state, action))
    chosen, nearest = dict[int, int](), [ARRIVED]
    while nearest:
        ways = [way for target in nearest for way in ways_into[target] if way[0] not in chosen]
        chosen |= dict(ways) | {state: action for state, action in ways if action == policy[state]}
        nearest = list(dict(ways))
    return [chosen.get(state, held) for state, held in enumerate(policy)]


def policy_of(learner: Learner, world: TableWorld) -> list[int]:
    """The learner's strongest action in each state, or NO_ACTION where it has no preference."""
    return [learner.best(percept) for percept in world.blueprint.percept_of]


def route(world: TableWorld, policy: Sequence[int]) -> list[int] | None:
    """The states that a policy enters on its way to the goal, in a world without chance; None if it fails."""
    model, state, outcome = world.blueprint.model, world.blueprint.start, GOING
    states: list[int] = []
    while outcome == GOING and policy[state] != NO_ACTION and len(states) < model.states:
        ((_, state, _, outcome),) = model.branches(state, policy[state])
        states.append(state)
    return states if outcome == GOAL else None
