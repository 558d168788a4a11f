"""A robot that goes nowhere: free motors on a bench, perhaps between end stops."""

from array import array
from typing import Any

from robot.description import ANGLE, BEACON, COLOUR, COLOURS, DISTANCE, MOTOR_PORTS, PROXIMITY, REFLECT, TOUCH
from sim.bodies.body import NO_BEACON, NO_ECHO, NOTHING_NEAR, SHADES, Body, Hub

SWITCH_DEGREES = 3.0  # from an end stop, within which its switch is pressed


class Bench(Body):
    """Touch sensors are limit switches: the first two at the first motor's low and high stop, and so on.

    The first motor is also a turntable, which carries any gyro, and passes colours before any colour sensor.
    That reads them as reflected light too. Nothing is near enough to echo, and there is no beacon.
    """

    def __init__(self, settings: dict[str, Any], seed: int) -> None:
        super().__init__(Hub(settings, seed))
        self.room_light: float = settings["arena"]["room_light"]
        self.ports = array("i", sorted(MOTOR_PORTS.index(port) for port, _ in settings["wiring"].values()))
        self.colours = array("i", map(COLOURS.index, settings["bench"]["colours"]))
        black, white = settings["track"]["line_light"], settings["track"]["floor_light"]
        shades = (SHADES.get(name, 1.0) for name in settings["bench"]["colours"])
        self.lights = array("d", (round(black + (white - black) * shade) for shade in shades))
        own = {each["motor"]: (each["low_deg"], each["high_deg"]) for each in settings["bench"]["stops"]}
        half = settings["bench"]["travel_deg"] / 2
        self.stops = {
            name: own.get(name.lower(), (-half, half))
            for name in self.hub.named
            if half or name.lower() in own
        }
        for name, ends in self.stops.items():
            self.hub.named[name].set_stops(*ends)

    def advance(self, seconds: float) -> None:
        self.hub.wait(seconds)
        for port in range(len(self.hub.motors)):
            self.hub.motors[port].advance(seconds)

    def sense(self, kind: int, number: int) -> tuple[float, float]:
        if kind == TOUCH:
            return 1.0 if self.is_at_stop(number // 2, number % 2 == 1) else 0.0, 0.0
        if kind == BEACON:
            return 0.0, NO_BEACON
        if kind == PROXIMITY:
            return NOTHING_NEAR, 0.0
        if kind in (ANGLE, COLOUR, REFLECT):
            table, count = self.hub.motors[self.ports[0]], len(self.colours)
            degrees = table.angle * table.sign
            sector = (int((degrees * count / 360 + 0.5) // 1) + number) % count
            if kind == REFLECT:
                return self.lights[sector], 0.0
            return self.hub.gyro(degrees) if kind == ANGLE else float(self.colours[sector]), 0.0
        return NO_ECHO if kind == DISTANCE else float(int(self.room_light)), 0.0

    def is_at_stop(self, number: int, high: bool) -> bool:
        if number >= len(self.ports):
            return False
        motor = self.hub.motors[self.ports[number]]
        gap = motor.high - motor.angle if high == (motor.sign > 0) else motor.angle - motor.low
        return gap <= SWITCH_DEGREES

    def set_light(self, room_light: float, lamp_on: bool) -> None:
        self.room_light = room_light

    def describe(self) -> dict[str, Any]:
        return {"bench": {"stops": self.stops}}
