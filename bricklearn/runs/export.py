"""A log as CSV, streamed: a row for each step, or for each episode."""

import csv
import re
from collections.abc import Iterator
from functools import cache, partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, TextIO

from bricklearn.runs.chunks import read_steps_and_chunks
from learner.text import printable
from robot.runs.log_reader import STEP_FIELDS, Log

# Where a cell may start with a formula. In much of Europe, Excel also starts a cell after each semicolon.
BEFORE_FORMULA = re.compile(r"""^(?=[\t\n])|(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def as_text(name: str) -> str:
    """A name that no spreadsheet takes for a formula."""
    return BEFORE_FORMULA.sub("'", printable(name))


def export_steps(log: Log, file: TextIO) -> int:
    """Write the log's own columns, and the percept and action by name. Return the number of rows."""
    writer, rows = csv.writer(file), 0
    percepts = cache(lambda percept: as_text(log.percept_name(percept)))
    actions = cache(lambda action: as_text(log.action_name(action)))
    columns: list[str] = []
    for steps, chunk in read_steps_and_chunks(log):
        if not columns:
            columns = list(steps[0])
            writer.writerow([*map(as_text, columns), "percept_name", "action_name"])
        cells = itemgetter(*columns) if chunk.keys() >= set(columns) else partial(_guarded, columns)
        writer.writerows((*cells(step), percepts(step["percept"]), actions(step["action"])) for step in steps)
        rows += len(steps)
    if not rows:
        writer.writerow([*STEP_FIELDS, "percept_name", "action_name"])
    return rows


def _guarded(columns: list[str], step: dict[str, Any]) -> list[Any]:
    """The cells of a step that may hold text, or lack a column."""
    return [
        as_text(str(value)) if isinstance(value, str | list | dict) else value
        for value in map(step.get, columns)
    ]


def export_episodes(log: Log, file: TextIO) -> int:
    writer, rows = csv.writer(file), 0
    writer.writerow(("episode", "first_step", "steps", "return", "outcome", "end_seconds"))
    for row in _episodes(log):
        writer.writerow(row)
        rows += 1
    return rows


def _episodes(log: Log) -> Iterator[tuple[Any, ...]]:
    steps = chain.from_iterable(steps for steps, _ in read_steps_and_chunks(log, details=()))
    for episode, run in groupby(steps, itemgetter("episode")):
        length, total = 0, 0.0
        for last in run:
            length += 1
            total += last["reward"]
        outcome = "interrupted" if last["outcome"] == "going" else last["outcome"]
        yield episode, last["step"] - length + 1, length, total, outcome, *_guarded(["t"], last)
