"""What the experiments on small worlds share. These worlds are known exactly, so no verdict is sampled."""

from typing import cast

from bricklearn.reproduce.lab import ENDLESS, Lab, SeedRun
from learner.analysis import reaches_goal
from sim.exact import policy_of
from sim.worlds.table import TableWorld

FAILS = (
    "A learner fails if always taking its strongest action can miss the goal for ever; "
    "where all actions are equal it picks at random."
)
MOST_PLAIN_STEPS = 10**5


def table_of(seed_run: SeedRun) -> TableWorld:
    return cast(TableWorld, seed_run.world)


def has_failed(seed_run: SeedRun) -> bool:
    world = table_of(seed_run)
    return not reaches_goal(world.blueprint.model, world.blueprint.start, policy_of(seed_run.learner, world))


def failures(
    lab: Lab, task: str, learner: str, seeds: int, episodes: int = ENDLESS, steps: int = ENDLESS
) -> list[bool]:
    """For each seed, whether the learner fails after that much training."""

    def fails(seed: int) -> bool:
        seed_run = SeedRun(task, learner, seed)
        if episodes == 1:  # over before compiled code would have started
            seed_run.trial.run_episodes(1, MOST_PLAIN_STEPS)
        else:
            seed_run.train(episodes, steps)
        return has_failed(seed_run)

    return lab.each_seed(fails, seeds)
