"""Tasks of the yardsticks' six kinds at other sizes, in other units and renumbered, as compiled worlds."""

import math
import random
from array import array
from typing import NamedTuple

import numpy as np
import yardstick_baselines
from yardsticks import Chain, Clicker, Crawler, Maze, River, Roamer

from learner.contracts import GOAL, GOING, World, integers
from learner.loop import Trial
from learner.rng import WORLD, Random
from sim.compiler import Twin

DRAWS = 600_000  # for each task; the baselines take more, and longer

FOR_TUNING = (
    *(Crawler(4, noise=0.5), Crawler(5, noise=0.2, miss=0.05), Crawler(6)),
    Maze(("S...#", "##..#", "...#.", ".#...", "...#G"), miss=0.15),
    Maze(("S..#", ".#..", "..#.", "#..G"), miss=0.05),
    Maze(("..#..G", "S.#.##", "......", ".##.#.")),
    *(Roamer(1.5, turn=0.35), Roamer(0.8, turn=0.7), Roamer(1.1, edges=(0.12, 0.3))),
    *(Clicker(6, 3), Clicker(3, 8, 0.3, 0.1), Clicker(5, 5, 0.1)),
    *(River(4), River(5), River(8)),
    *(Chain(4, 0.3), Chain(6), Chain(7, 0.1)),
)
UNSEEN = (
    *(Crawler(3), Crawler(7, noise=0.4)),
    Maze(("S#...", ".#.#.", "...#G"), miss=0.2),
    Maze(("S...#...", ".##.#.#.", ".#....#.", ".#.##.#.", "...#...G")),
    *(Roamer(2.0), Roamer(0.9, 0.1, edges=(0.05, 0.1, 0.2, 0.3, 0.5))),
    *(Clicker(2, 4), Clicker(8, 4)),
    *(River(7), River(12)),
    *(Chain(3), Chain(8)),
)


class Drawn(World):
    """Answers each step with one of many results that were drawn from the task beforehand."""

    def __init__(self, task):
        yardstick_baselines.DRAWS = DRAWS
        draws, self.start = yardstick_baselines.tabulate(task)
        self.best = yardstick_baselines.best_possible(draws, self.start, task.budget)
        self.percepts, self.actions, self.each = draws.shape[:3]
        after, reward, ended = draws.reshape(-1, 3).T
        self.after, self.ended = array("i", after.astype(int)), array("i", ended.astype(int))
        self.reward, self.rng, self.at = array("d", reward), Random(0), 0

    def reset(self):
        self.at = self.start
        return self.at

    def step(self, action):
        draw = (self.at * self.actions + action) * self.each + self.rng.below(self.each)
        self.at = self.after[draw]
        return self.at, self.reward[draw], GOAL if self.ended[draw] else GOING


class Pen(World):
    """Roamer, written again so that it compiles. Its percept hides its pose, so it cannot be drawn."""

    def __init__(self, task):
        self.percepts, self.actions, self.edges = task.percepts, task.actions, array("d", task.edges)
        self.side, self.stride, self.turn = task.side, task.stride, task.turn
        self.rng, self.x, self.y, self.heading = Random(0), 0.0, 0.0, 0.0
        # The best of the policies that turn left below some distance, and otherwise go ahead.
        policies = ([int(p < near) for p in range(task.percepts)] for near in range(1, task.percepts))
        self.best = max(yardstick_baselines.lived(task, (0, 20), 0, 0, 0.0, 0, 0, p) for p in policies)

    def reset(self):
        self.x = self.y = self.side / 2
        self.heading = self.rng.uniform(0.0, math.tau)
        return self.look()

    def look(self):
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        wall = min((self.side * (cos > 0) - self.x) / cos, (self.side * (sin > 0) - self.y) / sin)
        distance, percept = self.rng.gauss(wall - 0.09, 0.015), 1
        for edge in range(len(self.edges)):
            percept += distance > self.edges[edge]
        return percept

    def step(self, action):
        turn, ahead = (0.0, 1.0, -1.0, 0.0)[action], (1.0, 0.0, 0.0, -0.5)[action] * self.rng.gauss(1.0, 0.1)
        self.heading += turn * self.turn * self.rng.gauss(1.0, 0.1) + self.rng.gauss(0.0, 0.03)
        x = self.x + ahead * self.stride * math.cos(self.heading)
        y = self.y + ahead * self.stride * math.sin(self.heading)
        if min(x, y) <= 0.09 or max(x, y) >= self.side - 0.09:
            return self.look() if action else 0, -2.0, GOING
        self.x, self.y = x, y
        return self.look(), ahead, GOING


class Disguised(World):
    """A world with its percepts and actions shuffled, and its rewards in other units."""

    def __init__(self, world, seed, has_ends):
        chance = random.Random(seed)
        self.world, self.percepts, self.actions = world, world.percepts, world.actions
        self.percept_of, self.action_of = integers(0), integers(0)
        self.percept_of.extend(chance.sample(range(world.percepts), world.percepts))
        self.action_of.extend(chance.sample(range(world.actions), world.actions))
        self.scale = 10 ** chance.uniform(-3, 3)
        self.offset = 0.0 if has_ends else chance.uniform(-10, 10)  # with ends, an offset changes the task
        self.earned = 0.0
        world.rng = Random(seed, WORLD)

    def reset(self):
        return self.percept_of[self.world.reset()]

    def step(self, action):
        after, reward, outcome = self.world.step(self.action_of[action])
        self.earned += reward
        return self.percept_of[after], (reward + self.offset) * self.scale, outcome


class Variant(NamedTuple):
    kind: str
    world: World
    budget: int

    @classmethod
    def of(cls, task):
        return cls(type(task).__name__, Pen(task) if isinstance(task, Roamer) else Drawn(task), task.budget)

    def share(self, build, seeds):
        """What a learner earns, as a share of what knowing the answer earns."""
        earned = []
        for seed in seeds:
            world = Disguised(self.world, seed, has_ends=self.kind == "Maze")
            learner = build(world.percepts, world.actions, Random(seed))
            Twin(Trial(world, learner), checked=False).run(self.budget)
            earned.append(world.earned)
        return np.mean(earned) / self.world.best


def shares(variants, build, seeds):
    """The mean share for each kind of task."""
    found = {}
    for variant in variants:
        found.setdefault(variant.kind, []).append(variant.share(build, seeds))
    return {kind: float(np.mean(each)) for kind, each in found.items()}
