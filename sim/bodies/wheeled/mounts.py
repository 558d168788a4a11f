"""Where each sensor sits on the chassis: where the settings say, or else somewhere sensible."""

import math
from typing import Any

from robot.description import COLOUR, REFLECT, SENSES, SENSOR_PORTS, TOUCH, Sensor
from sim.arena.track import SPOT

LOOKING_DOWN = (REFLECT, COLOUR)
SLOTS = len(SENSOR_PORTS)  # for each kind of sensor
FAN_DEGREES = 30.0  # between neighbours of a kind that look outward
OVERLAP_DEGREES = 5.0  # of each bumper past its share, so that a square hit presses two


class Mount:
    """Centimetres ahead of the axle and to its left, and degrees anticlockwise from straight ahead."""

    def __init__(self, ahead: float, aside: float, facing: float, half_arc: float = 0.0) -> None:
        self.ahead, self.aside, self.facing, self.half_arc = ahead, aside, facing, half_arc
        self.cos, self.sin = math.cos(math.radians(facing)), math.sin(math.radians(facing))
        self.arc_cos = math.cos(math.radians(half_arc))  # a bumper wraps that far round each side
        # Its line of sight passes `across` to the left of the robot's centre, and it is `along` that line.
        self.along = ahead * self.cos + aside * self.sin
        self.across = aside * self.cos - ahead * self.sin
        self.is_central = aside == 0.0 and facing == 0.0

    def describe(self) -> dict[str, float]:
        return {"ahead": self.ahead, "aside": self.aside, "facing": self.facing, "half_arc": self.half_arc}


def mounts_by_name(sensors: tuple[Sensor, ...], settings: dict[str, Any]) -> dict[str, Mount]:
    given = {place["sensor"].lower(): place for place in settings["places"]}
    mounts = {}
    for sensor in sensors:
        alike = sorted((other for other in sensors if _family(other) == _family(sensor)), key=_left_to_right)
        leftward = (len(alike) - 1) / 2 - alike.index(sensor)
        place = {key: value for key, value in given.get(sensor.name.lower(), {}).items() if value is not None}
        mounts[sensor.name] = _mount(sensor.kind, leftward, len(alike), place, settings)
    return mounts


def mounts_by_slot(sensors: tuple[Sensor, ...], settings: dict[str, Any]) -> tuple[Mount, ...]:
    """At `kind * SLOTS + number`. The virtual brick may ask for a sensor that no task has named."""
    slots = [lone for kind in range(len(SENSES)) for lone in [_mount(kind, 0.0, 1, {}, settings)] * SLOTS]
    named = mounts_by_name(sensors, settings)
    for sensor in sensors:
        slots[sensor.kind * SLOTS + sensor.number] = named[sensor.name]
    return tuple(slots)


def _family(sensor: Sensor) -> int:
    return REFLECT if sensor.kind in LOOKING_DOWN else sensor.kind


def _left_to_right(sensor: Sensor) -> tuple[int, str]:
    """As their names say, or else as their ports lie."""
    name = sensor.name.lower().replace("bright", "")
    return ("right" in name) - ("left" in name), sensor.port


def _mount(kind: int, leftward: float, count: int, place: dict[str, Any], settings: dict[str, Any]) -> Mount:
    """`leftward` is how many neighbours' distance it is from the middle of the `count` that are like it."""
    if kind in LOOKING_DOWN:
        ahead = place.get("ahead_cm", settings["sensors"]["floor_sensor_ahead_cm"])
        return Mount(ahead, place.get("aside_cm", leftward * (settings["track"]["width_cm"] + SPOT)), 0.0)
    ahead, aside = place.get("ahead_cm"), place.get("aside_cm")
    facing, half_arc = leftward * FAN_DEGREES, 0.0
    if kind == TOUCH:
        whole = half_arc = settings["body"]["bumper_half_angle_deg"]
        facing = math.degrees(math.atan2(aside or 0.0, ahead or 0.0))
        if count > 1 and not place:
            half_arc = min(whole / count + OVERLAP_DEGREES, whole)
            facing = leftward * 2 * (whole - half_arc) / (count - 1)
    elif aside is not None:
        facing = 0.0
    facing = place.get("facing_deg", facing)
    radius, turn = settings["body"]["radius_cm"], math.radians(facing)
    ahead = radius * math.cos(turn) if ahead is None else ahead
    return Mount(ahead, radius * math.sin(turn) if aside is None else aside, facing, half_arc)
