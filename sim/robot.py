"""A simulated body behind the hardware seam."""

from array import array
from collections.abc import Sequence
from typing import Any

from learner.errors import BadInput, RunFailed, unknown
from robot.backends.seam import CALL_HZ, STILL, Robot, has_motors, spell_motors
from robot.description import MOTOR_PORTS, body_of
from robot.wheeled.commands import MOTORS
from sim.bodies.bench import Bench
from sim.bodies.body import Body
from sim.bodies.crawler import Crawler
from sim.bodies.wheeled.body import ChangingBody, WheeledBody


class SimRobot(Robot):
    out_of_line = True

    def __init__(self, body: Body, pause_ms: float) -> None:
        """`pause_ms` is the time that it takes to brake and read, after each pulse."""
        super().__init__()
        self.body = body
        self.columns = body.columns
        self.pause = pause_ms / 1000

    def connect(self, motors: str | int) -> None:
        ports = zip(MOTOR_PORTS, self.body.hub.motors, strict=True)
        self.ports = "".join(port for port, motor in ports if motor.present)
        if not has_motors(self.ports, motors):
            raise RunFailed(
                f"Expected {spell_motors(motors)}, but found {' and '.join(self.ports) or 'none'}. "
                "Check --wiring and sim.body.missing."
            )
        self.top_speeds = array("d", [motor.top_speed for motor in self.body.hub.motors])
        self.body.fit(self.sensors)
        self.read()

    def pulse(self, speeds: Sequence[int], ms: int) -> None:
        body = self.body
        body.before_pulse()
        body.drive(speeds)
        body.advance(ms / 1000)
        body.wait(self.pause)
        self.read()

    def beep(self, hz: int, ms: int) -> None:
        if hz == CALL_HZ:
            self.body.answer_call()
        self.pulse(STILL, ms)

    def read(self) -> None:
        hub, encoders = self.body.hub, self.encoders
        self.body.read(self.sensors, self.readings)
        encoders[0], encoders[1] = int(hub.motors[0].angle), int(hub.motors[1].angle)
        encoders[2], encoders[3] = int(hub.motors[2].angle), int(hub.motors[3].angle)
        self.battery, self.seconds = hub.battery, hub.seconds

    def record(self, row: "array[float]", start: int) -> None:
        self.body.record(row, start)

    def describe(self) -> dict[str, Any]:
        return self.body.describe()


def check_motor_names(settings: dict[str, Any]) -> None:
    """Settings may name only motors that the robot has. The usual robot always counts as having a hand."""
    motors = {name.lower() for name in settings["wiring"]}
    named = {f"body.{key}": settings["body"][key] for key in ("missing", "blocked")}
    if body_of(settings["wiring"], settings.get("named_body", "")) == "bench":
        named["bench.stops"] = [each["motor"] for each in settings["bench"]["stops"]]
    elif motors < set(MOTORS):
        motors = set(MOTORS)
    for key, names in named.items():
        for name in sorted(set(names) - motors):
            raise BadInput(f"sim.{key}: {unknown('motor', name, sorted(motors))}")


def make_body(settings: dict[str, Any], seed: int) -> Body:
    """The body that the [sim] settings describe, at its start."""
    check_motor_names(settings)
    varies = any(settings["randomise"][part] for part in ("body", "lamp", "arena", "obstacles"))
    kinds = {"wheeled": ChangingBody if varies else WheeledBody, "crawler": Crawler, "bench": Bench}
    body: Body = kinds[body_of(settings["wiring"], settings.get("named_body", ""))](settings, seed)
    if not body.set_out():
        raise BadInput(
            "The simulated arena has no room for the robot to start facing the lamp. "
            "Enlarge sim.arena, clear some obstacles, or change sim.lamp.at_cm or start_distance_cm."
        )
    return body


def make_robot(settings: dict[str, Any], seed: int) -> SimRobot:
    return SimRobot(make_body(settings, seed), settings["body"]["pause_ms"])
