"""Eligibility traces at a constant cost a step, after Wiering and Schmidhuber (1998).

The textbook visits every rule at every step: `table += amount * trace`, then `trace *= decay`. Here all
traces share one `scale`, and the amounts gather in one running `total`, which an entry catches up with only
when it is read.
"""

from learner.contracts import integers, reals

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

SMALLEST_SCALE = 1e-4  # any smaller, and `total` would lose digits that matter
NEGLIGIBLE = 1e-8  # a trace below this is dropped


class Traces:
    """Call `read` before using an entry of `table`. Reading never changes what is learned later."""

    def __init__(self, table: "array[float]", decay: float) -> None:
        self.table = table
        self.decay = float(decay)
        self.scale = 1.0
        self.boost = 1.0  # 1 / scale
        self.total = 0.0
        self.trace = reals(len(table))  # the true trace, divided by the scale
        self.entry_then = reals(len(table))  # the entry, and the total, when the trace was last set
        self.total_then = reals(len(table))
        self.is_live = integers(len(table))
        self.live = integers(len(table))
        self.count = 0

    def read(self, rule: int) -> float:
        if self.is_live[rule]:
            self.table[rule] = self.entry_then[rule] + self.trace[rule] * (self.total - self.total_then[rule])
        return self.table[rule]

    def read_all(self) -> None:
        for index in range(self.count):
            self.read(self.live[index])

    def mark(self, rule: int, kept: float, added: float) -> None:
        """trace = kept * trace + added"""
        self.entry_then[rule], self.total_then[rule] = self.read(rule), self.total
        self.trace[rule] = kept * self.trace[rule] + added * self.boost
        if not self.is_live[rule]:
            self.is_live[rule] = 1
            self.live[self.count] = rule
            self.count += 1

    def reinforce(self, amount: float) -> None:
        """table += amount * trace, and then trace *= decay"""
        self.total += amount * self.scale
        self.scale *= self.decay
        if self.scale < SMALLEST_SCALE:
            self.rescale(self.scale)
        self.boost = 1.0 / self.scale

    def clear(self) -> None:
        self.rescale(0.0)

    def rescale(self, factor: float) -> None:
        count = 0
        for index in range(self.count):
            rule = self.live[index]
            self.entry_then[rule], self.total_then[rule] = self.read(rule), 0.0
            self.trace[rule] *= factor
            if abs(self.trace[rule]) < NEGLIGIBLE:
                self.trace[rule], self.is_live[rule] = 0.0, 0
            else:
                self.live[count] = rule
                count += 1
        self.count = count
        self.total, self.scale, self.boost = 0.0, 1.0, 1.0
