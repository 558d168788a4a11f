"""Calibrations, kept on the laptop under each brick's serial number: one brick's is never used on another."""

from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from bricklearn.config import learned_wirings
from deploy.store import Record
from learner.errors import BadInput
from robot.documents import Plan, Wiring
from robot.runs.log_reader import open_log
from robot.runs.plan import LOG
from robot.tasks import load_robot_task
from robot.wheeled.commands import wiring_of


class StoredCalibration(BaseModel):
    """What a run relies on, checked since the file is there to be read and may have been edited."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    food: Literal["lamp", "beacon"]
    commands: dict[Literal["move", "turn", "hand"], dict[Literal["A", "B", "C", "D"], Literal[-1, 1]]]
    dark: float = Field(ge=0, le=100)
    noise: float = Field(ge=0, le=100)
    seen_above: float = Field(gt=0, le=100)
    near_above: float = Field(gt=0, le=100)
    left_below: float = Field(gt=0)
    sight_cm: float = Field(gt=0)
    turn_degrees: float = Field(ge=1, le=45)

    @field_validator("commands")
    @classmethod
    def _drive_two_wheels(cls, commands: dict[str, dict[str, int]]) -> dict[str, dict[str, int]]:
        move, turn = commands.get("move", {}), commands.get("turn", {})
        if move.keys() != turn.keys() or sorted(move[port] * turn[port] for port in move) != [-1, 1]:
            raise ValueError("Move and Turn should run the same two ports, together and against each other")
        return commands


def record(identity: str, plan: Plan) -> Record:
    return Record("calibration", identity, plan["settings"]["robot"]["food"])


def stored(identity: str, plan: Plan) -> dict[str, Any] | None:
    """This brick's calibration for the plan's kind of food."""
    return _checked(record(identity, plan), identity)


def _checked(kept: Record, identity: str) -> dict[str, Any] | None:
    if (document := kept.load()) is None:
        return None
    if document.get("brick") != identity:
        raise BadInput(f"{kept.path} is not a calibration of brick {identity}. Run bricklearn calibrate.")
    try:
        StoredCalibration.model_validate(document.get("calibration"))
    except ValidationError as errors:
        error = errors.errors()[0]
        field = ".".join(map(str, ("calibration", *error["loc"])))
        problem = error["msg"].removeprefix("Value error, ")
        raise BadInput(f'{kept.path}, field "{field}": {problem}. Run bricklearn calibrate.') from None
    return document["calibration"]


def recalibrating(plan: Plan, identity: str) -> Plan:
    """The old calibration shows whether the hand starts shut."""
    return plan | {"stored_calibration": _stored_if_sound(identity, plan)}


def _stored_if_sound(identity: str, plan: Plan) -> dict[str, Any] | None:
    try:
        return stored(identity, plan)
    except BadInput:
        return None


def keep(identity: str, plan: Plan, calibration: dict[str, Any], *, is_news: bool = True) -> Path:
    kept = record(identity, plan)
    kept.save(brick=identity, calibration=calibration)
    if is_news:
        learned_wirings.keep(identity, wiring_of(calibration["commands"]))
    return kept.path


def known_wiring(identity: str, plan: Plan) -> Wiring | None:
    """Of the motors that the plan's task drives, as this brick last learned it or was calibrated with."""
    wiring = learned_wirings.stored(identity)
    for food in get_args(StoredCalibration.model_fields["food"].annotation):
        if not wiring and (calibration := _checked(Record("calibration", identity, food), identity)):
            wiring = wiring_of(calibration["commands"])
    motors = plan["robot"]["motors"]
    return {motor: wiring[motor] for motor in motors} if wiring and wiring.keys() >= set(motors) else None


def bind(plan: Plan, identity: str, attended: bool = False) -> Plan:
    """A new plan becomes this brick's, with what is stored of it. One that is another brick's is refused."""
    if "origin" not in plan:
        task = load_robot_task(plan["task"])
        learns = task.learns_wiring or (attended and plan["settings"]["robot"]["judge"] == "person")
        return plan | {
            "origin": {"brick": identity},
            "stored_calibration": stored(identity, plan) if task.calibrates else None,
            "stored_wiring": None if learns else known_wiring(identity, plan),
        }
    if (maker := plan["origin"].get("brick", "unknown")) != identity:
        raise BadInput(
            f"That run was made by brick {maker}, and this is brick {identity}. Its commands and "
            "calibration would not fit. To carry only the rules over, use --from."
        )
    return plan


def keep_from_run(folder: Path, *, is_news: bool = False) -> None:
    """A run on an unknown brick starts by finding out about it. Later runs need not.

    Unless it `is_news`, the run may be older than the wiring that is kept, which then stands.
    """
    if (folder / LOG).exists():
        header = open_log(str(folder)).header
        learned_wirings.keep_from_run(folder, header, is_news=is_news)
        identity, calibration = (
            header["origin"]["brick"],
            header["setup"]["calibration"] if header["setup"] else None,
        )
        if not calibration:
            return
        began_with = header["stored_calibration"]
        is_rewired = began_with not in (None, calibration) and began_with == _stored_if_sound(
            identity, header
        )
        if is_rewired or not record(identity, header).path.exists():
            keep(identity, header, calibration, is_news=False)
