"""The baseline that learns nothing."""

from learner.contracts import Learner
from learner.rng import Random

OPTIONS = {}  # type: dict[str, object]


class Uniform(Learner):
    def __init__(self, percepts: int, actions: int, rng: Random) -> None:
        super().__init__(percepts, actions)
        self.rng = rng

    def act(self, percept: int) -> int:
        return self.rng.below(self.actions)

    def explored(self) -> bool:
        return True


build = Uniform
