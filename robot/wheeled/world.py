"""A wheeled robot as a world: when it is wedged, it gets itself free."""

from array import array

from robot.monitor import RobotMonitor
from robot.wheeled.drive import LEFT, RIGHT, Drive
from robot.world import RobotWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Wiring
    from robot.session import Session

FREEING_CM = 10.0
FREEINGS_BEFORE_ASKING = 3


class WheeledWorld(RobotWorld):
    task_columns = (("freed", "%d"),)  # type: tuple[tuple[str, str], ...]

    def __init__(self, session: "Session", wiring: "Wiring") -> None:
        self.drive = Drive(session.robot, wiring, session.settings)
        RobotWorld.__init__(self, session, self.drive.motors)
        self.wedged_after = session.settings["wedged_after"]
        self.freed = False  # after the last action
        self.blocked_for = 0  # actions in a row
        self.wedges = 0  # times that it has had to free itself
        self.failed_freeings = 0  # in a row

    def follow_up(self) -> None:
        ports, signs = self.motors.ports, self.motors.signs
        left, right = self.outputs[ports[LEFT]] * signs[LEFT], self.outputs[ports[RIGHT]] * signs[RIGHT]
        self.drive.reckon()
        if left or right:
            self.blocked_for = self.blocked_for + 1 if self.is_blocked() else 0
        self.freed = self.blocked_for >= self.wedged_after
        if self.freed:
            self.get_free(left + right < 0)

    def is_blocked(self) -> bool:
        """Wheels may slip rather than stall, so a pressed bumper counts too. Compiled."""
        return self.drive.stalled or self.robot.is_bumping()

    def get_free(self, was_reversing: bool) -> None:
        """Pull away and face elsewhere. If that failed last time, pull the other way. Compiled."""
        forward = was_reversing != (self.failed_freeings % 2 == 1)
        self.drive.go(FREEING_CM if forward else -FREEING_CM, 0.0)
        self.drive.go(0.0, self.rng.uniform(90.0, 180.0))
        self.failed_freeings = self.failed_freeings + 1 if self.is_blocked() else 0
        self.wedges += 1
        self.blocked_for = 0

    def record_task(self, row: "array[float]", start: int) -> None:
        row[start] = self.freed


class WheeledMonitor(RobotMonitor):
    """Also notes each time that the robot was wedged, and asks for help if it stays so."""

    stall_message = "A wheel was blocked."

    def __init__(self, session: "Session", world: WheeledWorld) -> None:
        self.wheeled_world = world
        super().__init__(session, world)

    def start(self) -> None:
        super().start()
        self.wedges = self.wheeled_world.wedges

    def check(self) -> None:
        super().check()
        world = self.wheeled_world
        if world.wedges > self.wedges:
            outcome = "could not free itself" if world.failed_freeings else "freed itself"
            message = "The robot was wedged, and {}.".format(outcome)
            self.session.fault("wedged", message, times=world.wedges - self.wedges)
            self.wedges = world.wedges
            if world.failed_freeings and world.failed_freeings % FREEINGS_BEFORE_ASKING == 0:
                self.session.person.request(
                    "The robot is stuck. Lift it clear, and check that both wheels turn freely."
                )
