"""The equipment that experiments share: seeds on all cores, and learners that can be examined."""

from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from bricklearn.comparison.parallel import across_cores, checkpoint
from bricklearn.tasks import make_world, resolve_task
from learner.catalogue import make_learner
from learner.contracts import NO_ACTION, Learner, World
from learner.loop import Trial
from learner.rng import MAX_SEED, VARIATION, Random
from sim.compiler import Twin

Result = TypeVar("Result")

STRIDE = 250_000  # steps in one compiled call, so that Ctrl-C is heard
ENDLESS = 10**15
MOST_SEEDS = 1000  # of any figure
CLASSIC = "ps:select=roulette"  # Profit Sharing as we read the paper


@dataclass(frozen=True)
class Lab:
    seed: int = 0
    jobs: int | None = None

    def seeds(self, count: int) -> list[int]:
        return [(self.seed + offset) & MAX_SEED for offset in range(count)]

    def for_tuning(self) -> "Lab":
        """With other seeds, so that nothing is scored on the luck for which it was chosen."""
        return Lab(self.seed + MOST_SEEDS, self.jobs)

    def each_seed(self, measure: Callable[[int], Result], seeds: int) -> list[Result]:
        """What `measure(seed)` gives for that many seeds in a row, whatever the number of jobs."""
        return across_cores(measure, self.seeds(seeds), self.jobs)


class Freezable(Learner):
    """A learner that can stop learning, and then act as it did or take its strongest action.

    These are switches rather than classes, so that training and examining share one compilation.
    """

    def __init__(self, inner: Learner, rng: Random, frozen: bool = False, greedy: bool = False) -> None:
        super().__init__(inner.percepts, inner.actions)
        self.inner = inner
        self.rng = rng
        self.frozen = frozen
        self.greedy = greedy

    def begin(self) -> None:
        if not self.frozen:
            self.inner.begin()

    def act(self, percept: int) -> int:
        if not self.greedy:
            return self.inner.act(percept)
        best = self.inner.best(percept)
        return self.rng.below(self.actions) if best == NO_ACTION else best

    def learn(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        if not self.frozen:
            self.inner.learn(percept, action, reward, after, outcome)

    def is_stuck(self) -> bool:
        return not self.frozen and self.inner.is_stuck()


@dataclass(frozen=True)
class Score:
    steps: int
    episodes: int
    successes: int

    @property
    def steps_per_episode(self) -> float:
        """An episode that was cut off counts with the steps it had taken."""
        return self.steps / max(self.episodes, 1)

    @property
    def unfinished(self) -> float:
        """The share of episodes that missed the goal."""
        return 1 - self.successes / max(self.episodes, 1)


def advance(trial: Trial, episodes: int = ENDLESS, steps: int = ENDLESS) -> Score:
    """Run compiled until that many more episodes have ended or steps are spent, and score that stretch."""
    twin, start = Twin(trial, checked=False), Score(trial.steps, trial.episodes, trial.successes)
    last_episode, last_step = start.episodes + episodes, start.steps + steps
    while trial.episodes < last_episode and trial.steps < last_step:
        checkpoint()
        twin.run_episodes(last_episode - trial.episodes, min(last_step - trial.steps, STRIDE))
    return Score(
        trial.steps - start.steps, trial.episodes - start.episodes, trial.successes - start.successes
    )


class SeedRun:
    """A learner in a world, both named as on the command line: `SeedRun("pursuit:size=9", "q", seed)`.

    In place of its name, a task may be a function that makes its world from a seed.
    """

    def __init__(self, task: str | Callable[[int], World], learner: str, seed: int) -> None:
        self.make_world = partial(make_world, resolve_task(task)) if isinstance(task, str) else task
        self.world = self.make_world(seed)
        self.learner = make_learner(learner, self.world.percepts, self.world.actions, seed, self.world.agents)
        self.rng = Random(seed, VARIATION)
        self.trial = Trial(self.world, Freezable(self.learner, self.rng))

    def train(self, episodes: int = ENDLESS, steps: int = ENDLESS) -> Score:
        return advance(self.trial, episodes, steps)

    def set_weights(self, weights: Sequence[float]) -> None:
        """Give classic Profit Sharing a policy ready made, rule by rule."""
        self.learner.memory()["credit"][:] = array("d", weights)

    def fresh_world(self) -> World:
        return self.make_world(self.rng.bits())

    def examine(
        self,
        episodes: int = ENDLESS,
        greedy: bool = False,
        limit: int = 0,
        world: World | None = None,
        steps: int = ENDLESS,
    ) -> Score:
        """Score it with learning off, in a fresh copy of its world, so that training can go on afterwards.

        `limit` replaces the world's own step limit. A learner that keeps a history of its steps cannot keep
        it while frozen: score that one by a further stretch of training.
        """
        world = world or self.fresh_world()
        if limit:
            world.limit = limit
        return advance(Trial(world, Freezable(self.learner, self.rng, True, greedy)), episodes, steps)
