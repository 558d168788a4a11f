"""Value iteration on counts, where every rule has a few imagined tries that went well.

It uses only + - * / and square roots, which give the same bits on every platform.
"""

from learner.algorithms.planner.counts import NOWHERE, Counts
from learner.algorithms.planner.doubt import Doubt
from learner.algorithms.planner.plans import HopefulPlan, SoberPlan
from learner.contracts import ENDED, GOAL, Learner, is_terminal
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
        self.start_row = NOWHERE  # of this episode
        self.last_rule = 0
        self.streak = 0  # tries of that rule in a row, none of which changed the percept

    def begin(self) -> None:
        self.start_row, self.streak = NOWHERE, 0
        if self.counts.size == 0:
            self.counts.relink()

    def act(self, percept: int) -> int:
        row = self.counts.row_of[percept]
        if self.persists(row):
            self.is_exploring = True
            return self.last_rule % self.actions
        action = self.greedy.choose(self.hopes.worth, row * self.actions)
        rule = row * self.actions + action
        self.is_exploring = self.knowledge.worth[rule] < self.knowledge.value[row] or self.is_fruitless(rule)
        return action

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        counts = self.counts
        row = counts.enter(percept)
        if self.start_row == NOWHERE:
            self.start_row = row
        target = self.after_ending(reward, outcome) if is_terminal(outcome) else counts.enter(after)
        self.doubt.observe(counts, row, action, reward, target, outcome)
        rule = row * self.actions + action
        counts.record(rule, reward, target)
        self.streak = (self.streak + 1 if rule == self.last_rule else 1) if target == row else 0
        self.last_rule = rule
        self.doubt.estimate(counts.rows_used[0], self.percepts)
        self.knowledge.revise(row, target)
        self.hopes.revise(row, target)

    def persists(self, row: int) -> bool:
        """With no reward in sight, a rule that changes nothing is kept up until its tries have doubled.

        A percept may cover many steps of floor, where forward and back in turn would get nowhere.
        """
        rule = self.last_rule
        is_stalled = self.streak > 0 and rule // self.actions == row
        return is_stalled and 2 * self.streak < self.counts.total[rule] and self.is_fruitless(rule)

    def after_ending(self, reward: float, outcome: int) -> int:
        """Where steps pay along the way, a goal leads back to the start. Else a plan would shun it."""
        is_goal = outcome == GOAL or (outcome == ENDED and reward >= self.doubt.highest_reward())
        return self.start_row if is_goal and self.doubt.pays_along_the_way() else NOWHERE

    def is_fruitless(self, rule: int) -> bool:
        """Whether the rule is untried, or promises no more than the worst that could be."""
        worst = self.doubt.worst_value
        return self.counts.total[rule] == 0.0 or abs(self.knowledge.worth[rule] - worst) <= 1e-9 * abs(worst)

    def strength(self, percept: int, action: int) -> float:
        return self.knowledge.worth[self.counts.row_of[percept] * self.actions + action]

    def tries(self, percept: int, action: int) -> float:
        return self.counts.total[self.counts.row_of[percept] * self.actions + action]

    def explored(self) -> bool:
        return self.is_exploring

    def explain(self, percept: int, action: int) -> str:
        row = self.counts.row_of[percept]
        tries, worth = self.tries(percept, action), self.strength(percept, action)
        if tries == 0.0:
            return "never tried here"
        if self.persists(row):
            return "nothing has changed yet, so it keeps at it"
        times = "once" if tries == 1.0 else "{:,.0f} times".format(tries)
        if not self.is_exploring:
            return "best in the plan, worth {:.3g}; tried {}".format(worth, times)
        if tries * self.actions < self.counts.visits(row):
            return "tried only {} here, so it may be better than it has seemed".format(times)
        return "on the way to something that it knows little about"

    def warning(self) -> str:
        sharing = self.counts.row_of.count(self.counts.states - 1)
        return (
            "planner ran out of room, and took {:,} percepts for one.".format(sharing) if sharing > 1 else ""
        )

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
