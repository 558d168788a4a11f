"""Calibrations, kept on the laptop under each brick's serial number: one brick's is never used on another."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from deploy.store import Record
from learner.errors import BadInput
from robot.documents import Plan
from robot.runs.log_reader import open_log
from robot.runs.plan import LOG
from robot.tasks import load_robot_task


class StoredCalibration(BaseModel):
    """What a run relies on, checked since the file is there to be read and may have been edited."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)

    food: Literal["lamp", "beacon"]
    commands: dict[Literal["move", "turn", "hand"], dict[str, int]] = Field(min_length=3)
    dark: float = Field(ge=0, le=100)
    seen_above: float = Field(gt=0, le=100)
    near_above: float = Field(gt=0, le=100)
    left_below: float = Field(gt=0)
    sight_cm: float = Field(gt=0)
    turn_degrees: float = Field(gt=0, le=45)


def record(identity: str, plan: Plan) -> Record:
    return Record("calibration", identity, plan["settings"]["robot"]["food"])


def stored(identity: str, plan: Plan) -> dict[str, Any] | None:
    """This brick's calibration for the plan's kind of food."""
    kept = record(identity, plan)
    if (document := kept.load()) is None:
        return None
    if document.get("brick") != identity:
        raise BadInput(f"{kept.path} is not a calibration of brick {identity}. Run bricklearn calibrate.")
    try:
        StoredCalibration.model_validate(document.get("calibration"))
    except ValidationError as errors:
        error = errors.errors()[0]
        field = ".".join(map(str, ("calibration", *error["loc"])))
        raise BadInput(f'{kept.path}, field "{field}": {error["msg"]}. Run bricklearn calibrate.') from None
    return document["calibration"]


def keep(identity: str, plan: Plan, calibration: dict[str, Any]) -> Path:
    kept = record(identity, plan)
    kept.save(brick=identity, calibration=calibration)
    return kept.path


def bind(plan: Plan, identity: str) -> Plan:
    """A new plan becomes this brick's, with its calibration. One that is another brick's is refused."""
    if "origin" not in plan:
        calibration = stored(identity, plan) if load_robot_task(plan["task"]).calibrates else None
        return plan | {"origin": {"brick": identity}, "stored_calibration": calibration}
    if (maker := plan["origin"].get("brick", "unknown")) != identity:
        raise BadInput(
            f"That run was made by brick {maker}, and this is brick {identity}. Its commands and "
            "calibration would not fit. To carry only the rules over, use --from."
        )
    return plan


def keep_from_run(folder: Path) -> None:
    """A run on an uncalibrated brick starts by calibrating it. Later runs need not."""
    if (folder / LOG).exists():
        header = open_log(str(folder)).header
        identity, calibration = (
            header["origin"]["brick"],
            header["setup"]["calibration"] if header["setup"] else None,
        )
        if calibration and not record(identity, header).path.exists():
            keep(identity, header, calibration)
