"""Several seeds of one experiment, run together and scored at set points."""

from array import array

from learner.contracts import reals
from learner.loop import Trial


class Squad:
    """`successes` and `returns` have a row for each trial, and in it the running total at each mark."""

    def __init__(self, trials: tuple[Trial, ...], marks: list[int]) -> None:
        self.trials = trials
        self.marks = array("q", marks)
        self.successes = reals(len(trials) * len(marks))
        self.returns = reals(len(trials) * len(marks))
        self.steps = 0  # that each trial has taken
        self.mark = 0

    def run(self, steps: int) -> None:
        """Take every trial that many steps on, or to the last mark."""
        goal = self.steps + steps
        while self.steps < goal and self.mark < len(self.marks):
            stop = min(goal, self.marks[self.mark])
            self.advance(stop - self.steps)
            self.steps = stop
            if stop == self.marks[self.mark]:
                self.score()

    def advance(self, steps: int) -> None:
        for seed in range(len(self.trials)):
            self.trials[seed].run(steps)

    def score(self) -> None:
        for seed in range(len(self.trials)):
            self.successes[seed * len(self.marks) + self.mark] = self.trials[seed].successes
            self.returns[seed * len(self.marks) + self.mark] = self.trials[seed].total_reward
        self.mark += 1
