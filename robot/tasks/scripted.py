"""The task and the world that a task file's constants and functions describe."""

from learner.contracts import FAILED, GOAL, GOING, NO_ACTION, integers
from robot.backends.seam import Robot
from robot.tasks.base import RobotTask, RobotWorld
from robot.tasks.parts import Now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.tasks.base import Data

FUNCTIONS = ("percept", "reward", "succeeded", "failed")
DEFAULTS = {"LEARNER": "q", "MEMORY": {}, "LIMIT": 0, "RESET": (), "UNDO": 0}  # type: Data


class ScriptedTask(RobotTask):
    def __init__(self, names: "Data") -> None:
        """`names` are the globals of a task file. Its functions become methods, so that they compile."""
        self.names = names = dict(DEFAULTS, **names)
        self.learner = names["LEARNER"]
        self.motors = 3 if any(pulse.hand for key in ("ACTIONS", "RESET") for pulse in names[key]) else 2
        self.now_class = type("Now", (Now,), {name: names[name] for name in FUNCTIONS if name in names})

    def senses(self, settings: "Data") -> "tuple[str, ...]":
        return tuple(self.names["SENSES"])

    def world(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> "ScriptedWorld":
        return ScriptedWorld(self, robot, plan, setup, seed)


class ScriptedWorld(RobotWorld):
    task_columns = (("distance", "%.1f"),)

    def __init__(self, task: ScriptedTask, robot: Robot, plan: "Data", setup: "Data", seed: int) -> None:
        super().__init__(robot, plan, setup, seed)
        names = task.names
        self.percept_names = tuple(names["PERCEPTS"])
        self.action_names = tuple(pulse.name for pulse in names["ACTIONS"])
        self.percepts, self.actions = len(self.percept_names), len(self.action_names)
        self.limit = names["LIMIT"]
        self.pulses = tuple(names["ACTIONS"]) + tuple(names["RESET"])
        self.trail = integers(names["UNDO"])  # the latest actions, in a ring
        self.outcome = GOING
        self.now = task.now_class()
        for name in sorted(names["MEMORY"]):
            setattr(self.now, name, names["MEMORY"][name])

    def reset(self) -> int:
        now = self.now
        if self.outcome == FAILED:
            for back in range(min(now.steps, len(self.trail))):
                pulse = self.pulses[self.trail[(now.steps - 1 - back) % len(self.trail)]]
                self.drive.pulse(-pulse.left, -pulse.right, -pulse.hand, pulse.ms)
        if now.steps:
            for index in range(self.actions, len(self.pulses)):
                pulse = self.pulses[index]
                self.drive.pulse(pulse.left, pulse.right, pulse.hand, pulse.ms)
        self.outcome, now.steps = GOING, 0
        self.sense(NO_ACTION)
        return now.percept()

    def step(self, action: int) -> "tuple[int, float, int]":
        now, pulse = self.now, self.pulses[action]
        self.perform(pulse.left, pulse.right, pulse.hand, pulse.ms)
        if len(self.trail):
            self.trail[now.steps % len(self.trail)] = action
        now.steps += 1
        self.sense(action)
        percept, reward = now.percept(), float(now.reward())
        self.outcome = FAILED if now.failed() else GOAL if now.succeeded() else GOING
        return percept, reward, self.outcome

    def sense(self, action: int) -> None:
        now, robot, drive = self.now, self.robot, self.drive
        now.action, now.light, now.touch, now.distance = action, robot.light, robot.touch, robot.distance
        now.hand = robot.encoders[drive.hand_port] * drive.hand_sign
        now.stalled = action != NO_ACTION and self.stalled
        if action == NO_ACTION or self.freed:  # the learner gets no credit for motion that it did not choose
            now.advanced = now.turned = 0.0
        else:
            now.advanced, now.turned = drive.advanced, drive.spun

    def task_details(self) -> "tuple[float, ...]":
        return (self.robot.distance,)
