"""The experiments of Miyazaki, Kimura and Kobayashi (1999), run again.

Each is a module of this package that offers TITLE, READING (a sentence for each detail that the paper
leaves open and we had to choose) and `run(lab) -> Findings`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from learner.errors import unknown

if TYPE_CHECKING:
    from bricklearn.reproduce.findings import Chapter
    from bricklearn.reproduce.lab import Lab

EXPERIMENTS = ("maze", "confusion", "theorem", "traces", "acrobot", "robot", "pursuit", "cranes")


def choose(text: str | None) -> tuple[str, ...]:
    """The experiment that a user named, or else all of them."""
    if text is None:
        return EXPERIMENTS
    if (name := text.strip().lower()) not in EXPERIMENTS:
        raise unknown("experiment", text, EXPERIMENTS)
    return (name,)


def run_experiment(name: str, lab: "Lab") -> "Chapter":
    from bricklearn.reproduce.findings import Chapter

    experiment = import_module(f"{__name__}.{name}")
    return Chapter(name, experiment.TITLE, experiment.READING, experiment.run(lab))
