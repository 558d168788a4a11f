"""SARSA (Rummery and Niranjan 1994), and SARSA(lambda) with accumulating or replacing traces."""

from learner.algorithms import q_learning
from learner.algorithms.q_learning import QLearning
from learner.contracts import GOING, Learner, is_terminal
from learner.options import Option
from learner.parts.traces import Traces
from learner.rng import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

OPTIONS = {
    "lambda": Option(0.0, "how far back an update reaches; 0 for one step", 0.0, 1.0),
    "traces": Option("replacing", "what a repeated rule's trace does", choices=("replacing", "accumulating")),
}
OPTIONS.update(q_learning.OPTIONS)

NO_RULE = -1
MOST_ERROR = 1e100  # accumulating traces can diverge, and a policy must stay finite


class Sarsa(QLearning):
    """Q(s, a) += alpha * (r + gamma * Q(s', a') - Q(s, a))

    A step waits for its update until the next one tells a'. After a cut-off there is no a', and the best
    action stands in for it.
    """

    def __init__(self, percepts: int, actions: int, rng: Random, **options: "Any") -> None:
        super().__init__(percepts, actions, rng, **options)
        self.waiting = NO_RULE
        self.waiting_reward = 0.0

    def begin(self) -> None:
        self.waiting = NO_RULE

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        rule = percept * self.actions + action
        if self.waiting != NO_RULE:
            self.update(self.waiting, self.waiting_reward + self.gamma * self.strength(percept, action))
        self.waiting, self.waiting_reward = rule, reward
        if outcome != GOING:
            future = 0.0 if is_terminal(outcome) else self.selection.highest(self.values, self.row(after))
            self.update(rule, reward + self.gamma * future)
            self.waiting = NO_RULE

    def update(self, rule: int, target: float) -> None:
        self.values[rule] += self.alpha * (target - self.values[rule])

    def row(self, percept: int) -> int:
        return percept * self.actions


class SarsaLambda(Sarsa):
    """e(s, a) += 1, or = 1 if replacing. Then everywhere, Q += alpha * error * e and e *= gamma * lambda."""

    def __init__(
        self, percepts: int, actions: int, rng: Random, reach: float, accumulating: bool, **options: "Any"
    ) -> None:
        super().__init__(percepts, actions, rng, **options)
        self.kept = float(accumulating)
        self.traces = Traces(self.values, 1, self.gamma * reach)

    def begin(self) -> None:
        self.waiting = NO_RULE
        self.traces.clear()

    def act(self, percept: int) -> int:
        return self.selection.choose(self.values, self.row(percept))

    def update(self, rule: int, target: float) -> None:
        self.traces.refresh(rule)
        self.traces.open(rule)
        self.traces.mark(rule, self.kept, 1.0)
        self.traces.reinforce(self.alpha * min(max(target - self.values[rule], -MOST_ERROR), MOST_ERROR))

    def row(self, percept: int) -> int:
        for action in range(self.actions):
            self.traces.refresh(percept * self.actions + action)
        return percept * self.actions

    def strength(self, percept: int, action: int) -> float:
        self.traces.refresh(percept * self.actions + action)
        return self.values[percept * self.actions + action]

    def memory(self) -> "dict[str, array[Any]]":
        self.traces.refresh_all()
        return super().memory()


def build(percepts: int, actions: int, rng: Random, traces: str, **options: "Any") -> Learner:
    reach = options.pop("lambda")
    if reach == 0:
        return Sarsa(percepts, actions, rng, **options)
    return SarsaLambda(percepts, actions, rng, reach, traces == "accumulating", **options)
