"""Checking a plan that comes from a file, which may have been edited or damaged since it was made."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from bricklearn.config.calibrations import Calibration, applies_to
from bricklearn.config.robot_settings import RobotSettings
from bricklearn.plans import check_wiring
from bricklearn.tasks import GYM, Plan, has_robot
from learner import catalogue, options, policy
from learner.errors import BadInput, unknown
from learner.rng import MAX_SEED
from robot.tasks import BUILT_IN, load_task
from robot.wheeled.commands import MOTORS
from sim.settings import SimTables
from sim.worlds.catalogue import WORLDS, world_module

Port = Literal["A", "B", "C"]
Sign = Literal[-1, 1]


def _has_wheels(wiring: dict[str, Any]) -> dict[str, Any]:
    if not set(MOTORS[:2]) <= wiring.keys() <= set(MOTORS):
        raise ValueError("expected left, right and perhaps hand")
    return wiring


Wiring = Annotated[dict[str, Annotated[tuple[Port, Sign], Field(strict=False)]], AfterValidator(_has_wheels)]


class Part(BaseModel):
    model_config = ConfigDict(strict=True)


class Choice(Part):
    name: str
    options: dict[str, Any]


class StoredTask(Choice):
    source: str = ""
    attachments: dict[Literal["text"], str] = {}

    @model_validator(mode="after")
    def _exists(self) -> Self:
        if self.name in WORLDS:
            module = world_module(self.name)
            self.options = options.resolve(self.name, module.OPTIONS, self.options)
            if bool(self.attachments) != hasattr(module, "attachments"):
                raise ValueError('"attachments" does not fit the task')
        elif not (self.source or self.name in BUILT_IN or self.name.startswith(GYM)):
            raise unknown("task", self.name, [*BUILT_IN, *WORLDS])
        return self


class StoredSim(SimTables):
    wiring: Wiring


class StoredSettings(Part):
    robot: RobotSettings
    sim: StoredSim


class StoredPlan(Part):
    """The fields of any plan. A log's header has them too."""

    task: StoredTask
    learner: Annotated[Choice, AfterValidator(lambda choice: Choice(**catalogue.resolve(dict(choice))))]
    seed: int = Field(ge=0, le=MAX_SEED)
    actions: int = Field(ge=1)
    backend: Literal["sim", "serial", "ev3dev"]
    start: dict[str, Any] | None


class RobotPart(Part):
    settings: StoredSettings
    declared: Wiring | None
    calibration: Calibration | None
    commands: dict[Literal["move", "turn", "hand"], dict[Port, Sign]] = {}
    origin: dict[Literal["brick", "run"], str] = {}


def _check_setup(header: Plan) -> None:
    """What the robot had found out when its log began."""
    commands = header.get("commands", {})
    move, turn = commands.get("move", {}), commands.get("turn", {})
    wheels_differ = move.keys() == turn.keys() and sorted(move[port] * turn[port] for port in move) == [-1, 1]
    if not wheels_differ or len(commands.get("hand", {})) != load_task(header["task"]).motors - 2:
        raise BadInput('the field "commands" is missing or wrong.')
    if applies_to(header) and not header["calibration"]:
        raise BadInput('the field "calibration" is missing.')


def checked_plan(plan: Plan, source: str) -> Plan:
    """The plan, with defaults for the options and settings that it lacks."""
    try:
        plan = plan | StoredPlan.model_validate(plan).model_dump(exclude_unset=True)
        if plan["start"] is not None:
            policy.check(plan["start"], 'field "start"')
        if has_robot(plan["task"]):
            plan["settings"] = RobotPart.model_validate(plan).settings.model_dump(mode="json")
            if "world" in plan:
                _check_setup(plan)
            check_wiring(plan["task"], plan["settings"]["sim"]["wiring"], plan["declared"])
    except ValidationError as errors:
        error = errors.errors()[0]
        field = ".".join(map(str, error["loc"]))
        raise BadInput(f'{source}, field "{field}": {error["msg"].removeprefix("Value error, ")}.') from None
    except BadInput as problem:
        raise BadInput(f"{source}: {problem}") from None
    return plan
