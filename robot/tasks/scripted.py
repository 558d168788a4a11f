"""The task and the world that a task file's constants and functions describe."""

from learner.contracts import FAILED, GOAL, GOING, NO_ACTION, integers
from robot.description import is_wheeled, parse_wiring, senses_of, sensors_of
from robot.monitor import RobotMonitor
from robot.motors import Motors
from robot.tasks.parts import Now, Pulse
from robot.tasks.task import RobotTask
from robot.wheeled.commands import MOTORS, WHEELS
from robot.wheeled.drive import wheels_first
from robot.wheeled.setup import find_wiring
from robot.wheeled.world import WheeledMonitor, WheeledWorld
from robot.world import RobotWorld

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.documents import Description, Setup, Wiring
    from robot.session import Session

    Names = dict[str, Any]  # the globals of a task file

FUNCTIONS = ("percept", "reward", "succeeded", "failed")
DEFAULTS = {"MOTORS": {}, "LEARNER": "q", "MEMORY": {}, "LIMIT": 0, "RESET": (), "UNDO": 0}  # type: Names


def wiring_in(motors: "dict[str, str]") -> "Wiring":
    """From a task file's MOTORS."""
    return parse_wiring(",".join(name + "=" + motors[name] for name in sorted(motors)), sorted(motors))


class ScriptedTask(RobotTask):
    def __init__(self, names: "Names") -> None:
        """The file's functions become methods of its own kind of `Now`, so that they compile."""
        self.names = names = dict(DEFAULTS, **names)
        self.learner = names["LEARNER"]
        self.sensors = sensors_of(names["SENSES"])
        self.wiring = wiring_in(names["MOTORS"]) or None
        if self.wiring:
            self.motors = wheels_first(self.wiring) if is_wheeled(self.wiring) else sorted(self.wiring)
        else:
            has_hand = any("hand" in pulse.speeds for key in ("ACTIONS", "RESET") for pulse in names[key])
            self.motors = list(MOTORS if has_hand else WHEELS)
        methods = {name: names[name] for name in FUNCTIONS if name in names}
        self.now_class = type("Now", (Now,), dict(methods, _read=self._reader()))

    def _reader(self) -> "Any":
        """A method that copies each reading to its name. Compiled code cannot look a name up."""
        lines = ["def _read(now, robot, motors):", "pass"]
        for index, sensor in enumerate(self.sensors):
            kind = "float" if sensor.sense.decimals else "int"
            lines.append("now.{} = {}(robot.value({}))".format(sensor.name, kind, index))
        for index, motor in enumerate(self.motors):
            if self.wiring or motor not in WHEELS:
                lines.append("now.{} = motors.degrees({})".format(motor, index))
        scope = {"__name__": __name__}  # type: Names
        exec("\n    ".join(lines), scope)
        return scope["_read"]

    def describe(self, settings: "dict[str, Any]") -> "Description":
        return {"motors": self.motors, "senses": senses_of(self.sensors)}

    def rule_names(self) -> "tuple[tuple[str, ...], tuple[str, ...]]":
        return tuple(self.names["PERCEPTS"]), tuple(pulse.name for pulse in self.names["ACTIONS"])

    def set_up(self, session: "Session") -> "Setup":
        wiring = self.declared_wiring(session.plan)
        if is_wheeled(self.motors) or not wiring:
            wiring = find_wiring(session, self.motors, wiring)
        return {"wiring": wiring, "calibration": None}

    def world(self, session: "Session", setup: "Setup") -> "ScriptedWorld":
        kind = WheeledScriptedWorld if is_wheeled(self.motors) else ScriptedWorld
        return kind(self, session, setup["wiring"])

    def monitor(self, session: "Session", world: "Any") -> RobotMonitor:
        return (WheeledMonitor if is_wheeled(self.motors) else RobotMonitor)(session, world)


class WiredPulse:
    """A `Pulse` as speeds by port."""

    def __init__(self, pulse: Pulse, motors: Motors) -> None:
        self.speeds = motors.by_port(pulse.speeds)
        self.reverse = motors.by_port({name: -speed for name, speed in pulse.speeds.items()})
        self.ms = pulse.ms


class ScriptedWorld(RobotWorld):
    def __init__(self, task: ScriptedTask, session: "Session", wiring: "Wiring") -> None:
        RobotWorld.__init__(self, session, Motors(session.robot, wiring, task.motors, watched=len(wiring)))
        self.follow(task)

    def follow(self, task: ScriptedTask) -> None:
        names = task.names
        self.percept_names, self.action_names = task.rule_names()
        self.percepts, self.actions = len(self.percept_names), len(self.action_names)
        self.limit = names["LIMIT"]
        self.pulses = tuple(WiredPulse(pulse, self.motors) for pulse in (*names["ACTIONS"], *names["RESET"]))
        self.trail = integers(names["UNDO"])  # the latest actions, in a ring
        self.outcome = GOING
        self.now = task.now_class()
        self.now._read(self.robot, self.motors)
        for name in sorted(names["MEMORY"]):
            setattr(self.now, name, names["MEMORY"][name])

    def reset(self) -> int:
        now = self.now
        if self.outcome == FAILED:
            for back in range(min(now.steps, len(self.trail))):
                pulse = self.pulses[self.trail[(now.steps - 1 - back) % len(self.trail)]]
                self.motors.pulse(pulse.reverse, pulse.ms)
        if now.steps:
            for index in range(self.actions, len(self.pulses)):
                self.motors.pulse(self.pulses[index].speeds, self.pulses[index].ms)
        self.outcome, now.steps = GOING, 0
        self.sense(NO_ACTION)
        return now.percept()

    def step(self, action: int) -> "tuple[int, float, int]":
        now, pulse = self.now, self.pulses[action]
        self.perform(pulse.speeds, pulse.ms)
        if len(self.trail):
            self.trail[now.steps % len(self.trail)] = action
        now.steps += 1
        self.sense(action)
        percept, reward = now.percept(), float(now.reward())
        self.outcome = FAILED if now.failed() else GOAL if now.succeeded() else GOING
        return percept, reward, self.outcome

    def sense(self, action: int) -> None:
        now = self.now
        now.action, now.stalled = action, action != NO_ACTION and self.stalled
        now._read(self.robot, self.motors)
        self.sense_travel()

    def sense_travel(self) -> None:
        """Only wheels can tell."""


class WheeledScriptedWorld(ScriptedWorld, WheeledWorld):
    def __init__(self, task: ScriptedTask, session: "Session", wiring: "Wiring") -> None:
        WheeledWorld.__init__(self, session, wiring)
        self.follow(task)

    def sense_travel(self) -> None:
        now = self.now
        if now.action == NO_ACTION or self.freed:  # the learner gets no credit for motion it did not choose
            now.advanced = now.turned = 0.0
        else:
            now.advanced, now.turned = self.drive.advanced, self.drive.spun
