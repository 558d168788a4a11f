"""Value iteration on counts, where every rule has a few imagined tries that went well.

It uses only + - * / and square roots, which give the same bits on every platform.
"""

from learner.algorithms.planner.counts import NOWHERE, Counts
from learner.algorithms.planner.doubt import Doubt
from learner.algorithms.planner.plans import HopefulPlan, SoberPlan
from learner.contracts import Learner, is_terminal
from learner.parts.selection import Greedy
from learner.rng import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

OPTIONS = {}  # type: dict[str, object]


class Planner(Learner):
    """It acts on `hopes`. Its strengths, and so the policy that it has learned, are those of `knowledge`."""

    def __init__(self, percepts: int, actions: int, rng: Random) -> None:
        super().__init__(percepts, actions)
        self.counts = Counts(percepts, actions)
        self.doubt = Doubt()
        self.hopes = HopefulPlan(self.counts, self.doubt)
        self.knowledge = SoberPlan(self.counts, self.doubt)
        self.greedy = Greedy(actions, rng)
        self.is_exploring = True

    def begin(self) -> None:
        if self.counts.size == 0:
            self.counts.relink()

    def act(self, percept: int) -> int:
        row = self.counts.row_of[percept]
        action = self.greedy.choose(self.hopes.worth, row * self.actions)
        worth = self.knowledge.worth[row * self.actions + action]
        self.is_exploring = worth < self.knowledge.value[row] or self.is_fruitless(row, action)
        return action

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        counts = self.counts
        row = counts.enter(percept)
        target = NOWHERE if is_terminal(outcome) else counts.enter(after)
        self.doubt.observe(counts, row, action, reward, target)
        counts.record(row * self.actions + action, reward, target)
        self.doubt.estimate(counts.rows_used[0], self.percepts)
        self.knowledge.revise(row, target)
        self.hopes.revise(row, target)

    def is_fruitless(self, row: int, action: int) -> bool:
        """Whether the rule is untried, or promises no more than the worst that could be."""
        rule, worst = row * self.actions + action, self.doubt.worst_value
        return self.counts.total[rule] == 0.0 or abs(self.knowledge.worth[rule] - worst) <= 1e-9 * abs(worst)

    def strength(self, percept: int, action: int) -> float:
        return self.knowledge.worth[self.counts.row_of[percept] * self.actions + action]

    def explored(self) -> bool:
        return self.is_exploring

    def explain(self, percept: int, action: int) -> str:
        row = self.counts.row_of[percept]
        tries, worth = self.counts.total[row * self.actions + action], self.strength(percept, action)
        if tries == 0.0:
            return "never tried here"
        times = "once" if tries == 1.0 else "{:,.0f} times".format(tries)
        if not self.is_exploring:
            return "best in the plan, worth {:.3g}; tried {}".format(worth, times)
        if tries * self.actions < self.counts.visits(row):
            return "tried only {} here, so it may be better than it has seemed".format(times)
        return "on the way to something that it knows little about"

    def memory(self) -> "dict[str, array[Any]]":
        counted = ("row_of", "rows_used", "mean_reward", "rule", "weight", "target", "reward")
        tables = {name: getattr(self.counts, name) for name in counted}
        tables.update(worth=self.knowledge.worth, value=self.knowledge.value)
        tables.update(hoped_worth=self.hopes.worth, hoped_value=self.hopes.value)
        return dict(tables, tallies=self.doubt.tallies, rewards=self.doubt.rewards)

    def bounds(self, table: str) -> "tuple[float, float]":
        if table in ("row_of", "rows_used", "target"):
            return 0, self.counts.states - 1
        if table == "rule":
            return 0, len(self.counts.total) - 1
        return (0, float("inf")) if table in ("weight", "tallies") else super().bounds(table)


build = Planner
