"""Rational Policy Making (Miyazaki, Kimura and Kobayashi 1999), with multi-start.

Primary memory holds the action last tried for each percept. A reward copies it to secondary memory, which
is obeyed from then on. The paper leaves the rest open, and we read it so:

- *Converged*: `confirm` rewarded episodes in a row needed no exploration. The policy is then kept if it is
  the quickest so far, and the search starts again. After `starts` of these it *settles* on the kept one.
- *Stuck*: `patience` steps have passed since the last reward. Exploring does not reset that count, since
  a loop can pass through a percept that never reaches secondary memory.
- An episode that ends without a reward teaches nothing.
"""

from learner.algorithms.uniform import Uniform
from learner.contracts import GOAL, NO_ACTION, Learner, integers, reals
from learner.options import Option
from learner.rng import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

SEARCH_OPTIONS = {
    "confirm": Option(3, "rewarded episodes in a row without exploring that count as converged", 1, 10**6),
    "patience": Option(3000, "steps without reward before starting again", 1, 10**9),
    "starts": Option(10, "converged policies to compare before keeping to the best", 1, 10**9),
}
OPTIONS = dict(SEARCH_OPTIONS, explore=Option("random", "how to explore", choices=("random", "kcertainty")))


def is_success(reward: float, outcome: int) -> bool:
    """Reaching the goal counts as a reward, whatever it pays."""
    return reward > 0.0 or outcome == GOAL


class Memory:
    """An action for some percepts. It lists them, so that no operation costs more than its entries."""

    def __init__(self, percepts: int) -> None:
        self.action = integers(percepts, NO_ACTION)
        self.filled = integers(percepts)
        self.size = 0

    def put(self, percept: int, action: int) -> None:
        if self.action[percept] == NO_ACTION:
            self.filled[self.size] = percept
            self.size += 1
        self.action[percept] = action

    def take_in(self, other: "Memory") -> None:
        for index in range(other.size):
            self.put(other.filled[index], other.action[other.filled[index]])

    def clear(self) -> None:
        for index in range(self.size):
            self.action[self.filled[index]] = NO_ACTION
        self.size = 0

    def recount(self) -> None:
        """List the entries of a table that was filled from a saved policy."""
        for percept in range(len(self.action)):
            if self.action[percept] != NO_ACTION:
                self.filled[self.size] = percept
                self.size += 1


class RationalPolicyMaking(Learner):
    """`explorer` chooses wherever secondary memory is empty, and learns from every step."""

    def __init__(self, explorer: Learner, confirm: int, patience: int, starts: int) -> None:
        super().__init__(explorer.percepts, explorer.actions)
        self.explorer = explorer
        self.confirm = confirm
        self.patience = patience
        self.starts = starts
        self.primary = Memory(self.percepts)
        self.secondary = Memory(self.percepts)
        self.kept = Memory(self.percepts)
        self.kept_steps = reals(1)  # mean steps to a reward under the kept policy; 0 while there is none
        self.converged = 0
        self.restarts = 0  # for being stuck
        self.since_reward = 0
        self.streak = 0
        self.streak_steps = 0
        self.was_rewarded = False  # since the last start
        self.has_begun = False
        self.guessed = False

    def begin(self) -> None:
        if not self.has_begun:
            self.has_begun = True
            self.take_over()
        self.primary.clear()
        self.explorer.begin()

    def take_over(self) -> None:
        """Go on from a saved policy, if there is one. One that was verified is used at once."""
        self.secondary.recount()
        self.kept.recount()
        self.was_rewarded = self.secondary.size > 0
        if self.has_policy():
            self.settle()

    def act(self, percept: int) -> int:
        action = self.secondary.action[percept]
        self.guessed = action == NO_ACTION
        return self.explorer.act(percept) if self.guessed else action

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.explorer.learn(percept, action, reward, after, outcome)
        self.note(percept, action)
        self.count_step(reward, outcome)

    def note(self, percept: int, action: int) -> None:
        if self.secondary.action[percept] == NO_ACTION:
            self.primary.put(percept, action)

    def count_step(self, reward: float, outcome: int) -> None:
        stuck = self.is_stuck()
        self.since_reward += 1
        if is_success(reward, outcome):
            self.consolidate()
        elif stuck:
            self.restarts += 1
            if self.is_settled():  # the kept policy was lucky, or the world has changed
                self.kept.clear()
                self.kept_steps[0], self.converged = 0.0, 0
            self.start_again()

    def is_stuck(self) -> bool:
        return self.was_rewarded and self.since_reward + 1 >= self.patience

    def consolidate(self) -> None:
        repeated = self.primary.size == 0
        self.streak = self.streak + 1 if repeated else 0
        self.streak_steps = self.streak_steps + self.since_reward if repeated else 0
        self.since_reward, self.was_rewarded = 0, True
        self.secondary.take_in(self.primary)
        if self.is_settled():
            self.kept.take_in(self.primary)
        elif self.streak == self.confirm:
            self.keep_if_quicker(self.streak_steps / self.streak)
            self.converged += 1
            if self.is_settled():
                self.settle()
            else:
                self.start_again()
        self.primary.clear()

    def keep_if_quicker(self, steps: float) -> None:
        if not self.has_policy() or steps < self.kept_steps[0]:
            self.kept_steps[0] = steps
            self.kept.clear()
            self.kept.take_in(self.secondary)

    def start_again(self) -> None:
        self.primary.clear()
        self.secondary.clear()
        self.since_reward = self.streak = self.streak_steps = 0
        self.was_rewarded = False

    def settle(self) -> None:
        self.start_again()
        self.secondary.take_in(self.kept)
        self.converged, self.was_rewarded = self.starts, True

    def is_settled(self) -> bool:
        return self.converged >= self.starts

    def has_policy(self) -> bool:
        return self.kept_steps[0] > 0.0

    def best(self, percept: int) -> int:
        return self.kept.action[percept] if self.has_policy() else self.secondary.action[percept]

    def strength(self, percept: int, action: int) -> float:
        return 1.0 if self.best(percept) == action else 0.0

    def memory(self) -> "dict[str, array[Any]]":
        return {"secondary": self.secondary.action, "kept": self.kept.action, "kept_steps": self.kept_steps}

    def bounds(self, table: str) -> "tuple[float, float]":
        return (0, float("inf")) if table == "kept_steps" else (NO_ACTION, self.actions - 1)

    def explored(self) -> bool:
        return self.guessed

    def explain(self, percept: int, action: int) -> str:
        return "nothing remembered here yet" if self.guessed else "it led to a reward before"


def build(percepts: int, actions: int, rng: Random, explore: str, **search: int) -> Learner:
    if explore == "random":
        return RationalPolicyMaking(Uniform(percepts, actions, rng), **search)
    from learner.algorithms.k_certainty import Explorer

    return RationalPolicyMaking(Explorer(percepts, actions, rng), **search)
