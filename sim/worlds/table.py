"""Worlds that are nothing but a table of transitions, and so have exact answers."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from learner.contracts import FAILED, GOING, World, integers
from learner.parts.model import NO_BRANCH, Model
from learner.rng import Random


class Branch(NamedTuple):
    """One thing that may follow an action."""

    state: int
    reward: float = 0.0
    outcome: int = GOING
    chance: float = 1.0


Follows = Callable[[int, int], Sequence[Branch]]  # from a state and an action


class Blueprint:
    """The tables of a world. They never change, so any number of worlds can share them.

    `percept_of` has an entry for each state: states that share a percept look alike to a learner.
    """

    def __init__(
        self,
        follows: Follows,
        percept_of: Sequence[int],
        percept_names: Sequence[str],
        action_names: Sequence[str],
        start: int = 0,
        limit: int = 0,
        scene: dict[str, Any] | None = None,
    ) -> None:
        self.percept_of = percept_of
        self.percept_names = tuple(percept_names)
        self.action_names = tuple(action_names)
        self.start = start
        self.limit = limit
        self.scene = scene or {}
        states, actions = len(percept_of), len(action_names)
        rows = _explore(follows, start, actions)
        self.reachable = sorted(rows)  # the states in which an action can come to be chosen
        rules = [
            branches
            for state in range(states)
            for branches in rows.get(state) or [[Branch(state, outcome=FAILED)]] * actions
        ]
        self.model = model = Model(states, actions, sum(map(len, rules)))
        for rule, branches in enumerate(rules):
            for branch in branches:
                model.add(rule, branch.chance, branch.state, branch.reward, branch.outcome)
        self.next_row, self.next_percept = integers(model.size), integers(model.size)
        for index, target in enumerate(model.target):
            self.next_row[index], self.next_percept[index] = target * actions, percept_of[target]

    def build(self, rng: Random) -> "TableWorld":
        is_certain = self.model.size == len(self.model.first)
        return TableWorld(self) if is_certain else ChanceWorld(self, rng)


def _explore(follows: Follows, start: int, actions: int) -> dict[int, list[Sequence[Branch]]]:
    rows, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) not in rows:
            rows[state] = [follows(state, action) for action in range(actions)]
            waiting += (branch.state for rule in rows[state] for branch in rule if branch.outcome == GOING)
    return rows


class TableWorld(World):
    """Every rule has one branch, so the rule's index is the branch's and a step is four loads."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._source = [blueprint]  # in a list, which the compiler does not look into
        self.percept_names, self.action_names = blueprint.percept_names, blueprint.action_names
        self.percepts, self.actions = len(self.percept_names), len(self.action_names)
        self.limit = blueprint.limit
        self.next_row, self.next_percept = blueprint.next_row, blueprint.next_percept
        self.reward, self.outcome = blueprint.model.reward, blueprint.model.outcome
        self.start_percept = blueprint.percept_of[blueprint.start]
        self.start_row = self.row = blueprint.start * self.actions

    @property
    def blueprint(self) -> Blueprint:
        return self._source[0]

    def reset(self) -> int:
        self.row = self.start_row
        return self.start_percept

    def step(self, action: int) -> tuple[int, float, int]:
        return self.follow(self.row + action)

    def follow(self, branch: int) -> tuple[int, float, int]:
        self.row = self.next_row[branch]
        return self.next_percept[branch], self.reward[branch], self.outcome[branch]

    def describe(self) -> dict[str, Any]:
        return self.blueprint.scene


class ChanceWorld(TableWorld):
    def __init__(self, blueprint: Blueprint, rng: Random) -> None:
        super().__init__(blueprint)
        self.rng = rng
        model = blueprint.model
        self.first, self.sibling, self.weight, self.total = (
            model.first,
            model.sibling,
            model.weight,
            model.total,
        )

    def step(self, action: int) -> tuple[int, float, int]:
        rule = self.row + action
        branch = self.first[rule]
        ball = self.rng.random() * self.total[rule] - self.weight[branch]
        while ball >= 0.0 and self.sibling[branch] != NO_BRANCH:
            branch = self.sibling[branch]
            ball -= self.weight[branch]
        return self.follow(branch)
