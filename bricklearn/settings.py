"""Settings files: TOML in, checked plain data out."""

import difflib
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self, get_args

from pydantic import BaseModel, ValidationError, model_validator
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from bricklearn.config.robot_settings import RobotSettings
from bricklearn.config.unused import unused_places
from bricklearn.config.wirings import read_setting
from learner.errors import BadInput
from learner.users.text_files import read_text
from robot.tasks.task_file import TaskFile
from robot.wheeled.commands import STANDARD_WIRING, parse_wheeled_wiring
from sim.settings import SettingsTable, SimSettings, setting

VERSION = 1
DEFAULT_FILE = Path("bricklearn.toml")
MAX_BYTES = 200_000
MAX_LINE_DOTS = 10_000  # tomllib's work grows with the square of a dotted key's length
PROBLEMS_SHOWN = 8


class Settings(SettingsTable):
    version: int = setting(VERSION, "The format of this file.", 1)
    robot: RobotSettings = RobotSettings.model_validate({})
    sim: SimSettings = SimSettings()

    @model_validator(mode="after")
    def _simulate_the_same_wheels(self) -> Self:
        body = self.sim.body
        for key, mm in (("wheel_diameter_cm", self.robot.wheel_mm), ("wheelbase_cm", self.robot.track_mm)):
            if key not in body.model_fields_set:
                setattr(body, key, mm / 10)
        return self


def settings_file(path: Path | None) -> Path | None:
    return path or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)


def load_settings(
    path: Path | None = None, wiring_text: str | None = None, simulator: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Every setting: from `path`, else from ./bricklearn.toml if there is one, else the defaults.

    `simulator` holds a task's own defaults for [sim].
    """
    path = settings_file(path)
    written = _read(path) if path else {}
    source = _fetch_map(written, path) if path else ""
    try:
        settings = _checked(_merged({"sim": simulator or {}}, written))
    except BadInput as problem:
        raise BadInput(f"{source}: {problem}") from None
    data = settings.model_dump(mode="json", exclude={"version"})
    if wiring_text is not None:
        data["sim"]["wiring"] = parse_wheeled_wiring(wiring_text, "--wiring")
    else:
        data["sim"]["wiring"] = read_setting(settings.robot.wiring or STANDARD_WIRING)
    return data


def check_simulator(label: str, source: str) -> None:
    """A mistake in a task file's own settings is that file's, whatever a settings file adds."""
    task = TaskFile(label, source, quiet=True)
    try:
        sim = _checked({"sim": task.simulator}).sim.model_dump()
        for problem in unused_places(sim, [sensor.name for sensor in task.sensors]):
            raise BadInput(problem)
    except BadInput as problem:
        raise task.mistake(task.line_of("SIMULATOR"), f"SIMULATOR: {problem}") from None


def _checked(tables: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(tables)
    except ValidationError as error:
        raise BadInput("\n  Also, ".join(map(_explain, error.errors()[:PROBLEMS_SHOWN]))) from None


def _merged(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: _merged(below.get(key), value) for key, value in above.items()}


def _fetch_map(tables: dict[str, Any], path: Path) -> str:
    """Put the map that a file holds in place of its name, so that a run keeps it. Say what was read."""
    match tables:
        case {"sim": {"floor": {"map": str(name)} as floor}} if name.strip() and name.isprintable():
            file = path.parent / name.strip()
            floor["map"] = read_text(file, "map", MAX_BYTES)
            if not floor["map"].strip():
                raise BadInput(f"The map {file} is empty.")
            return f"{path}, with {file}"
    return str(path)


def written_settings(path: Path) -> list[str]:
    """The dotted names of the settings that a file gives."""
    return [key for key in flatten(_read(path)) if key != "version"]


def flatten(tables: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in tables.items():
        flat |= flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def _read(path: Path) -> dict[str, Any]:
    text = read_text(path, "settings file", MAX_BYTES)
    try:
        if any(line.count(".") > MAX_LINE_DOTS for line in text.splitlines()):
            raise RecursionError
        tables = tomllib.loads(text)
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}.") from None
    except RecursionError:
        raise BadInput(f"{path} nests its tables or lists too deeply.") from None
    if isinstance(version := tables.get("version"), int) and version > VERSION:
        raise BadInput(
            f"{path}: version is {version}, and this bricklearn reads {VERSION}. Try upgrading it."
        )
    return tables


def _explain(problem: ErrorDetails) -> str:
    where = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in problem["loc"])[1:]
    if problem["type"] == "extra_forbidden":
        return f"{where} is not a setting. {_suggestion([p for p in problem['loc'] if isinstance(p, str)])}"
    if problem["type"] == "missing":
        return f"{where} is missing."
    if problem["type"] == "value_error":
        return f"{where}: {problem['ctx']['error']}."
    wanted = "should be a table" if problem["type"] == "model_type" else problem["msg"].partition(" ")[2]
    wanted = wanted.partition(" after validation")[0].replace("valid ", "")
    return f"{where} {wanted}, not {problem['input']!r:.60}."


def _suggestion(path: list[str]) -> str:
    """The nearest key in the same table, or else in any."""
    table, key = ".".join(path[:-1]), path[-1].lower()
    known = [name.rpartition(".") for name in _names(Settings)]
    beside = {leaf: parent + dot + leaf for parent, dot, leaf in known if parent == table}
    anywhere = {leaf: parent + dot + leaf for parent, dot, leaf in known} | beside
    for choices, cutoff in ((anywhere, 0.9), (beside, 0.6), (anywhere, 0.6)):
        if nearest := difflib.get_close_matches(key, choices, n=1, cutoff=cutoff):
            return f"Did you mean {choices[nearest[0]]}?"
    return f"Choices: {', '.join(beside)}."


def _names(model: type[BaseModel]) -> Iterator[str]:
    for name, field in model.model_fields.items():
        yield name
        if table := table_of(field):
            yield from (f"{name}.{inner}" for inner in _names(table))


def table_of(field: FieldInfo) -> type[BaseModel] | None:
    """The model of a field that holds a table, or a list of them."""
    kinds = (field.annotation, *get_args(field.annotation))
    return next((kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)), None)
