"""Pooled experience: a learner takes in the logged steps of other runs, as if it had lived them itself."""

from collections.abc import Iterator, Sequence
from typing import Any, Final

import numpy as np

from bricklearn.runs.chunks import Chunk, read_chunks
from bricklearn.runs.recorded import Recorded
from bricklearn.runs.replay import ChunkReplayer
from bricklearn.runs.rules.matching import match
from bricklearn.runs.rules.sources import SourceRun
from learner import catalogue, policy
from learner.errors import BadInput
from robot.documents import Outline, TaskChoice
from robot.runs.replay import Replayer

SHAPE: Final = "percepts", "actions", "agents"
MAX_KEPT_STEPS = 10**6


def learned_tables(
    runs: Sequence[SourceRun], choice: dict[str, Any], task: TaskChoice, world: Outline
) -> dict[str, list[Any]]:
    """The tables of a new learner that has been through all these runs."""
    learner = catalogue.make_learner(choice, world["percepts"], world["actions"], 0, world["agents"])
    replayer = ChunkReplayer(Replayer(learner))
    for chunk in _pooled_chunks(runs, task, world):
        replayer.replay(chunk)
    return {name: table.tolist() for name, table in learner.memory().items()}


def kept_steps(runs: Sequence[SourceRun], task: TaskChoice, world: Outline) -> dict[str, list[Any]]:
    """The steps themselves, by column, for a learner whose knowledge no tables hold."""
    _check_kept(sum(run.record["steps"] for run in runs))
    columns: dict[str, list[Any]] = {name: [] for name in policy.EXPERIENCE}
    for chunk in _pooled_chunks(runs, task, world):
        for name, column in columns.items():
            column.extend(chunk[name].tolist())
    return columns


def inherited_steps(run: SourceRun, task: TaskChoice, world: Outline) -> dict[str, list[Any]] | None:
    """Those that a user's learner had started from in this run, which are part of what it knew."""
    log = run.log()
    if not (start := log.header["start"]) or not start.get("experience"):
        return None
    policy.restore(Recorded(log.percepts, log.actions), start)  # which checks them
    steps = {name: start["experience"][name] for name in policy.EXPERIENCE}
    return steps | {
        name: places[steps[name]].tolist() for name, places in _numbering(run, task, world).items()
    }


def joined(earlier: dict[str, list[Any]], later: dict[str, list[Any]]) -> dict[str, list[Any]]:
    _check_kept(len(earlier["episode"]) + len(later["episode"]))
    before = max(earlier["episode"], default=0)
    later = later | {"episode": [before + episode for episode in later["episode"]]}
    return {name: earlier[name] + later[name] for name in policy.EXPERIENCE}


def _check_kept(steps: int) -> None:
    if steps > MAX_KEPT_STEPS:
        raise BadInput(
            f"A learner of your own can start from at most {MAX_KEPT_STEPS:,} steps, "
            f"and --from has {steps:,}."
        )


def _pooled_chunks(runs: Sequence[SourceRun], task: TaskChoice, world: Outline) -> Iterator[Chunk]:
    """The runs as one log, numbered as the task is. No episode reaches from one run into the next."""
    numberings = [_numbering(run, task, world) for run in runs]  # a misfit is refused before the long work
    episodes = 0
    for run, numbering in zip(runs, numberings, strict=True):
        before, steps = episodes, run.record["steps"]
        for chunk in read_chunks(run.log(), details=()):
            if not (wanted := np.count_nonzero(chunk["step"] <= steps)):
                break
            chunk = {name: column[:wanted] for name, column in chunk.items()}
            chunk |= {name: places[chunk[name]] for name, places in numbering.items()}
            chunk["episode"] = chunk["episode"] + before
            episodes = chunk["episode"].item(-1)
            yield chunk


def _numbering(run: SourceRun, task: TaskChoice, world: Outline) -> dict[str, np.ndarray]:
    """For each column whose numbers have moved, their new ones."""
    header = run.log().header
    percepts, actions = match(run.folder, header["task"], header["world"], task, world)
    for count in SHAPE:
        if (theirs := header["world"][count]) != world[count]:
            raise BadInput(f"{run.folder} has {theirs} {count}, but this task has {world[count]}.")
    moved = {"percept": percepts, "after": percepts, "action": actions}
    return {name: np.array(places) for name, places in moved.items() if places}
