"""k-certainty exploration (Miyazaki, Yamamura and Kobayashi 1995), and policy iteration on what it finds.

A rule is *k-certain* once it has been tried k times. Try a rule here that is not. Failing that, take any
that can lead to a percept that has one, avoiding loops of k-certain rules. When there is no way, raise k.
"""

from learner.contracts import ENDED, Learner, integers, reals
from learner.options import Option
from learner.parts.experience import MOST_TRIES, ROOM, Experience
from learner.parts.selection import Greedy
from learner.parts.solver import Solver
from learner.rng import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

OPTIONS = {
    "k": Option(3, "tries of every rule before it stops exploring", 1, 10**9),
    "gamma": Option(0.9, "discount", 0.0, 0.999),
    "room": Option(ROOM, "different results to remember for each rule, on average", 1, 10**6),
}

LARGEST_REWARD = 1e290  # in a saved policy: the values that are planned from it must fit in the next
SWEEPS = 1000  # of policy iteration at a time, so that a robot is never kept waiting long
FULL = "kcertainty ran out of room, and left {:,} step(s) out of its plan. Give it more, as in room={}."


class Explorer(Learner):
    """Explores for ever. The larger its model, the more steps between surveys, so a step costs the same."""

    def __init__(self, percepts: int, actions: int, rng: Random, room: int = ROOM) -> None:
        super().__init__(percepts, actions)
        self.model = Experience(percepts, actions, room)
        self.level = integers(1, 1)  # the present k
        self.greedy = Greedy(actions, rng)
        self.appeal = reals(actions)
        self.since_survey = 0
        self.has_news = True  # whether a survey could find anything that the last did not
        self.at_start = True

    def begin(self) -> None:
        self.at_start = True

    def act(self, percept: int) -> int:
        return self.explore(percept, self.level[0])

    def explore(self, percept: int, k: int) -> int:
        for action in range(self.actions):
            is_certain = self.model.tries[percept * self.actions + action] >= k
            self.appeal[action] = 1.0 * self.model.leads_on(percept, action) if is_certain else 2.0
        return self.greedy.choose(self.appeal, 0)

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.record(percept, action, reward, after, outcome)
        self.review(after, outcome)

    def record(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.model.is_start[percept] |= self.at_start
        self.at_start = False
        rule, size = percept * self.actions + action, self.model.size
        self.model.record(rule, reward, after, outcome)
        self.has_news |= self.model.size > size or self.model.tries[rule] == self.level[0]

    def review(self, after: int, outcome: int) -> None:
        model = self.model
        self.since_survey += 1
        if self.since_survey * 4 < model.size:
            return
        if self.has_news:
            self.survey()
        if not model.is_hopeful(model.ending if outcome else after) and self.level[0] < MOST_TRIES:
            self.level[0] += 1
            self.survey()

    def survey(self) -> None:
        self.model.survey(self.level[0])
        self.since_survey, self.has_news = 0, False

    def explored(self) -> bool:
        return True


class KCertainty(Explorer):
    """Explores up to level `k`, then follows the plan. It plans again each time its steps have doubled."""

    def __init__(self, percepts: int, actions: int, rng: Random, k: int, gamma: float, room: int) -> None:
        super().__init__(percepts, actions, rng, room)
        self.k = k
        self.solver = Solver(self.model, gamma)
        self.values = reals(percepts * actions)
        self.steps = 0
        self.next_plan = 1
        self.is_trying = True

    def begin(self) -> None:
        self.at_start = True
        if self.model.size == 0:
            self.model.relink()

    def act(self, percept: int) -> int:
        self.is_trying = self.level[0] <= self.k or self.model.fewest_tries(percept) < self.k
        if self.is_trying:
            return self.explore(percept, min(self.level[0], self.k))
        return self.greedy.choose(self.values, percept * self.actions)

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.record(percept, action, reward, after, outcome)
        self.steps += 1
        if self.level[0] <= self.k:
            self.review(after, outcome)
            if self.level[0] > self.k:
                self.plan()
        if self.steps >= self.next_plan:
            self.next_plan *= 2
            self.plan()

    def plan(self) -> None:
        self.solver.policy_iteration(SWEEPS)
        for index in range(self.model.seen_count):
            percept = self.model.seen[index]
            for action in range(self.actions):
                self.values[percept * self.actions + action] = self.solver.worth(percept, action)

    def strength(self, percept: int, action: int) -> float:
        return self.values[percept * self.actions + action]

    def explored(self) -> bool:
        return self.is_trying

    def explain(self, percept: int, action: int) -> str:
        if not self.is_trying:
            return "best in the plan, worth {:.3g}".format(self.strength(percept, action))
        tries = self.model.tries[percept * self.actions + action]
        if tries < min(self.level[0], self.k):
            return "tries so far: {}".format(tries)
        return "on the way to rules that need more tries"

    def warning(self) -> str:
        left_out = self.model.left_out()
        return FULL.format(left_out, 4 * len(self.model.rule) // len(self.values)) if left_out > 0 else ""

    def memory(self) -> "dict[str, array[Any]]":
        names = ("tries", "rule", "weight", "target", "reward", "outcome")
        return dict({name: getattr(self.model, name) for name in names}, values=self.values, level=self.level)

    def bounds(self, table: str) -> "tuple[float, float]":
        most = {"rule": len(self.values) - 1, "target": self.percepts - 1, "outcome": ENDED}
        if table == "reward":
            return -LARGEST_REWARD, LARGEST_REWARD
        return super().bounds(table) if table == "values" else (0, most.get(table, float("inf")))


build = KCertainty
