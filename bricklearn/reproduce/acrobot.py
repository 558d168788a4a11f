"""Section 4.1 and Fig. 8: RPM, Profit Sharing and SGA swing up the acrobot, on three partitions."""

from functools import partial
from statistics import median
from typing import Any

import numpy as np

from bricklearn.reproduce.findings import Figure, Findings, Plot, at_most, exactly, under
from bricklearn.reproduce.lab import CLASSIC, Lab, Pupil

TITLE = "The acrobot (Fig. 8)"
READING = (
    "An action is one Runge-Kutta step of 0.2 s, as in Gymnasium. The paper names no step or integrator, and "
    "the numbers depend greatly on both.",
    "The goal pays 1 and nothing else pays. Training is 100,000 actions, and abandons an episode at 9,000.",
    "Each seed is then scored on 5 episodes with learning off, cut off at 10,000 actions. RPM follows its "
    "best saved policy; the others choose as they did in training.",
    "Profit Sharing has roulette, a ratio of 1/3 and an initial weight of 0.1. RPM starts again after 3,000 "
    "actions without a reward, and whenever it has converged. The paper gives no settings for SGA, so we show "
    "`sga:alpha=0.1,gamma=0.9` and the tuned `sga:alpha=1,gamma=0.99`.",
    "At one-tenth torque a start is within 0.05 of rest. A policy counts as rational if it reaches the goal "
    "from 50 starts in a row, each within 20,000 actions.",
)

PARTITIONS = {"2-3": "angles=2,speeds=3", "6-9": "angles=6,speeds=9", "12-18": "angles=12,speeds=18"}
TASK = "acrobot:start=0,cost=0,limit=9000,"
WEAK_TASK = "acrobot:torque=0.1,start=0.05,cost=0,limit=20000," + PARTITIONS["2-3"]
LEARNERS = {
    "rpm": ("RPM", "rpm:confirm=1,starts=1000000"),
    "ps": ("Profit Sharing", CLASSIC),
    "sga": ("SGA", "sga:alpha=0.1,gamma=0.9"),
    "sga-tuned": ("SGA, tuned", "sga:alpha=1,gamma=0.99"),
}
SEEDS = 100
MARKS = (0, 5_000, 10_000, 20_000, 40_000, 60_000, 80_000, 100_000)
EXAM_EPISODES, EXAM_LIMIT = 5, 10_000
WEAK_STARTS = 50

Curves = dict[tuple[str, str], np.ndarray]  # by learner and partition: a row a seed, a column a mark


def run(lab: Lab) -> Findings:
    curves = {
        (name, partition): np.array(lab.each_seed(partial(_curve, name, partition), SEEDS))
        for name in LEARNERS
        for partition in PARTITIONS
    }
    scores = {key: curve[:, -1].tolist() for key, curve in curves.items()}
    quickest = min(map(median, scores.values()))
    figures = [figure for partition in PARTITIONS for figure in _figures(partition, scores)]
    figures += [
        Figure("acrobot/quickest", "The least of those medians", [quickest], "axis ends at 35", at_most(35)),
        Figure(
            "acrobot/weak/rational",
            "One-tenth torque, 2-3: share of random deterministic policies that are rational",
            lab.each_seed(_random_policy_is_rational, SEEDS),
            paper="none exists",
            claim=exactly(0),
        ),
    ]
    caption = f"Our Fig. 8: the median over {SEEDS} seeds, in a band that holds the middle half of them."
    remarks = [
        "The paper's curves could not be read, only its order of merit and its axes, whose units are unclear.",
        "At a ratio that meets the theorem, credit reaches a few steps of an episode of over a thousand.",
    ]
    return Findings(figures, [Plot("fig8", caption, partial(_draw, curves))], remarks=remarks)


def _curve(name: str, partition: str, seed: int) -> list[float]:
    pupil = Pupil(TASK + PARTITIONS[partition], LEARNERS[name][1], seed)
    curve = []
    for mark in MARKS:
        pupil.train(steps=mark - pupil.trial.steps)
        episodes = EXAM_EPISODES if mark == MARKS[-1] else 1
        curve.append(pupil.examine(episodes, greedy=name == "rpm", limit=EXAM_LIMIT).steps_per_episode)
    return curve


def _figures(partition: str, scores: dict[tuple[str, str], list[float]]) -> list[Figure]:
    def ratio(winner: str, loser: str, bound: float) -> Figure:
        about = f"{LEARNERS[winner][0]} over {LEARNERS[loser][0]}: ratio of those medians"
        value = median(scores[winner, partition]) / median(scores[loser, partition])
        return Figure(f"acrobot/{winner}-beats-{loser}/{partition}", about, [value], "better", under(bound))

    medians = [
        Figure(
            f"acrobot/{name}/{partition}",
            f"{title}: median actions to the goal",
            scores[name, partition],
            target=at_most(600) if name == "rpm" else None,
            average=median,
        )
        for name, (title, _) in LEARNERS.items()
    ]
    return [*medians, ratio("rpm", "ps", 0.5), ratio("ps", "sga-tuned", 1)]


def _random_policy_is_rational(seed: int) -> bool:
    pupil = Pupil(WEAK_TASK, CLASSIC, seed)
    pupil.set_weights([pupil.rng.random() for _ in range(pupil.world.percepts * pupil.world.actions)])
    return all(pupil.examine(1, greedy=True).successes for _ in range(WEAK_STARTS))


def _draw(curves: Curves, figure: Any) -> None:
    panels = figure.subplots(1, len(PARTITIONS), sharey=True)
    thousands = np.array(MARKS) / 1000
    for axes, partition in zip(panels, PARTITIONS, strict=True):
        for name, (title, _) in LEARNERS.items():
            low, middle, high = np.percentile(curves[name, partition], (25, 50, 75), axis=0)
            axes.plot(thousands, middle, label=title)
            axes.fill_between(thousands, low, high, alpha=0.12, lw=0)
        axes.set(title=f"Partition {partition}", xlabel="Training actions (thousands)", yscale="log")
    ticks = (200, 500, 1000, 2000, 5000, 10_000)
    panels[0].set_yticks(ticks, [f"{tick:,}" for tick in ticks])
    panels[0].set_ylabel("Actions to the goal")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(LEARNERS))
