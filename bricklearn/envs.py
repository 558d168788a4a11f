"""Importing this registers our worlds with Gymnasium, as `bricklearn/Cliff-v0` and so on."""

import warnings
from pathlib import Path
from typing import Any

import gymnasium

from robot.tasks import BUILT_IN
from sim.worlds.catalogue import TEAM_WORLDS, WORLDS

ROBOT_TASKS = [name for name in BUILT_IN if ":" not in name]  # an id cannot hold options, which are keywords
TASKS = (*(name for name in WORLDS if name not in TEAM_WORLDS), *ROBOT_TASKS)


def make_env(
    task: str, config: str | Path | None = None, render_mode: str | None = None, **options: Any
) -> gymnasium.Env[Any, Any]:
    """Any TASK with one agent. `config` is a settings file, and `options` are the task's own."""
    from bricklearn.plans import Request, make_plan
    from bricklearn.simulation import Simulation
    from sim.gym.env import WorldEnv

    if options:
        task += ("," if "=" in task else ":") + ",".join(f"{key}={value}" for key, value in options.items())
    if render_mode:
        warnings.warn(f"render_mode={render_mode!r} is not used: these worlds draw nothing.", stacklevel=2)
    request = Request(task, config=Path(config) if config else None)
    return WorldEnv(Simulation(make_plan(request, "sim", warnings.warn)).world)


for name in TASKS:
    gymnasium.register(
        f"bricklearn/{name.title()}-v0",
        "bricklearn.envs:make_env",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"task": name},
    )
