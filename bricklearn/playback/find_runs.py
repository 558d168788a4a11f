"""Finding the runs that a path stands for."""

import os
from pathlib import Path

from robot.runs.plan import LOG


def is_run(folder: Path, run_files: tuple[str, ...]) -> bool:
    return any(os.path.isfile(folder / name) for name in run_files)


def runs_at(place: Path, run_files: tuple[str, ...] = (LOG,)) -> list[Path]:
    """The folder itself if it is a run, or else the runs in it. A run holds a file named in `run_files`."""
    return (
        [place]
        if is_run(place, run_files)
        else [each for each in place.glob("*/") if is_run(each, run_files)]
    )
