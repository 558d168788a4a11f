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
    """Entries go in groups of `width`, which a learner marks together. A group is named by its first index.

    Call `refresh` before using a group of `table`. That never changes what is learned later.
    """

    constants = ("width",)

    def __init__(self, table: "array[float]", width: int, decay: float) -> None:
        self.table = table
        self.width = width
        self.decay = float(decay)
        self.scale = 1.0
        self.boost = 1.0  # 1 / scale
        self.total = 0.0
        self.trace = reals(len(table))  # the true trace, divided by the scale
        self.entry_then = reals(len(table))  # the entry, and the total, when the group was last opened
        self.total_then = reals(len(table))
        self.is_live = integers(len(table))
        self.live = integers(len(table) // width)
        self.count = 0

    def refresh(self, group: int) -> None:
        if self.is_live[group]:
            table, entry_then, trace = self.table, self.entry_then, self.trace
            owed = self.total - self.total_then[group]
            for place in range(self.width):
                table[group + place] = entry_then[group + place] + trace[group + place] * owed

    def refresh_all(self) -> None:
        for index in range(self.count):
            self.refresh(self.live[index])

    def open(self, group: int) -> None:
        """Make a group that has just been refreshed ready for `mark`."""
        table, entry_then = self.table, self.entry_then
        for place in range(self.width):
            entry_then[group + place] = table[group + place]
        self.total_then[group] = self.total
        if not self.is_live[group]:
            self.is_live[group] = 1
            self.live[self.count] = group
            self.count += 1

    def mark(self, rule: int, kept: float, added: float) -> None:
        """trace = kept * trace + added"""
        self.trace[rule] = kept * self.trace[rule] + added * self.boost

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
        self.refresh_all()
        trace, count, self.count = self.trace, self.count, 0
        self.total, self.scale, self.boost = 0.0, 1.0, 1.0
        for index in range(count):
            group, matters = self.live[index], False
            self.is_live[group] = 0
            for place in range(self.width):
                scaled = trace[group + place] * factor
                is_kept = abs(scaled) >= NEGLIGIBLE
                trace[group + place] = scaled if is_kept else 0.0
                matters |= is_kept
            if matters:
                self.open(group)
