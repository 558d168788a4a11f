"""Section 4.2: what the robot should do with nothing in sight, and what Profit Sharing learns to do."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from bricklearn.plans import Request, make_plan
from bricklearn.reproduce.findings import (
    Figure,
    Findings,
    Plot,
    Table,
    at_least,
    between,
    exactly,
    number,
    under,
)
from bricklearn.reproduce.lab import CLASSIC, Lab, SeedRun
from bricklearn.simulation import Simulation
from robot.tasks.forage.percepts import NOTHING
from robot.tasks.forage.world import MOVE, TURN, Forage

TITLE = "The LEGO robot with nothing in sight"
READING = (
    "Our simulator's `ideal` preset stands for the paper's simulation, and its `realistic` preset, with "
    "slip, noise and limited sight, for the real robot. The robot learns its commands and calibrates first.",
    "A mix chooses between Turn and Move at random with nothing in sight, moves at food seen, and uses the "
    "hand on food touched. Each is scored by the food that it collects per 1,000 actions, over 5,000. The "
    "best mix is chosen on one set of seeds, which the plot shows, and scored on another.",
    "Profit Sharing has roulette, a ratio of 1/3 and an initial weight of 0.1, and learns for 20,000 "
    "actions. Turn's share is its weight over that of Turn and Move together.",
    "For what is learned, we take Turn alone to mean a share of at least 0.9, and about equal 0.35 to 0.65.",
)

# What the paper says of each arena, and the range that bears it out: for the best mix, then for the learned.
ARENAS = {
    "ideal": (("Turn alone", exactly(1)), ("Turn alone", at_least(0.9))),
    "realistic": (("a mix", under(1)), ("about equal", between(0.35, 0.65))),
}
SEEDS = 100
SHARES = [tenths / 10 for tenths in range(1, 11)]
MARKS = LESSON, TRAINING = 1000, 20_000
LESSONS = 5  # long enough to show a mix that sometimes gets lost for good
INITIAL = 0.1
DECISIVE = 1e12  # a weight beside which the initial one counts for nothing


def run(lab: Lab) -> Findings:
    figures, harvests, learned = [], {}, {}
    for arena, (of_best, of_learned) in ARENAS.items():
        simulation = _simulation(arena, lab.seed)
        harvests[arena] = trials = _harvests(lab.for_tuning(), simulation, SHARES)
        best = max(SHARES, key=lambda share: fmean(trials[share]))
        foods = _harvests(lab, simulation, {best, 0.5, 1.0})
        learned[arena] = np.array(lab.each_seed(partial(_weights, simulation), SEEDS))
        early, late = _turn_shares(learned[arena]).T.tolist()
        figures += [
            Figure(f"robot/{arena}/best-mix", "Turn's share in the best mix", [best], *of_best),
            Figure(f"robot/{arena}/best-foods", "Foods that it collects, on other seeds", foods[best]),
            Figure(f"robot/{arena}/even-foods", "Foods that an even mix collects", foods[0.5]),
            Figure(f"robot/{arena}/turn-foods", "Foods that Turn alone collects", foods[1.0]),
            Figure(
                f"robot/{arena}/ps-early", f"Profit Sharing: Turn's share after {LESSON:,} actions", early
            ),
            Figure(f"robot/{arena}/ps", f"The same after {TRAINING:,}", late, *of_learned),
        ]
    caption = (
        "Above, the food that each mix collects: the mean, in a band that holds the middle half of the "
        "seeds. Below, the mix that Profit Sharing arrives at, seed by seed."
    )
    remarks = ["Profit Sharing credits the last action before food comes into view, which is usually a Turn."]
    return Findings(
        figures, [Plot("robot", caption, partial(_draw, harvests, learned))], [_table(learned)], remarks
    )


def _simulation(arena: str, seed: int) -> Simulation:
    """With the preset alone: a settings file in the user's folder must not change the experiment."""
    config = Path(__file__).with_name("arenas") / f"{arena}.toml"
    plan = make_plan(Request("forage", seed=seed, config=config))
    return Simulation(plan, Simulation(plan).set_up(seed)[1])  # one calibration, as the paper's one robot had


def _harvests(lab: Lab, simulation: Simulation, shares: Iterable[float]) -> dict[float, list[float]]:
    return {share: lab.each_seed(partial(_foods, simulation, share), SEEDS) for share in shares}


def _foods(simulation: Simulation, share: float, seed: int) -> float:
    seed_run = SeedRun(simulation.world, CLASSIC, seed)
    nothing, seen, touched = (1 - share, share, 0), (1, 0, 0), (0, 0, 1)
    seed_run.set_weights([DECISIVE * weight for weight in nothing + seen + touched])
    return seed_run.examine(steps=LESSONS * LESSON, world=seed_run.world).successes / LESSONS


def _weights(simulation: Simulation, seed: int) -> list[np.ndarray]:
    """What Profit Sharing has learned at each mark: a row a percept, a column an action."""
    seed_run, tables = SeedRun(simulation.world, f"{CLASSIC},initial={INITIAL}", seed), []
    for mark in MARKS:
        seed_run.train(steps=mark - seed_run.trial.steps)
        tables.append(INITIAL + np.reshape(seed_run.learner.memory()["credit"], (Forage.percepts, -1)))
    return tables


def _turn_shares(weights: np.ndarray) -> np.ndarray:
    """By seed and mark."""
    turn, move = weights[..., NOTHING, TURN], weights[..., NOTHING, MOVE]
    return turn / (turn + move)


def _table(learned: dict[str, np.ndarray]) -> Table:
    rows = [
        [arena, percept, *(number(weight, 3) for weight in row)]
        for arena, weights in learned.items()
        for percept, row in zip(Forage.percept_names, weights[:, -1].mean(axis=0), strict=True)
    ]
    caption = f"The mean weights that Profit Sharing has learned after {TRAINING:,} actions."
    return Table(caption, ["Arena", "Percept", *Forage.action_names], rows)


def _draw(harvests: dict[str, dict[float, list[float]]], learned: dict[str, np.ndarray], figure: Any) -> None:
    figure.set_figheight(5)
    panels = figure.subplots(2, len(ARENAS), sharex=True, sharey="row", height_ratios=(3, 2))
    for (above, below), arena in zip(panels.T, ARENAS, strict=True):
        foods = np.array(list(harvests[arena].values()))
        above.plot(SHARES, foods.mean(axis=1), marker="o")
        above.fill_between(SHARES, *np.percentile(foods, (25, 75), axis=1), alpha=0.15, lw=0)
        above.set_title(f"The {arena} arena")
        labels = [f"After {mark:,} actions" for mark in MARKS]
        below.hist(_turn_shares(learned[arena]), bins=20, range=(0, 1), color=("C1", "C2"), label=labels)
        below.set_xlabel("Turn's share with nothing in sight")
    panels[0, 0].set(ylabel=f"Foods per {LESSON:,} actions", ylim=(0, None))
    panels[1, 0].set_ylabel("Seeds")
    panels[1, 0].legend(loc="upper left")
