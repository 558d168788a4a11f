"""Food-seeking (Miyazaki, Kimura and Kobayashi 1999, section 4.2): Hand while touching the food pays 1."""

from learner.contracts import GOAL, GOING
from learner.errors import RunFailed
from robot.backends.seam import MAX_PULSE_MS, Robot
from robot.monitor import RobotMonitor, retry_on_loose_cable
from robot.tasks.base import RobotTask, RobotWorld
from robot.tasks.forage.percepts import NOTHING, PERCEPT_NAMES, SEEN, TOUCHED, Eye
from robot.tasks.forage.reset import ForageReset
from robot.wheeled.commands import spell
from robot.wheeled.drive import DEGREES_PER_PERCENT_MS, Drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.person import Person
    from robot.runs.log_writer import Events
    from robot.tasks.base import Data
    from robot.wheeled.commands import Commands
    from robot.wheeled.judges import Judge

MOVE, TURN, HAND = range(3)
DIM_BUMPS_BEFORE_WARNING = 60


class Forage(RobotWorld):
    """Each action is one pulse: a hand that closed on nothing opens again during the next Move or Turn."""

    percepts = 3
    actions = 3
    percept_names = PERCEPT_NAMES
    action_names = ("Move", "Turn", "Hand")
    task_columns = (("bump", "%d"), ("dark", "%.1f"))

    def __init__(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> None:
        super().__init__(robot, plan, setup, seed)
        settings, calibration = plan["settings"]["robot"], setup["calibration"]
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
        self.last_sighting = robot.seconds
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
        left = self.move_speed if action == MOVE else self.turn_speed if action == TURN else 0
        hand = self.hand_speed if action == HAND else -self.hand_speed if self.hand_closed else 0
        self.hand_closed = action == HAND
        self.perform(left, -left if action == TURN else left, hand, self.pulse_ms)
        self.fed = action == HAND and self.percept == TOUCHED
        if self.fed:  # by what it sensed before closing, since the hand may then hide the light
            return TOUCHED, 1.0, GOAL
        self.eye.adapt(self.robot.light, self.drive.spun)
        return self.look(), 0.0, GOING

    def is_blocked(self) -> bool:
        """Snagged by its side, it feels nothing. But it should have met food that it saw so far back."""
        drive = self.drive
        is_chasing = self.percept == SEEN and abs(drive.spun) < 5.0
        self.chased_cm = self.chased_cm + drive.advanced if is_chasing else 0.0
        return drive.stalled or self.robot.touch != 0 or self.chased_cm > self.sight_cm

    def look(self) -> int:
        robot = self.robot
        self.percept = self.eye.percept(robot.light, robot.touch)
        if self.eye.is_sure_of(robot.light):
            self.last_sighting = robot.seconds
            self.dim_bumps = 0 if self.percept == TOUCHED else self.dim_bumps + robot.touch
        return self.percept

    def open_hand(self) -> None:
        self.drive.pulse(0, 0, -self.hand_speed, MAX_PULSE_MS)
        self.hand_closed = False

    def finish(self) -> None:
        if self.hand_closed:
            self.open_hand()

    def task_details(self) -> "tuple[float, ...]":
        return 1.0 if self.robot.touch and self.percept != TOUCHED else 0.0, self.eye.dark


class FoodMonitor(RobotMonitor):
    """Also minds the food and the light."""

    def __init__(
        self, world: Forage, robot: Robot, settings: "Data", person: "Person", events: "Events"
    ) -> None:
        self.forage = world
        super().__init__(world, robot, settings, person, events)

    def start(self) -> None:
        super().start()
        self.last_asked = self.robot.seconds
        self.noted_dark = self.forage.eye.dark
        self.warned = False

    def check(self) -> None:
        super().check()
        world, eye, food = self.forage, self.forage.eye, self.settings["food"]
        if world.fed and self.settings["reset"] == "person" and self.person.present:
            self.have_food_moved(food)
        if self.robot.seconds - max(world.last_sighting, self.last_asked) > self.settings["food_wait_s"]:
            message = "The robot has not seen the {} for {:g} s.".format(food, self.settings["food_wait_s"])
            self.fault("no_food", message)
            self.person.request(message + " Check that it is on, and in the arena.")
            self.last_asked = self.robot.seconds
        if abs(eye.dark - self.noted_dark) > eye.seen_above:
            message = "The room's light has gone from {:.0f} to {:.0f}.".format(self.noted_dark, eye.dark)
            self.fault("light_drift", message, dark=round(eye.dark, 1))
            self.noted_dark = eye.dark
        if world.dim_bumps >= DIM_BUMPS_BEFORE_WARNING and not self.warned:
            message = (
                "The robot keeps bumping with the {0} in view, but too dim to count. "
                "If it is the {0} that it meets, calibrate again."
            )
            self.fault("dim_food", message.format(food))
            self.person.tell(message.format(food))
            self.warned = True

    def have_food_moved(self, food: str) -> None:
        """If it is still close afterwards, the robot drives off after all: food is never earned twice."""
        world = self.forage
        world.open_hand()
        world.departure.back_off()
        self.person.request("Move the {} somewhere else, at least 30 cm from the robot.".format(food))
        world.drive.pulse(0, 0, 0, 0)
        world.look()
        world.fed = not world.eye.has_left(self.robot.light)
        self.last_asked = self.robot.seconds


class ForageTask(RobotTask):
    motors = 3

    def senses(self, settings: "Data") -> "tuple[str, ...]":
        return "ambient" if settings["food"] == "lamp" else "beacon", "touch"

    def judge(self, robot: Robot, settings: "Data", person: "Person") -> "Judge":
        from robot.tasks.forage.judge import SensorJudge

        return super().judge(robot, settings, person) or SensorJudge(robot, settings["food"])

    def set_up(self, robot: Robot, plan: "Data", person: "Person", events: "Events") -> "Data":
        settings, stored = plan["settings"]["robot"], plan["calibration"]
        commands = self.find_commands(robot, plan, person, events)
        if stored and stored["food"] == settings["food"]:
            if plan["declared"]:
                compare_declared(commands, stored["commands"], person)
            elif not (settings["judge"] == "person" and person.present):
                check_hand(commands, stored["commands"])
            calibration = stored
        else:
            from robot.tasks.forage.calibration import Calibrator

            calibrator = Calibrator(
                Drive(robot, commands, settings), settings["food"], person, bool(plan["declared"])
            )
            calibration = dict(
                retry_on_loose_cable(calibrator.run, robot, settings, person, events), commands=commands
            )
        events.add("calibration", calibration=calibration, stored=calibration is stored)
        return {"commands": commands, "calibration": calibration}

    def world(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> Forage:
        return Forage(robot, plan, setup, seed)

    def monitor(
        self, world: "Any", robot: Robot, plan: "Data", person: "Person", events: "Events"
    ) -> FoodMonitor:
        return FoodMonitor(world, robot, plan["settings"]["robot"], person, events)


def compare_declared(declared: "Commands", remembered: "Commands", person: "Person") -> None:
    """With nothing to learn or measure, a mistyped wiring would show only as a lesson without food."""
    for name in ("move", "hand"):
        if declared[name] != remembered[name]:
            person.tell(
                "--commands makes {} {}, but it was {} when this robot was calibrated. Unless it has been "
                "rewired, it will find no food.".format(
                    name.title(), spell(declared[name]), spell(remembered[name])
                )
            )


def check_hand(found: "Commands", remembered: "Commands") -> None:
    """A hand left shut against its other stop feels just like an open one that closes the other way."""
    if found["hand"] == {port: -sign for port, sign in remembered["hand"].items()}:
        raise RunFailed(
            "The hand seems to be shut: it runs the other way than when this robot was calibrated. "
            "Open it fully and start again or, if it has been rebuilt, calibrate again."
        )


TASK = ForageTask()
