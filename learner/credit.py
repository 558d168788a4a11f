"""Profit Sharing's credit rule, and the theorem that says when it is rational."""

import math

from learner.contracts import integers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array
    from collections.abc import Sequence
    from fractions import Fraction

MAX_REACH = 100000  # steps back from a reward that can earn credit


class Episode:
    """The rules used since the last reward, as far back as credit reaches before it underflows."""

    def __init__(self, ratio: float) -> None:
        self.ratio = float(ratio)
        reach = math.log(5e-324) / math.log(ratio) + 2 if ratio < 1 else MAX_REACH
        self.rules = integers(min(int(reach), MAX_REACH))  # a ring
        self.head = 0
        self.length = 0

    def clear(self) -> None:
        self.length = 0

    def add(self, rule: int) -> None:
        self.head = self.head + 1 if self.head + 1 < len(self.rules) else 0
        self.rules[self.head] = rule
        self.length = min(self.length + 1, len(self.rules))

    def share(self, reward: float, credit: "array[float]") -> None:
        """Give the rule used i steps before the reward f(i) = reward * ratio**i, and start afresh."""
        place = self.head
        for _ in range(self.length):
            credit[self.rules[place]] += reward
            reward *= self.ratio
            place = place - 1 if place > 0 else len(self.rules) - 1
        self.length = 0


def safe_ratio(actions: int) -> float:
    """The largest geometric ratio that meets the theorem in every world with this many actions."""
    from_above = 1 / max(actions, 2)
    numerator, denominator = from_above.as_integer_ratio()
    # 1/5 rounds up in floating point, which would break the theorem in a long episode.
    return from_above if numerator * actions <= denominator else from_above * (1 - 2**-53)


def meets_theorem(credits: "Sequence[float | Fraction]", rivals: int) -> bool:
    """Whether L * (f(i) + ... + f(W)) < f(i - 1) for every i, with f = `credits` and L = `rivals`.

    This is the rationality theorem of Miyazaki, Kimura and Kobayashi (1999). L is the most effective rules
    that one percept has; one less than the number of actions is always enough. The arithmetic is exact,
    because in floating point the sum rounds to equality at the boundary.
    """
    from fractions import Fraction

    tail = Fraction(0)
    for back in range(len(credits) - 1, 0, -1):
        tail += Fraction(credits[back])
        if rivals * tail >= Fraction(credits[back - 1]):
            return False
    return True
