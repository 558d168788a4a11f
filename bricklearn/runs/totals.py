"""Running totals along a log, a chunk at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bricklearn.runs.chunks import COUNTS, OFFSET, START, Chunk, Names, read_chunks
from learner.contracts import GOAL, GOING
from robot.runs.log_reader import Log

Row = dict[str, Any]

MOST_SECONDS = 10**12  # a clock that reads more is damaged
BASIC_COLUMNS = (*COUNTS, OFFSET, "reward", "outcome")
BEFORE_FIRST_STEP: Row = START | dict.fromkeys(
    ("age", "episodes", "successes", "return", "steps_at_ending", "return_at_ending", "t", "seconds"), 0
)


def reading_column(sensor: str) -> str:
    return f"sensor:{sensor}"


def read_with_totals(log: Log, before: Row = BEFORE_FIRST_STEP, details: Names = None) -> Iterator[Chunk]:
    """The chunks that follow the row `before`.

    A user may call a sensor anything, so readings are set apart from the totals and the simulator's truth.
    """
    sensors = log.header["robot"]["senses"] if "robot" in log.header else {}
    names = {f"true_{name}": name for name in sensors}
    names |= {name: reading_column(name) for name in sensors if name not in BASIC_COLUMNS}
    for plain in read_chunks(log, before, details):
        chunk = _with_totals({names.get(name, name): column for name, column in plain.items()}, before)
        yield chunk
        before = row_of(chunk, -1)


def last_row(log: Log) -> Row:
    row = BEFORE_FIRST_STEP
    for chunk in read_with_totals(log, details=()):
        row = row_of(chunk, -1)
    return row


def _with_totals(chunk: Chunk, before: Row) -> Chunk:
    """The chunk with more columns, which carry on from the row before it."""
    starts = np.diff(chunk["episode"], prepend=before["episode"]) != 0
    began = np.maximum.accumulate(np.where(starts, chunk["step"] - 1, before["step"] - before["age"]))
    clock = np.nan_to_num(chunk.get("t", np.full(len(starts), before["t"])), posinf=0).clip(0, MOST_SECONDS)
    lapses = np.diff(clock, prepend=before["t"])
    total = (before["return"] + np.cumsum(chunk["reward"])).round(9)
    ending = np.maximum.accumulate(np.where(chunk["outcome"] != GOING, np.arange(len(starts)), -1))
    return chunk | {
        "age": chunk["step"] - began,
        "episodes": before["episodes"] + np.cumsum(chunk["outcome"] != GOING),
        "successes": before["successes"] + np.cumsum(chunk["outcome"] == GOAL),
        "return": total,
        "steps_at_ending": np.where(ending < 0, before["steps_at_ending"], chunk["step"][ending]),
        "return_at_ending": np.where(ending < 0, before["return_at_ending"], total[ending]),
        "t": clock,
        # A real robot's clock starts again when a run is resumed.
        "seconds": (before["seconds"] + np.cumsum(np.where(lapses < 0, clock, lapses))).round(3),
    }


def row_of(chunk: Chunk, index: int) -> Row:
    return {name: column.item(index) for name, column in chunk.items()}
