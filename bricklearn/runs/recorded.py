"""The rules of a user's learner as it saved them, for reading a run without running its code."""

from pathlib import Path
from typing import Any, Self

from learner import policy, storage
from learner.contracts import NO_ACTION, Learner, integers, reals
from robot.runs.log_reader import Log
from robot.runs.plan import POLICY


class Recorded(Learner):
    """It learns nothing from a log: its rules are always those after `steps` steps."""

    tables = ("strengths", "strongest")

    def __init__(self, percepts: int, actions: int) -> None:
        super().__init__(percepts, actions)
        self.strengths = reals(percepts * actions)
        self.strongest = integers(percepts, NO_ACTION)
        self.steps = 0

    @classmethod
    def beside(cls, log: Log) -> Self:
        """Blank, if the run has saved no policy."""
        recorded = cls(log.percepts, log.actions)
        recorded.load(log)
        return recorded

    def load(self, log: Log) -> None:
        if (path := Path(log.path).with_name(POLICY)).exists():
            saved = policy.load(storage.plain_file(str(path)))
            policy.restore(self, saved)
            self.steps = saved["steps"]

    def act(self, percept: int) -> int:
        return max(self.best(percept), 0)

    def strength(self, percept: int, action: int) -> float:
        return self.strengths[percept * self.actions + action]

    def best(self, percept: int) -> int:
        return self.strongest[percept]

    def bounds(self, table: str) -> tuple[float, float]:
        return (NO_ACTION, self.actions - 1) if table == "strongest" else super().bounds(table)

    def caveat(self) -> str:
        """For whoever is shown these rules."""
        rules = f"the rules shown are those saved after action {self.steps:,}"
        return f"The learner's own code is not run here, so {rules if self.steps else 'no rules are shown'}."

    def __deepcopy__(self, memo: Any) -> Self:
        """Every moment of a run shares one record."""
        return self
