"""What the paper's two hybrids of RPM and Profit Sharing have in common."""

from learner.algorithms import profit_sharing, rpm
from learner.contracts import Learner
from learner.parts.selection import Roulette
from learner.rng import Random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from typing import Any

OPTIONS = dict(
    rpm.SEARCH_OPTIONS, ratio=profit_sharing.OPTIONS["ratio"], initial=profit_sharing.OPTIONS["initial"]
)


def roulette(percepts: int, actions: int, rng: Random, ratio: float, initial: float) -> Learner:
    return profit_sharing.ProfitSharing(percepts, actions, Roulette(actions, rng, initial), ratio)


class Hybrid(Learner):
    def __init__(self, search: rpm.RationalPolicyMaking, sharing: Learner) -> None:
        super().__init__(search.percepts, search.actions)
        self.search = search
        self.sharing = sharing
        self.by_sharing = False

    def uses_sharing(self, percept: int) -> bool:
        """Whether Profit Sharing chooses here, rather than RPM. Compiled."""
        raise NotImplementedError

    def act(self, percept: int) -> int:
        self.by_sharing = self.uses_sharing(percept)
        return self.sharing.act(percept) if self.by_sharing else self.search.act(percept)

    def is_stuck(self) -> bool:
        return self.search.is_stuck()

    def explored(self) -> bool:
        return (self.sharing if self.by_sharing else self.search).explored()

    def explain(self, percept: int, action: int) -> str:
        if self.by_sharing:
            return "Profit Sharing: " + self.sharing.explain(percept, action)
        return "RPM: " + self.search.explain(percept, action)

    def memory(self) -> "dict[str, array[Any]]":
        return dict(self.search.memory(), **self.sharing.memory())

    def bounds(self, table: str) -> "tuple[float, float]":
        return (self.search if table in self.search.memory() else self.sharing).bounds(table)
