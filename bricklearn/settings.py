"""Settings files: TOML in, plain data out."""

import tomllib
from pathlib import Path
from typing import Any

from bricklearn.robot_settings import RobotSettings
from robot.commands import parse_wiring
from sim.settings import SimSettings

DEFAULT_WIRING = "left=A+,right=C-,hand=B+"


def load_settings(path: Path | None, task_name: str, wiring_text: str | None) -> dict[str, Any]:
    given = tomllib.loads(path.read_text("utf-8-sig")) if path else {}
    sim = SimSettings(**given.get("sim", {})).model_dump(mode="json")
    sim["wiring"] = parse_wiring(wiring_text or DEFAULT_WIRING, "--wiring")
    return {"robot": RobotSettings(**given.get("robot", {})).model_dump(mode="json"), "sim": sim}
