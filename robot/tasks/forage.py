"""Food-seeking (Miyazaki, Kimura and Kobayashi 1999, section 4.2): Hand while touching the food pays 1."""

from learner.contracts import GOAL, GOING
from robot.drive import DEGREES_PER_PERCENT_MS
from robot.percepts import TOUCHED, Eye
from robot.seam import Robot
from robot.tasks.base import RobotTask, RobotWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.log import Events
    from robot.person import Person
    from robot.tasks.base import Data

MOVE, TURN, HAND = range(3)


class Forage(RobotWorld):
    percepts = 3
    actions = 3
    percept_names = ("nothing", "food seen", "food touched")
    action_names = ("Move", "Turn", "Hand")
    task_columns = (("bump", "%d"), ("dark", "%.1f"))

    def __init__(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> None:
        super().__init__(robot, plan, setup, seed)
        settings, calibration = plan["settings"]["robot"], setup["calibration"]
        self.eye = Eye(calibration)
        self.pulse_ms = settings["pulse_ms"]
        self.move_speed = settings["move_speed"]
        self.hand_speed = settings["hand_speed"]
        wheel_degrees = calibration["turn_degrees"] / self.drive.spin_per_degree
        self.turn_speed = round(wheel_degrees / (DEGREES_PER_PERCENT_MS * self.pulse_ms))
        self.hand_closed = True
        self.percept = 0

    def reset(self) -> int:
        self.drive.pulse(0, 0, -self.hand_speed, self.pulse_ms)
        self.hand_closed = False
        if self.percept == TOUCHED:
            self.drive.go(-35.0, 0.0)
        self.drive.go(0.0, self.rng.uniform(-180.0, 180.0))
        self.percept = self.eye.percept(self.robot.light, self.robot.touch)
        return self.percept

    def step(self, action: int) -> "tuple[int, float, int]":
        left = self.move_speed if action == MOVE else self.turn_speed if action == TURN else 0
        hand = self.hand_speed if action == HAND else -self.hand_speed if self.hand_closed else 0
        self.hand_closed = action == HAND
        self.perform(left, -left if action == TURN else left, hand, self.pulse_ms)
        if action == HAND and self.percept == TOUCHED:
            return TOUCHED, 1.0, GOAL
        self.percept = self.eye.percept(self.robot.light, self.robot.touch)
        return self.percept, 0.0, GOING

    def task_details(self) -> "tuple[float, ...]":
        return 1.0 if self.robot.touch and self.percept != TOUCHED else 0.0, self.eye.dark


class ForageTask(RobotTask):
    motors = 3

    def senses(self, settings: "Data") -> "tuple[str, ...]":
        return "ambient" if settings["food"] == "lamp" else "beacon", "touch"

    def set_up(self, robot: Robot, plan: "Data", person: "Person", events: "Events") -> "Data":
        rough = {"dark": 3.0, "seen_above": 3.0, "near_above": 14.0, "turn_degrees": 22.0}
        commands = self.find_commands(robot, plan, person, events)
        return {"commands": commands, "calibration": plan["calibration"] or rough}

    def world(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> Forage:
        return Forage(robot, plan, setup, seed)


TASK = ForageTask()
