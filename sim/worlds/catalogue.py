"""Worlds by name.

Each module offers OPTIONS, LEARNER (the one that suits it) and `build(rng, **options)`. A world that reads
files also offers `attachments(options, read_text)`: further arguments of `build` that hold their content,
so that a run never needs the files again, and `layout(text)`: the part of it that its percepts depend on.
SAME_PERCEPTS names the options that leave every percept's meaning alone: `--from` may change them.
"""

from importlib import import_module
from types import ModuleType

WORLDS: dict[str, str] = {
    "acrobot": "sim.worlds.acrobot",
    "chain": "sim.worlds.chain",
    "cliff": "sim.worlds.cliff",
    "confusion": "sim.worlds.confusion",
    "grid": "sim.worlds.grid",
    "maze": "sim.worlds.maze",
    "pursuit": "sim.worlds.pursuit",
    "cranes": "sim.worlds.cranes",
}
TEAM_WORLDS = ("pursuit", "cranes")  # those with several agents


def world_module(name: str) -> ModuleType:
    return import_module(WORLDS[name])
