"""Worlds by name.

Each module offers OPTIONS, LEARNER (the one that suits it) and `build(rng, **options)`.
"""

from importlib import import_module
from types import ModuleType

WORLDS: dict[str, str] = {
    "acrobot": "sim.worlds.acrobot",
}


def world_module(name: str) -> ModuleType:
    return import_module(WORLDS[name])
