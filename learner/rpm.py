"""Rational Policy Making (Miyazaki, Kimura and Kobayashi 1999), with multi-start.

Primary memory holds the action last tried for each percept. A reward copies it to secondary memory, which
is obeyed from then on. The paper leaves the rest open, and we read it so:

- *Converged*: `confirm` rewarded episodes in a row needed no exploration. The policy is then kept if it is
  the quickest so far, and the search starts again, `starts` times in all.
- *Stuck*: `patience` steps have passed since the last reward. Exploring does not reset that count, since
  a loop can pass through a percept that never reaches secondary memory.
"""

from learner.contracts import NO_ACTION, Learner, integers, reals
from learner.options import Option
from learner.rng import Random
from learner.uniform import Uniform

OPTIONS = {
    "confirm": Option(3, "rewarded episodes in a row without exploring that count as converged", 1, 10**6),
    "patience": Option(3000, "steps without reward before starting again", 1, 10**9),
    "starts": Option(10, "converged policies to compare before keeping to the best", 1, 10**9),
}


class RationalPolicyMaking(Learner):
    """`explorer` chooses wherever secondary memory is empty, and learns from every step."""

    tables = ("primary", "secondary", "kept", "kept_steps")

    def __init__(self, explorer: Learner, confirm: int, patience: int, starts: int) -> None:
        super().__init__(explorer.percepts, explorer.actions)
        self.explorer = explorer
        self.confirm = confirm
        self.patience = patience
        self.starts = starts
        self.primary = integers(self.percepts, NO_ACTION)
        self.secondary = integers(self.percepts, NO_ACTION)
        self.kept = integers(self.percepts, NO_ACTION)
        self.kept_steps = reals(1)  # mean steps to a reward under the kept policy; 0 while there is none
        self.converged = 0
        self.restarts = 0
        self.since_reward = 0
        self.has_explored = False  # since the last reward
        self.was_rewarded = False  # since the last start
        self.streak = 0
        self.streak_steps = 0
        self.guessed = False

    def begin(self) -> None:
        self.explorer.begin()

    def act(self, percept: int) -> int:
        self.guessed = self.secondary[percept] == NO_ACTION
        return self.explorer.act(percept) if self.guessed else self.secondary[percept]

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.explorer.learn(percept, action, reward, after, outcome)
        self.since_reward += 1
        if self.secondary[percept] == NO_ACTION:
            self.primary[percept] = action
            self.has_explored = True
        if reward > 0.0:
            self.consolidate()
        elif self.since_reward >= self.patience and self.was_rewarded:
            self.restarts += 1
            self.start_again()

    def is_stuck(self) -> bool:
        return self.was_rewarded and self.since_reward + 1 >= self.patience

    def consolidate(self) -> None:
        if self.has_explored:
            for percept in range(self.percepts):
                self.secondary[percept] = self.primary[percept]
            self.streak = self.streak_steps = 0
        else:
            self.streak += 1
            self.streak_steps += self.since_reward
        self.since_reward = 0
        self.has_explored = False
        self.was_rewarded = True
        if self.streak == self.confirm and self.converged < self.starts:
            self.keep_if_quicker(self.streak_steps / self.streak)
            self.converged += 1
            self.start_again()

    def keep_if_quicker(self, steps: float) -> None:
        if self.kept_steps[0] == 0.0 or steps < self.kept_steps[0]:
            self.kept_steps[0] = steps
            for percept in range(self.percepts):
                self.kept[percept] = self.secondary[percept]

    def start_again(self) -> None:
        """Empty both memories or, when the starts are used up, fill them with the kept policy."""
        settled = self.converged >= self.starts
        for percept in range(self.percepts):
            self.primary[percept] = self.secondary[percept] = self.kept[percept] if settled else NO_ACTION
        self.since_reward = self.streak = self.streak_steps = 0
        self.has_explored = False
        self.was_rewarded = settled

    def strength(self, percept: int, action: int) -> float:
        policy = self.kept if self.kept_steps[0] > 0.0 else self.secondary
        return 1.0 if policy[percept] == action else 0.0

    def bounds(self, table: str) -> "tuple[float, float]":
        return (0, float("inf")) if table == "kept_steps" else (NO_ACTION, self.actions - 1)

    def explored(self) -> bool:
        return self.guessed

    def explain(self, percept: int, action: int) -> str:
        return "nothing remembered here yet" if self.guessed else "it led to a reward before"


def build(percepts: int, actions: int, rng: Random, confirm: int, patience: int, starts: int) -> Learner:
    return RationalPolicyMaking(Uniform(percepts, actions, rng), confirm, patience, starts)
