"""What all robot tasks share: finding the wheels, pulsing them, logging, and getting unstuck."""

from learner.contracts import World, integers
from learner.rng import WORLD, Random
from robot.backends.seam import Robot
from robot.monitor import RobotMonitor, retry_on_loose_cable
from robot.wheeled.commands import STANDARD_WIRING, commands_of, parse_wiring
from robot.wheeled.drive import Drive

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from robot.person import Person
    from robot.runs.log_writer import Events
    from robot.supervision import Monitor
    from robot.wheeled.commands import Commands
    from robot.wheeled.judges import Judge

    Data = dict[str, Any]

COLUMNS = (
    ("t", "%.3f"),
    ("light", "%d"),
    ("touch", "%d"),
    ("A", "%d"),
    ("B", "%d"),
    ("C", "%d"),
    ("encoder_A", "%d"),
    ("encoder_B", "%d"),
    ("encoder_C", "%d"),
    ("battery", "%.2f"),
    ("stalled", "%d"),
    ("freed", "%d"),
)
FREEING_CM = 10.0


class RobotWorld(World):
    """A world that is a robot. A subclass's `step` calls `perform` once, and then reads `self.robot`."""

    task_columns = ()  # type: tuple[tuple[str, str], ...]  # for each of `task_details`

    def __init__(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> None:
        settings = plan["settings"]["robot"]
        self.robot = robot
        self.drive = Drive(robot, setup["commands"], settings)
        self.rng = Random(seed, WORLD)
        self.columns = COLUMNS + self.task_columns + robot.columns
        self.wedged_after = settings["wedged_after"]
        self.outputs = integers(3)  # the speeds that the last action gave the ports
        self.stalled = False  # in the last action
        self.freed = False  # after the last action
        self.blocked_for = 0  # actions in a row
        self.stalls = 0  # stretches of stalled actions so far
        self.wedges = 0  # times that it has had to free itself
        self.failed_freeings = 0  # in a row

    def perform(self, left: int, right: int, hand: int, ms: int) -> None:
        """Carry out one of the learner's actions, and get free if it leaves the robot wedged. Compiled."""
        drive = self.drive
        drive.pulse(left, right, hand, ms)
        for port in range(3):
            self.outputs[port] = drive.speeds[port]
        self.stalls += drive.stalled and not self.stalled
        self.stalled = drive.stalled
        if left or right:
            self.blocked_for = self.blocked_for + 1 if self.is_blocked() else 0
        self.freed = self.blocked_for >= self.wedged_after
        if self.freed:
            self.get_free(left + right < 0)

    def is_blocked(self) -> bool:
        """Wheels may slip rather than stall, so a pressed bumper counts too. Compiled."""
        return self.drive.stalled or self.robot.touch != 0

    def get_free(self, was_reversing: bool) -> None:
        """Pull away and face elsewhere. If that failed last time, pull the other way. Compiled."""
        forward = was_reversing != (self.failed_freeings % 2 == 1)
        self.drive.go(FREEING_CM if forward else -FREEING_CM, 0.0)
        self.drive.go(0.0, self.rng.uniform(90.0, 180.0))
        self.failed_freeings = self.failed_freeings + 1 if self.is_blocked() else 0
        self.wedges += 1
        self.blocked_for = 0

    def task_details(self) -> "tuple[float, ...]":
        """What the task adds to each line of the log, all as floats. Compiled."""
        return ()

    def details(self) -> "tuple[float, ...]":
        robot, outputs, encoders = self.robot, self.outputs, self.robot.encoders
        shared = (
            robot.seconds,
            float(robot.light),
            float(robot.touch),
            float(outputs[0]),
            float(outputs[1]),
            float(outputs[2]),
            float(encoders[0]),
            float(encoders[1]),
            float(encoders[2]),
            robot.battery,
            1.0 if self.stalled else 0.0,
            1.0 if self.freed else 0.0,
        )
        return shared + self.task_details() + robot.details()

    def describe(self) -> "Data":
        return self.robot.describe()

    def finish(self) -> None:
        """Leave the robot ready for another run. Not called when a run is stopped or fails."""


class RobotTask:
    """A job for a robot. This base drives two wheels, and has nothing to calibrate."""

    learner = "ps"  # the one that suits it
    motors = 2

    def senses(self, settings: "Data") -> "tuple[str, ...]":
        """What the robot must sense, given the [robot] settings."""
        raise NotImplementedError

    def set_up(self, robot: Robot, plan: "Data", person: "Person", events: "Events") -> "Data":
        """All that must be found out about an open robot before it can learn, for the log's header."""
        return {"commands": self.find_commands(robot, plan, person, events), "calibration": None}

    def find_commands(self, robot: Robot, plan: "Data", person: "Person", events: "Events") -> "Commands":
        """As declared; else learned; else, with no judge to learn from, those of the standard wiring."""
        wanted, settings = ("hand", "move", "turn")[3 - self.motors :], plan["settings"]["robot"]
        judge = None if plan["declared"] else self.judge(robot, settings, person)
        if judge:
            from robot.wheeled.command_learning import CommandSearch

            person.tell("Learning the commands.")
            search = CommandSearch(judge, wanted, plan["seed"], events)
            commands = retry_on_loose_cable(search.run, robot, settings, person, events)
            events.add("commands", commands=commands, source=judge.source, pulses=judge.prober.pulses)
            return commands
        if not plan["declared"]:
            person.tell("Taking the wiring to be {}. If it is not, give --commands.".format(STANDARD_WIRING))
        commands = commands_of(plan["declared"] or parse_wiring(STANDARD_WIRING, ""))
        commands = {name: commands[name] for name in wanted}
        events.add(
            "commands", commands=commands, source="declared" if plan["declared"] else "standard", pulses=0
        )
        return commands

    def judge(self, robot: Robot, settings: "Data", person: "Person") -> "Judge | None":
        """Without a lamp to steer by, only a person can say what an output did."""
        if settings["judge"] != "person":
            return None
        if not person.present:
            person.tell('Nobody is watching the robot, so robot.judge = "person" is set aside.')
            return None
        from robot.wheeled.judges import PersonJudge

        return PersonJudge(robot, person)

    def world(self, robot: Robot, plan: "Data", setup: "Data", seed: int) -> RobotWorld:
        raise NotImplementedError

    def monitor(
        self, world: RobotWorld, robot: Robot, plan: "Data", person: "Person", events: "Events"
    ) -> "Monitor":
        return RobotMonitor(world, robot, plan["settings"]["robot"], person, events)
