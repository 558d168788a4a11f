"""The experiments of Miyazaki, Kimura and Kobayashi (1999), run again.

Each is a module of this package that offers TITLE, READING (a sentence for each detail that the paper
leaves open and we had to choose) and `run(lab) -> Findings`.
"""

from importlib import import_module
from types import ModuleType

from learner.errors import unknown

EXPERIMENTS = ("maze", "confusion", "theorem", "traces", "acrobot", "robot", "pursuit", "cranes")


def experiment(name: str) -> ModuleType:
    if name not in EXPERIMENTS:
        raise unknown("experiment", name, EXPERIMENTS)
    return import_module(f"{__name__}.{name}")
