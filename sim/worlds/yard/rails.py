"""A steelworks' coil yard: three cranes on one rail, with twelve coils to move.

The tasks and the 100 addresses are those of Miyazaki, Kimura and Kobayashi (1999). The rest is our reading.
A tick is 6 seconds, in which a crane moves one address. Call `prepare`, settle any conflict, then `move`.
"""

TASKS = "ABCDEFGHIJKL"
SOURCES = (25, 43, 23, 68, 44, 45, 12, 80, 49, 51, 41, 49)
DESTINATIONS = (36, 25, 36, 100, 27, 63, 36, 100, 22, 92, 36, 26)
# A task is two legs: 2 * task, empty to its source, and the next, loaded to its destination.
TARGETS = tuple(address for task in zip(SOURCES, DESTINATIONS, strict=True) for address in task)
LEGS = IDLE = len(TARGETS)

FIRST_ADDRESS, LAST_ADDRESS = 1, 100
STARTS = (20, 50, 80)
CRANES = len(STARTS)
GAP = 3  # the least distance between two cranes
HOIST_TICKS = 6
TICKS_PER_MINUTE = 10

ADVANCE, RETREAT, WAIT = range(3)
NOBODY = -1


class Crane:
    def __init__(self, number: int) -> None:
        self.lowest = FIRST_ADDRESS + GAP * number
        self.highest = LAST_ADDRESS - GAP * (CRANES - 1 - number)
        self.place = STARTS[number]
        self.leg = IDLE
        self.hoisting = 0  # ticks to go, during which nothing can move it
        self.heading = 0  # -1 or +1 while it travels
        self.intent = 0  # the way it has yet to advance in this tick
        self.has_arrived = False  # since whoever pays it last cleared this

    def can_reach(self, task: int) -> bool:
        source, destination = SOURCES[task], DESTINATIONS[task]
        return self.lowest <= min(source, destination) and max(source, destination) <= self.highest

    def distance(self) -> int:
        return abs(TARGETS[self.leg] - self.place)

    def look_ahead(self) -> None:
        self.heading = 0
        if self.leg != IDLE and self.hoisting == 0:
            if self.place == TARGETS[self.leg]:
                self.hoisting = HOIST_TICKS
                self.has_arrived = True
            else:
                self.heading = 1 if TARGETS[self.leg] > self.place else -1
        self.intent = self.heading

    def hoist(self) -> None:
        if self.hoisting:
            self.hoisting -= 1
            if self.hoisting == 0:
                self.leg = IDLE if self.leg & 1 else self.leg + 1


class Yard:
    def __init__(self) -> None:
        self.cranes = tuple(Crane(number) for number in range(CRANES))
        self.left = self.right = NOBODY  # the cranes in conflict
        self.restart()

    def restart(self) -> None:
        self.ticks = 0
        self.waiting = (1 << len(SOURCES)) - 1  # a bit for each task
        for number in range(CRANES):
            crane = self.cranes[number]
            crane.place, crane.leg, crane.hoisting, crane.has_arrived = STARTS[number], IDLE, 0, False

    def idle_cranes(self) -> int:
        return (self.cranes[0].leg == IDLE) + (self.cranes[1].leg == IDLE) + (self.cranes[2].leg == IDLE)

    def is_done(self) -> bool:
        return self.waiting == 0 and self.idle_cranes() == CRANES

    def prepare(self) -> bool:
        """Start a tick. True if two cranes now face each other with no room, an idle one between or not."""
        if self.waiting and self.idle_cranes():
            self.dispatch()
        for number in range(CRANES):
            self.cranes[number].look_ahead()
        middle = self.cranes[1]
        left = 1 if middle.heading > 0 else 0
        right = 1 if middle.heading < 0 else 2
        low, high = self.cranes[left], self.cranes[right]
        facing = low.heading > 0 and high.heading < 0 and middle.hoisting == 0
        conflict = facing and high.place - low.place == GAP * (right - left)
        self.left, self.right = (left, right) if conflict else (NOBODY, NOBODY)
        return conflict

    def dispatch(self) -> None:
        """Each waiting task in turn goes to the idle crane nearest its source that can reach both ends."""
        for task in range(len(SOURCES)):
            if self.waiting >> task & 1:
                nearest, least = NOBODY, LAST_ADDRESS
                for number in range(CRANES):
                    crane = self.cranes[number]
                    distance = abs(crane.place - SOURCES[task])
                    if crane.leg == IDLE and distance < least and crane.can_reach(task):
                        nearest, least = number, distance
                if nearest != NOBODY:
                    self.cranes[nearest].leg = 2 * task
                    self.waiting -= 1 << task

    def move(self, left_action: int, right_action: int) -> None:
        """End the tick: retreats, then advances in crane order. The actions matter only in a conflict."""
        if self.left != NOBODY:
            self.obey(self.left, left_action)
            self.obey(self.right, right_action)
        for number in range(CRANES):
            if self.cranes[number].intent:
                self.shift(number, self.cranes[number].intent, False)
        for number in range(CRANES):
            self.cranes[number].hoist()
        self.ticks += 1

    def obey(self, number: int, action: int) -> None:
        if action != ADVANCE:
            self.cranes[number].intent = 0
        if action == RETREAT:
            self.shift(number, -self.cranes[number].heading, True)

    def shift(self, number: int, way: int, retreating: bool) -> None:
        """Move a crane one address, with those that it has caught up with, if they all give way.

        Any crane that is not hoisting gives way to a retreat; to an advance, one idle or going the same way.
        """
        front = number
        while 0 <= front + way < CRANES:
            ahead = self.cranes[front + way]
            if ahead.place != self.cranes[front].place + way * GAP:
                break
            if ahead.hoisting or not (retreating or ahead.leg == IDLE or ahead.intent == way):
                return
            front += way
        if FIRST_ADDRESS <= self.cranes[front].place + way <= LAST_ADDRESS:
            for moved in range(min(number, front), max(number, front) + 1):
                self.cranes[moved].place += way
                self.cranes[moved].intent = 0
