"""The world in which the robot seeks food: Hand while touching it pays 1."""

from learner.contracts import GOAL, GOING
from robot.backends.seam import MAX_PULSE_MS
from robot.motors import DEGREES_PER_PERCENT_MS
from robot.tasks.forage.percepts import BUMPER, LIGHT, NOTHING, PERCEPT_NAMES, SEEN, TOUCHED, Eye
from robot.tasks.forage.reset import ForageReset
from robot.wheeled.world import WheeledWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from array import array

    from robot.documents import Setup
    from robot.session import Session

MOVE, TURN, HAND = range(3)


class Forage(WheeledWorld):
    """Each action is one pulse: a hand that closed on nothing opens again during the next Move or Turn."""

    percepts = 3
    actions = 3
    percept_names = PERCEPT_NAMES
    action_names = ("Move", "Turn", "Hand")
    success_words = ("food", "foods")
    task_columns = (("freed", "%d"), ("bump", "%d"), ("dark", "%.1f"))

    def __init__(self, session: "Session", setup: "Setup") -> None:
        super().__init__(session, setup["wiring"])
        settings, calibration = session.settings, setup["calibration"]
        assert calibration
        self.eye = Eye(calibration)
        self.departure = ForageReset(self.drive, self.eye, self.rng)
        self.pulse_ms = settings["pulse_ms"]
        self.move_speed = settings["move_speed"]
        self.hand_speed = settings["hand_speed"]
        wheel_degrees = calibration["turn_degrees"] / self.drive.spin_per_degree
        self.turn_speed = min(max(int(wheel_degrees / (DEGREES_PER_PERCENT_MS * self.pulse_ms)), 1), 100)
        self.percept = NOTHING
        self.sight_cm = float(calibration["sight_cm"])
        self.chased_cm = 0.0  # by the encoders, since it last turned or lost the food
        self.is_new = True
        self.hand_closed = False
        self.fed = False  # and not yet parted from that food
        self.last_sighting = self.robot.seconds
        self.dim_bumps = 0  # with the food in view, since it last touched food

    def reset(self) -> int:
        if self.is_new:
            self.look()  # a run that was stopped may have left the robot at the food
        self.open_hand()
        if self.fed or self.percept == TOUCHED:
            self.departure.drive_off()
        elif self.is_new:
            self.departure.look_round()  # which shows the eye a room that it was not calibrated in
        self.departure.face_anywhere()
        self.is_new = self.fed = False
        self.blocked_for = 0
        return self.look()

    def step(self, action: int) -> "tuple[int, float, int]":
        opening = -self.hand_speed if self.hand_closed else 0
        if action == MOVE:
            speeds = self.drive.by_port(self.move_speed, self.move_speed, opening)
        elif action == TURN:
            speeds = self.drive.by_port(self.turn_speed, -self.turn_speed, opening)
        else:
            speeds = self.drive.by_port(0, 0, self.hand_speed)
        self.hand_closed = action == HAND
        self.perform(speeds, self.pulse_ms)
        self.fed = action == HAND and self.percept == TOUCHED
        if self.fed:  # by what it sensed before closing, since the hand may then hide the light
            return TOUCHED, 1.0, GOAL
        self.eye.adapt(self.robot.value(LIGHT), self.drive.spun)
        return self.look(), 0.0, GOING

    def is_blocked(self) -> bool:
        """Snagged by its side, it feels nothing. But it should have met food that it saw so far back."""
        drive = self.drive
        is_chasing = self.percept == SEEN and abs(drive.spun) < 5.0
        self.chased_cm = self.chased_cm + drive.advanced if is_chasing else 0.0
        return drive.stalled or self.is_bumping() or self.chased_cm > self.sight_cm

    def look(self) -> int:
        robot = self.robot
        self.percept = self.eye.percept(robot.value(LIGHT), robot.value(BUMPER))
        if self.eye.is_sure_of(robot.value(LIGHT)):
            self.last_sighting = robot.seconds
            self.dim_bumps = 0 if self.percept == TOUCHED else self.dim_bumps + int(robot.value(BUMPER))
        return self.percept

    def open_hand(self) -> None:
        self.drive.pulse(0, 0, -self.hand_speed, MAX_PULSE_MS)
        self.hand_closed = False

    def finish(self) -> None:
        if self.hand_closed:
            self.open_hand()

    def record_task(self, row: "array[float]", start: int) -> None:
        row[start] = self.freed
        row[start + 1] = self.is_bumping() and self.percept != TOUCHED
        row[start + 2] = self.eye.dark
