"""Cutting a comparison into batches, finding cores for them, and putting the scores together."""

import math
from collections.abc import Generator
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path

import numpy as np

from bricklearn.comparison import parallel
from bricklearn.comparison.batch import Batch, Scores, marks, measure, warm_up
from bricklearn.comparison.results import Result
from bricklearn.comparison.sweep import expand
from bricklearn.plans import Request, make_plan, with_learner
from bricklearn.simulation import Simulation
from bricklearn.tasks import load_task
from learner.catalogue import resolve
from learner.contracts import World
from learner.errors import BadInput
from learner.rng import MAX_SEED
from robot.person import Person

MAX_RUNS = 1_000_000  # seeds times learners
BATCH_SEEDS = 32
BATCH_RULES = 2_000_000  # fewer seeds share a batch where tables are large
WORTH_PROCESSES = 100_000  # plain steps; below that, starting processes takes longer than it saves


def compare(
    task: str,
    learners: list[str] | None = None,
    seeds: int = 100,
    actions: int = 1000,
    *,
    first_seed: int = 0,
    config: Path | None = None,
    wiring: str | None = None,
    commands: str | None = None,
    start: Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    person: Person | None = None,
) -> list[Result]:
    """Run every learner on the same seeds. The scores depend on neither `jobs` nor `scheduler`."""
    person = person or Person()
    base = make_plan(Request(task, None, actions, first_seed, config, wiring, commands, start))
    usual = [base["learner"]["name"]] if start else [load_task(base["task"]).learner, "q", "random"]
    names = expand(learners or list(dict.fromkeys(usual)))
    plans = [with_learner(base, name) for name in names] if learners or not start else [base]
    if not 1 <= seeds * len(names) <= MAX_RUNS or first_seed + seeds - 1 > MAX_SEED:
        raise BadInput(f"A comparison has from 1 to {MAX_RUNS:,} runs, and no seed above {MAX_SEED:,}.")

    simulation = Simulation(base)
    world = simulation.world(first_seed)
    everyone = range(first_seed, first_seed + seeds)
    groups = _groups(everyone, world, jobs)
    batches = [Batch(plan, simulation.setup, group) for plan in plans for group in groups]
    stream = _execute(batches, world, jobs, scheduler, person)

    results, done, successes = [], 0, 0
    with closing(stream):
        for name, plan in zip(names, plans, strict=True):
            parts = []
            for part in islice(stream, len(groups)):
                parts.append(part)
                done += len(part.successes)
                successes += int(part.successes[:, -1].sum())
                person.progress(done, seeds * len(names), successes)
            seconds = max(part.ended for part in parts) - min(part.started for part in parts)
            results.append(
                Result(
                    learner=name,
                    options=resolve(plan["learner"], world.actions)["options"],
                    seeds=everyone,
                    marks=marks(actions),
                    success_curves=np.concatenate([part.successes for part in parts]),
                    return_curves=np.concatenate([part.returns for part in parts]),
                    episode_return_curves=np.concatenate([part.episode_returns for part in parts]),
                    episode_lengths=np.concatenate([part.episode_lengths[:, -1] for part in parts]),
                    robot_minutes=[clock / 60 for part in parts for clock in part.robot_seconds],
                    steps_per_s=seeds * actions / max(seconds, 1e-6),
                )
            )
    return results


def _groups(seeds: range, world: World, jobs: int) -> list[range]:
    """Nearly equal groups, as many for each core."""
    most = max(1, min(BATCH_SEEDS, BATCH_RULES // (world.percepts * world.actions * world.agents)))
    count = min(len(seeds), math.ceil(len(seeds) / (most * jobs)) * jobs)
    edges = [len(seeds) * group // count for group in range(count + 1)]
    return [seeds[first:last] for first, last in pairwise(edges)]


def _execute(
    batches: list[Batch], world: World, jobs: int, scheduler: str | None, person: Person
) -> Generator[Scores, None, None]:
    if scheduler:
        from bricklearn.comparison.cluster import on_cluster

        yield from on_cluster(scheduler, batches)
        return
    if world.compiles:
        from sim.compiler import announcing

        with announcing(person.tell):
            for batch in batches:
                if batch.seeds == batches[0].seeds:
                    warm_up(batch)
        yield from parallel.in_threads(measure, batches, jobs)
    elif jobs > 1 and sum(len(batch.seeds) * batch.plan["budget"] for batch in batches) > WORTH_PROCESSES:
        yield from parallel.in_processes(measure, batches, jobs)
    else:
        yield from map(measure, batches)
