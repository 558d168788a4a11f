"""Long logs, read quickly and in constant memory: a chunk of steps at a time, as NumPy columns."""

from collections.abc import Iterator
from itertools import count, islice
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic_core import from_json

from learner.errors import BadInput
from robot.runs.log_reader import OUTCOME_CODES, Log

CHUNK = 4096
OFFSET = "log:offset"  # a name that none of a world's own columns can have
COUNTS = ("step", "episode", "percept", "action", "after")
Names = tuple[str, ...] | None
Step = dict[str, Any]
Chunk = dict[str, np.ndarray]


def read_chunks(log: Log, offset: int = 0, steps: int = 0, details: Names = None) -> Iterator[Chunk]:
    """Every numeric column of the steps, checked. "outcome" holds the codes of `learner.contracts`.

    The column OFFSET gives the byte after each step's line. With the step's number, that is a place from
    which to read on later. Naming the `details` wanted, of the world's own columns, saves time.
    """
    return map(itemgetter(1), read_steps_and_chunks(log, offset, steps, details))


def read_steps_and_chunks(
    log: Log, offset: int = 0, done: int = 0, details: Names = None
) -> Iterator[tuple[list[Step], Chunk]]:
    lines = log.lines(offset, done)
    while batch := list(islice(lines, CHUNK)):
        numbers, texts, offsets = zip(*batch, strict=True)
        try:
            steps = from_json(b"[" + b",".join(texts) + b"]", cache_strings="keys")
            chunk = _columns(steps, details)
            sound = len(steps) == len(batch) and _is_sound(chunk, log, done)
        except (ValueError, KeyError, TypeError, OverflowError):
            sound = False
        if not sound:  # only reading line by line can say what is wrong, and where
            steps = []
            try:
                steps.extend(map(log.step_at, numbers, texts, count(done + 1)))
            except BadInput:
                if steps:  # a view still shows those before the damage
                    yield steps, _columns(steps, details) | {OFFSET: np.array(offsets[: len(steps)])}
                raise
            chunk = _columns(steps, details)
        done += len(batch)
        yield steps, chunk | {OFFSET: np.array(offsets)}


def _columns(steps: list[Step], details: Names) -> Chunk:
    chunk = {"outcome": np.array([OUTCOME_CODES[step["outcome"]] for step in steps])}
    wanted = steps[0].keys() if details is None else {*COUNTS, *details}
    for name in wanted - chunk.keys():
        try:
            column = np.array(list(map(itemgetter(name), steps)))
        except (KeyError, ValueError):
            continue
        if column.dtype.kind in "if" and column.ndim == 1:
            chunk[name] = column
    chunk["reward"] = np.array([step["reward"] + 0.0 for step in steps])
    return {name: chunk[name] for name in steps[0] if name in chunk}


def _is_sound(chunk: Chunk, log: Log, done: int) -> bool:
    """Whether `Log.parse_step` would take every step of the chunk."""
    numbers = np.arange(done + 1, done + 1 + len(chunk["step"]))
    return (
        np.array_equal(chunk["step"], numbers)
        and bool(np.isfinite(chunk["reward"]).all())
        and all(
            chunk[name].dtype.kind == "i" and ((chunk[name] >= 0) & (chunk[name] < limit)).all()
            for name, limit in log.limits(numbers)
        )
    )
