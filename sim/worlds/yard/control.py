"""Two ways to run the yard without learning: the paper's priority rule, and an exact search."""

from array import array

from sim.compiler import Twin
from sim.worlds.yard.rails import ADVANCE, CRANES, NOBODY, RETREAT, Yard

ACTIONS = 3
BATCH = 4096  # states expanded in one compiled call
DONE = -1


def follow_rule(yard: Yard) -> int:
    """The ticks that a batch takes if the crane nearer its target always goes first (of equals, the left)."""
    while not yard.is_done():
        if yard.prepare() and yard.cranes[yard.right].distance() < yard.cranes[yard.left].distance():
            yard.move(RETREAT, ADVANCE)
        else:
            yard.move(ADVANCE, RETREAT)
    return yard.ticks


def pack(yard: Yard) -> int:
    """All that the future depends on, in 57 bits."""
    state = yard.waiting
    for number in range(CRANES):
        crane = yard.cranes[number]
        state = state << 15 | crane.place << 8 | crane.leg << 3 | crane.hoisting
    return state


def unpack(state: int, yard: Yard) -> None:
    for number in range(CRANES - 1, -1, -1):
        crane = yard.cranes[number]
        crane.place, crane.leg, crane.hoisting = state >> 8 & 127, state >> 3 & 31, state & 7
        state >>= 15
    yard.waiting = state


class Frontier:
    def __init__(self) -> None:
        self.yard = Yard()
        self.states = array("q", [0]) * BATCH
        self.successors = array("q", [0]) * (BATCH * ACTIONS * ACTIONS)

    def expand(self, count: int) -> int:
        """List all that can follow the first `count` states in one tick, and return how many that is."""
        found = 0
        for index in range(count):
            for choice in range(ACTIONS * ACTIONS):
                unpack(self.states[index], self.yard)
                self.yard.prepare()
                self.yard.move(choice // ACTIONS, choice % ACTIONS)
                self.successors[found] = DONE if self.yard.is_done() else pack(self.yard)
                found += 1
                if self.yard.left == NOBODY:
                    break
        return found


def fewest_ticks() -> int:
    """The quickest batch over all decisions in all conflicts, by breadth-first search."""
    frontier = Frontier()
    compiled = Twin(frontier, checked=False)
    level, seen, ticks = {pack(frontier.yard)}, set[int](), 0
    while DONE not in level:
        seen |= level
        states, level = array("q", level), set()
        for start in range(0, len(states), BATCH):
            batch = states[start : start + BATCH]
            frontier.states[: len(batch)] = batch
            level.update(frontier.successors[: compiled.expand(len(batch))])
        level -= seen
        ticks += 1
    return ticks
