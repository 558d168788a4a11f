"""What the two real backends share: finding devices, finding them again, and making sure of a stop."""

from learner.errors import RunFailed
from robot.backends.devices import Source, find_source, shortfall
from robot.backends.seam import LARGE_SPEED, MEDIUM_SPEED, STILL, DeviceLost, Robot
from robot.description import ANGLE, BEACON, MOTOR_PORTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

BRAKING_MS = 30  # from the end of a move to its readings
SEARCH_MS = 250
READ_TRIES = 3
STOP_TRIES, STOP_WAIT_MS = 10, 50  # longer, together, than any pulse
GYRO_SPAN = 65536  # it counts degrees in 16 bits. At their end it wraps or sticks, by its age
GYRO_ZEROED_AT_REST, GYRO_ZEROED_ANYHOW = 16000, 32400  # it misses what it turns while being zeroed
GYRO_MOST = 360  # degrees from one reading to the next, at the fastest turning that it can measure


class WiredRobot(Robot):
    """A robot whose cables can come loose. A backend fills in the methods at the end."""

    def __init__(self) -> None:
        super().__init__()
        self.identity = ""
        self.sources = []  # type: list[Source]
        self.counts = {}  # type: dict[str, int]  # each motor's and gyro's last count, by its own reckoning
        self.started = None  # type: float | None

    def connect(self, motors: "str | int") -> None:
        found_motors, found_sensors = self.plugged_in()
        table = shortfall(found_motors, found_sensors, self.sensors, motors)
        if table:
            raise RunFailed(
                "The robot lacks something:\n{}\nPlug it in until it clicks, and try again.".format(table)
            )
        self.ports = motors if isinstance(motors, str) else "".join(sorted(found_motors))
        self.counts, self.miscounted = {}, ""
        self._take_up(found_motors, found_sensors)
        self.started, self.seconds = (self.started or 0.0) + self.seconds, 0.0

    def reconnect(self) -> bool:
        self.wait(SEARCH_MS)
        try:
            return self._take_up(*self.plugged_in())
        except DeviceLost:
            return False

    def _take_up(self, motors: "dict[str, str]", devices: "dict[str, str]") -> bool:
        """A sensor that names no port may be in any. A motor must be in its own."""
        sources = list(filter(None, (find_source(devices, sensor) for sensor in self.sensors)))
        missing = [port for port in self.ports if port not in motors]
        for port in missing:
            self.lose_count(port)
        if len(sources) < len(self.sensors) or missing:
            return False
        self.sources = sources
        for port in self.ports:
            self.top_speeds[MOTOR_PORTS.index(port)] = (
                MEDIUM_SPEED if "medium" in motors[port] else LARGE_SPEED
            )
        # A gyro may count from zero again. A motor that stayed in has counted the step that was cut short.
        self.counts = {port: self.counts[port] for port in self.ports if port in self.counts}
        self.prepare()
        self.pulse(STILL, 0)
        return True

    def close(self) -> None:
        if self.ports:
            try:
                self.halt()
                self.release()
            finally:
                self.ports = ""

    def halt(self) -> None:
        """Stop the motors, and believe it only when they say so."""
        for _ in range(STOP_TRIES):
            if not self.stop_motors():
                return
            self.wait(STOP_WAIT_MS)
        raise RunFailed("A motor will not stop. Pull its cable out, then restart the brick.")

    def describe(self) -> "dict[str, Any]":
        return {"identity": self.identity, "sensors": {each.port: each.kind for each in self.sources}}

    def note_reading(self, source: Source, values: "Sequence[float]") -> None:
        sensor, first = source.sensor, values[0]
        if source.mode.most:
            first = min(max(first, 0), source.mode.most)

        if sensor.kind == ANGLE:
            self._note_angle(source, round(first))
            return
        self.readings[sensor.channel] = round(first, 1) if sensor.sense.decimals else round(first)
        if sensor.kind == BEACON:
            self.readings[sensor.channel + 1] = values[1]

    def _note_angle(self, source: Source, count: int) -> None:
        """Add up its turning, so that the angle goes on smoothly wherever the gyro's own count jumps."""
        turned = (count - self.counts.get(source.port, count) + GYRO_SPAN // 2) % GYRO_SPAN - GYRO_SPAN // 2
        if abs(turned) <= GYRO_MOST:
            self.readings[source.sensor.channel] += turned
        limit = GYRO_ZEROED_ANYHOW if turned else GYRO_ZEROED_AT_REST
        self.counts[source.port] = count if abs(count) < limit else self.zero_gyro(source)

    def note_position(self, port: str, count: int) -> None:
        self.encoders[MOTOR_PORTS.index(port)] += count - self.counts.get(port, count)
        self.counts[port] = count

    def lose_count(self, port: str) -> None:
        if self.counts.pop(port, None) is not None:
            self.miscounted += port

    def note_time(self, clock: float) -> None:
        if self.started is None:
            self.started = clock
        self.seconds = clock - self.started

    def plugged_in(self) -> "tuple[dict[str, str], dict[str, str]]":
        """The name of the motor in each port, and of the sensor in each."""
        raise NotImplementedError

    def prepare(self) -> None:
        """Make `ports` and `sources` ready for a pulse, or raise DeviceLost."""

    def zero_gyro(self, source: Source) -> int:
        """Take it to its other mode and back, and return its count."""
        raise NotImplementedError

    def wait(self, ms: int) -> None:
        """Let this much of the robot's time pass."""
        raise NotImplementedError

    def stop_motors(self) -> bool:
        """Send one stop, and say whether a motor is still running."""
        raise NotImplementedError


def motor_label(port: str) -> str:
    return "The motor in port " + port


def loose(label: str) -> DeviceLost:
    return DeviceLost("{} does not answer. Check its cable at both ends.".format(label))
