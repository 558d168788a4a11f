"""Small worlds, written as the paper draws them: named states, and an arrow for each action."""

from collections.abc import Mapping, Sequence

from learner.contracts import GOAL
from sim.worlds.table import Blueprint, Branch

END = "G"


def diagram(
    arrows: Mapping[str, Sequence[str]],
    actions: Sequence[str],
    looks_like: Mapping[str, str] | None = None,
    reward: float = 1.0,
) -> Blueprint:
    """The first state is the start. An arrow to G earns the reward, and ends the episode."""
    states = [*arrows, END]
    looks = [(looks_like or {}).get(state, state) for state in states]
    percepts = list(dict.fromkeys(looks))

    def follows(state: int, action: int) -> list[Branch]:
        target = states.index(arrows[states[state]][action])
        return [Branch(target, reward, GOAL) if states[target] == END else Branch(target)]

    scene = {"kind": "diagram", "arrows": {state: list(targets) for state, targets in arrows.items()}}
    return Blueprint(follows, [percepts.index(look) for look in looks], percepts, actions, scene=scene)
