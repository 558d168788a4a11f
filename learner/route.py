"""An episode with its detours cut out: the only rules that can be effective."""

from learner.contracts import integers, reals


class Route:
    """The percepts that led here, each with the rule by which it was last left.

    Coming back to a percept closes a detour, which is dropped. So no percept is on the route twice.
    """

    def __init__(self, percepts: int) -> None:
        self.length = 0
        self.percepts = integers(percepts)  # these three by place on the route
        self.rules = integers(percepts)
        self.times = reals(percepts)
        self.places = integers(percepts)  # by percept; stale for those that have left the route

    def clear(self) -> None:
        self.length = 0

    def place_of(self, percept: int) -> int:
        """Where the percept is on the route; the route's length if it is not."""
        place = self.places[percept]
        return place if place < self.length and self.percepts[place] == percept else self.length

    def leave(self, percept: int, rule: int, time: float) -> None:
        place = self.place_of(percept)
        self.places[percept] = place
        self.percepts[place] = percept
        self.rules[place] = rule
        self.times[place] = time
        self.length = place + 1
