"""Section 4.2: what the robot should do with nothing in sight, and what Profit Sharing learns to do."""

from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from bricklearn.plans import Request, make_plan
from bricklearn.reproduce.findings import Figure, Findings, Plot, Range, at_least, between, over
from bricklearn.reproduce.lab import CLASSIC, Lab, Pupil
from bricklearn.simulation import Simulation
from robot.percepts import NOTHING
from robot.tasks.forage import MOVE, TURN

TITLE = "The LEGO robot with nothing in sight"
READING = (
    "Our simulator's `ideal` preset stands for the paper's simulation, and its `realistic` preset, with slip, "
    "noise and limited sight, for the real robot. The robot learns its commands and calibrates first.",
    "A mix chooses between Turn and Move at random with nothing in sight, moves at food seen, and uses the "
    "hand on food touched. Each is scored by the food that it collects in 1,000 actions.",
    "Profit Sharing has roulette, a ratio of 1/3 and an initial weight of 0.1, and learns for 20,000 actions. "
    "Turn's share is its credit over that of Turn and Move together.",
    "We take Turn alone to mean a share of at least 0.9, and about equal to mean 0.35 to 0.65.",
)

ARENAS: dict[str, tuple[str, Range]] = {
    "ideal": ("Turn alone", at_least(0.9)),
    "realistic": ("about equal", between(0.35, 0.65)),
}
SEEDS = 100
SHARES = [tenths / 10 for tenths in range(1, 11)]
LESSON, TRAINING = 1000, 20_000
DECISIVE = 1e12  # a weight beside which the initial one counts for nothing


def run(lab: Lab) -> Findings:
    figures, harvests, learned = [], {}, {}
    for arena, (paper, claim) in ARENAS.items():
        simulation = _simulation(arena, lab.seed)
        foods = {share: lab.each_seed(partial(_foods, simulation, share), SEEDS) for share in SHARES}
        best = max(SHARES, key=lambda share: fmean(foods[share]))
        shares = lab.each_seed(partial(_learned_share, simulation), SEEDS)
        harvests[arena], learned[arena] = foods, shares
        figures += [
            Figure(f"robot/{arena}/best-mix", "Turn's share in the best mix", [best], paper, claim),
            Figure(f"robot/{arena}/best-mix-foods", "Foods that it collects", foods[best]),
            Figure(f"robot/{arena}/turn-foods", "Foods that Turn alone collects", foods[1.0]),
            Figure(f"robot/{arena}/ps", "Turn's share as Profit Sharing learns it", shares, paper, claim),
        ]
    caption = (
        "Above, the food that each mix collects: the mean, in a band that holds the middle half of the seeds. "
        "Below, the mix that Profit Sharing arrives at, seed by seed."
    )
    return Findings(figures, [Plot("robot", caption, partial(_draw, harvests, learned))])


def _simulation(arena: str, seed: int) -> Simulation:
    """With the preset alone: a settings file in the user's folder must not change the experiment."""
    config = Path(__file__).with_name("arenas") / f"{arena}.toml"
    return Simulation(make_plan(Request("forage", seed=seed, config=config)))


def _foods(simulation: Simulation, share: float, seed: int) -> int:
    pupil = Pupil(simulation.world, CLASSIC, seed)
    nothing, seen, touched = (1 - share, share, 0), (1, 0, 0), (0, 0, 1)
    pupil.set_weights([DECISIVE * weight for weight in nothing + seen + touched])
    return pupil.examine(steps=LESSON, world=pupil.world).successes


def _learned_share(simulation: Simulation, seed: int) -> float:
    pupil = Pupil(simulation.world, CLASSIC, seed)
    pupil.train(steps=TRAINING)
    turn, move = (pupil.learner.strength(NOTHING, action) for action in (TURN, MOVE))
    return turn / (turn + move) if turn + move else 0.5


def _draw(harvests: dict[str, dict[float, list[int]]], learned: dict[str, list[float]], figure: Any) -> None:
    figure.set_figheight(5)
    panels = figure.subplots(2, len(ARENAS), sharex=True, sharey="row", height_ratios=(3, 2))
    for (above, below), arena in zip(panels.T, ARENAS, strict=True):
        foods = np.array(list(harvests[arena].values()))
        above.plot(SHARES, foods.mean(axis=1), marker="o")
        above.fill_between(SHARES, *np.percentile(foods, (25, 75), axis=1), alpha=0.15, lw=0)
        above.set_title(f"The {arena} arena")
        below.hist(learned[arena], bins=20, range=(0, 1), color="C1")
        below.set_xlabel("Turn's share with nothing in sight")
    panels[0, 0].set(ylabel=f"Foods in {LESSON:,} actions", ylim=(0, None))
    panels[1, 0].set_ylabel("Seeds")
