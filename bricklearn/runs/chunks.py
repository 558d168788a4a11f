"""Long logs, read quickly and in constant memory: a chunk of steps at a time, as NumPy columns."""

from collections.abc import Iterator, Mapping
from operator import itemgetter
from typing import Any

import numpy as np
from pydantic_core import from_json

from learner.contracts import GOING
from learner.errors import BadInput
from robot.runs.log_reader import LARGEST_REWARD, OUTCOME_CODES, Log

CHUNK = 4096
CHUNK_BYTES = 10**7
OFFSET = "log:offset"  # a name that none of a world's own columns can have
COUNTS = ("step", "episode", "percept", "action", "after")
START = {"step": 0, OFFSET: 0, "episode": 0, "outcome": OUTCOME_CODES["ended"]}
Names = tuple[str, ...] | None
Step = dict[str, Any]
Chunk = dict[str, np.ndarray]
Line = tuple[int, bytes, int]


def read_chunks(log: Log, before: Mapping[str, Any] = START, details: Names = None) -> Iterator[Chunk]:
    """Every numeric column of the steps, checked. "outcome" holds the codes of `learner.contracts`.

    The column OFFSET gives the byte after each step's line, so that any row can be the one `before` a later
    reading. Naming the `details` wanted, of the world's own columns, saves time.
    """
    return map(itemgetter(1), read_steps_and_chunks(log, before, details))


def read_steps_and_chunks(
    log: Log, before: Mapping[str, Any] = START, details: Names = None
) -> Iterator[tuple[list[Step], Chunk]]:
    for batch in _batches(log.lines(before[OFFSET], before["step"])):
        _, texts, offsets = zip(*batch, strict=True)
        try:
            steps = from_json(text := b"[" + b",".join(texts) + b"]", cache_strings="keys")
            chunk = _columns(steps, details)
            has_truths = b"e," in text or b"e}" in text  # NumPy would take true and false for numbers
            sound = len(steps) == len(batch) and not has_truths and _is_sound(chunk, log, before)
        except (ValueError, LookupError, TypeError, OverflowError):
            sound = False
        if not sound:  # only reading line by line can say what is wrong, and where
            steps = []
            try:
                steps.extend(log.steps(batch, before["step"], before["episode"], before["outcome"] == GOING))
            except BadInput:
                if steps:  # a view still shows those before the damage
                    yield steps, _columns(steps, details) | {OFFSET: np.array(offsets[: len(steps)])}
                raise
            chunk = _columns(steps, details)
        chunk[OFFSET] = np.array(offsets)
        before = {name: chunk[name].item(-1) for name in START}
        yield steps, chunk


def _batches(lines: Iterator[Line]) -> Iterator[list[Line]]:
    batch: list[Line] = []
    for line in lines:
        batch.append(line)
        if len(batch) == CHUNK or line[2] - batch[0][2] > CHUNK_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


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


def _is_sound(chunk: Chunk, log: Log, before: Mapping[str, Any]) -> bool:
    """Whether `Log.steps` would take every step of the chunk."""
    rises = np.diff(chunk["episode"], prepend=before["episode"])
    was_going = np.append(before["outcome"], chunk["outcome"][:-1]) == GOING
    return bool(
        all(chunk[name].dtype.kind == "i" for name in COUNTS)
        and (np.diff(chunk["step"], prepend=before["step"]) == 1).all()
        and ((rises == 1) | (rises == 0) & was_going).all()
        and (np.abs(chunk["reward"]) <= LARGEST_REWARD).all()
        and all(((chunk[name] >= 0) & (chunk[name] < limit)).all() for name, limit in log.limits)
    )
