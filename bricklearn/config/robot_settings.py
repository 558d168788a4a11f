"""The [robot] table of the settings file: what holds for a robot on every backend."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from bricklearn.config.wirings import read_setting
from learner.errors import BadInput
from robot.backends.seam import MAX_PULSE_MS, MAX_SPEED
from robot.wheeled.commands import STANDARD_WIRING
from sim.settings import AnyCase


class RobotSettings(BaseModel):
    """The robot, real or simulated."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    wiring: str | None = Field(
        None,
        description="Each motor's port, and the sign that drives it forward: as --commands, for every run.",
        examples=[STANDARD_WIRING],
    )
    food: Annotated[Literal["lamp", "beacon"], AnyCase] = Field(
        "lamp", description="A lamp seen by the light sensor, or a beacon seen by the infrared sensor."
    )
    seeing: Annotated[Literal["aimed", "plain"], AnyCase] = Field(
        "aimed",
        description="Food is seen once Turn has aimed at it and while Move brightens it; or plainly, as in "
        "the paper, whenever the light is bright.",
    )
    hand: Annotated[Literal["motor", "beep"], AnyCase] = Field(
        "motor", description="Hand closes a hand; or, on a robot that has only its two wheels, it beeps."
    )
    judge: Annotated[Literal["sensors", "person"], AnyCase] = Field(
        "sensors",
        description="Who says whether an output was Move, Turn or Hand: the robot's sensors, or a person.",
    )
    reset: Annotated[Literal["drive", "person"], AnyCase] = Field(
        "drive", description="After a food, the robot drives off, or waits for a person to move the food."
    )
    pulse_ms: int = Field(300, ge=100, le=MAX_PULSE_MS, description="How long each action runs the motors.")
    move_speed: int = Field(
        52, ge=10, le=MAX_SPEED, description="Speed of Move, in percent. Calibration sets that of Turn."
    )
    hand_speed: int = Field(30, ge=10, le=MAX_SPEED, description="Speed of Hand, in percent.")
    wheel_mm: float = Field(56.0, ge=20, le=120, description="Diameter of the wheels.")
    track_mm: float = Field(114.0, ge=60, le=250, description="Distance between the wheels.")
    wedged_after: int = Field(
        12, ge=2, le=10**6, description="Blocked actions in a row after which the robot frees itself."
    )
    low_battery_volts: float = Field(
        6.2,
        ge=0,
        le=9,
        description="The run stops when the battery stays below this. At 6.2, LEGO's pack gets 7.1.",
    )
    food_wait_s: float = Field(
        180.0, ge=1, le=10**6, description="Robot seconds without seeing the food before pausing to ask."
    )
    cable_wait_s: float = Field(
        120.0, ge=0, le=10**6, description="Seconds to wait for a loose cable before stopping the run."
    )

    @field_validator("wiring")
    @classmethod
    def _is_a_wiring(cls, text: str | None) -> str | None:
        try:
            if text is None or read_setting(text):
                return text
            cause = "it names no motor."
        except BadInput as problem:
            cause = str(problem)
        raise ValueError(f"{cause} Write it like {STANDARD_WIRING}")
