"""What an episode comes to when each percept keeps only the rule by which it was last left."""

from learner.contracts import integers, reals

NO_RULE = -1


class Trail:
    """The percepts left since the last reward, as a ring in the order in which they were last left.

    An earlier rule of a percept began a detour, since the percept came round again, and it is dropped.
    """

    def __init__(self, percepts: int) -> None:
        self.end = percepts  # a link that is no percept, where the ring begins and ends
        self.earlier = integers(percepts + 1, self.end)
        self.later = integers(percepts + 1, self.end)
        self.rule = integers(percepts, NO_RULE)
        self.time = reals(percepts)

    def leave(self, percept: int, rule: int, time: float) -> None:
        if self.rule[percept] != NO_RULE:
            self.link(self.earlier[percept], self.later[percept])
        self.link(self.earlier[self.end], percept)
        self.link(percept, self.end)
        self.rule[percept] = rule
        self.time[percept] = time

    def link(self, first: int, second: int) -> None:
        self.later[first] = second
        self.earlier[second] = first

    def clear(self) -> None:
        percept = self.earlier[self.end]
        while percept != self.end:
            self.rule[percept] = NO_RULE
            percept = self.earlier[percept]
        self.link(self.end, self.end)
