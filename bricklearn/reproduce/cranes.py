"""Section 4.4 and Fig. 10: three cranes learn who gives way."""

from functools import partial
from statistics import fmean, median_low
from typing import Any, cast

from bricklearn.reproduce.findings import Figure, Findings, Plot, at_most, between, exactly, under
from bricklearn.reproduce.lab import CLASSIC, Freezable, Lab, SeedRun
from learner.loop import Trial
from sim.worlds.cranes import LEARNER as BEST
from sim.worlds.cranes import Cranes
from sim.worlds.yard.control import fewest_ticks, follow_rule
from sim.worlds.yard.rails import CRANES, HOIST_TICKS, LAST_ADDRESS, TASKS, TICKS_PER_MINUTE, Yard

TITLE = "Three cranes (Fig. 10)"
READING = (
    "A crane moves one address in 6 seconds, and lifts or lowers in 36. We chose that hoist time to put the "
    "rule near 40 minutes, so the rule's figure confirms nothing.",
    "Cranes start at 20, 50 and 80, and stay 3 apart. All tasks wait from the start, and each goes to the "
    "nearest idle crane that can reach both its ends.",
    "Two cranes are in conflict when they head at each other with no room, even with an idle one between. "
    "A retreat pushes any crane that is not hoisting; an advance pushes an idle one.",
    "Once one crane advances and the other retreats, that stands until either arrives, unless redrawn.",
    "A crane perceives on which side the other is, whether each is loaded, and its own task. It is paid 1 on "
    "arriving at a source or a destination.",
    "The standing agreement and the knowledge of its own task were chosen because they help the learners. "
    "The rows ending in `-load` and `-redrawn` show how much, and the verdicts rest on both.",
    "Profit Sharing has roulette and an initial weight of 0.1. Scores cover the last 100 of 5,000 batches.",
    f"Our best learner is `{BEST}`, with the same percepts and reward. It was tuned on seeds from 1000.",
)

PS = f"{CLASSIC},ratio=0.5"
PAPER_RULE, PAPER_PS = 40.5, 33.4
SEEDS, FEW_SEEDS = 100, 20
EARLY, BATCHES, SCORED = 10, 5000, 100


def run(lab: Lab) -> Findings:
    unfinished: list[float] = []

    def minutes(
        task: str, learner: str, seeds: int = SEEDS, start: int = BATCHES - SCORED, count: int = SCORED
    ) -> list[float]:
        times, missed = zip(*lab.each_seed(partial(_score, task, learner, start, count), seeds), strict=True)
        unfinished.extend(missed)
        return list(times)

    rule, ps, best = follow_rule(Yard()) / TICKS_PER_MINUTE, minutes("cranes", PS), minutes("cranes", BEST)
    figures = [
        Figure("cranes/rule", "The priority rule: minutes for a batch", [rule], PAPER_RULE),
        Figure("cranes/optimum", "The best decisions, by exact search", [fewest_ticks() / TICKS_PER_MINUTE]),
        Figure("cranes/ps", "Profit Sharing: minutes for a batch", ps, PAPER_PS, at_most(35)),
        Figure(
            "cranes/ps-beats-rule",
            "Profit Sharing: minutes more than the rule",
            [time - rule for time in ps],
            round(PAPER_PS - PAPER_RULE, 1),
            under(0),
        ),
        Figure(
            "cranes/ps-lucky", "Share of its seeds that reach the paper's time", [t <= PAPER_PS for t in ps]
        ),
        Figure(
            "cranes/ps-early",
            "Profit Sharing after 10 batches, beside the end of the paper's axis",
            minutes("cranes", PS, start=EARLY, count=1),
            "about 110",
            between(80, 110),
        ),
        Figure("cranes/ps-load", "Profit Sharing, blind to its own task", minutes("cranes:sees=load", PS)),
        Figure(
            "cranes/ps-redrawn",
            "Profit Sharing, blind to its own task and choosing again at every tick",
            minutes("cranes:sees=load,held=false", PS, FEW_SEEDS),
        ),
        Figure(
            "cranes/best", "Our best learner: minutes for a batch", best, PAPER_PS, target=under(PAPER_PS)
        ),
        Figure(
            "cranes/best-load", "Our best learner, blind to its own task", minutes("cranes:sees=load", BEST)
        ),
        Figure(
            "cranes/unfinished", "Share of all scored batches cut off", [fmean(unfinished)], target=exactly(0)
        ),
    ]
    films = {
        f"Profit Sharing after {EARLY} batches": _film(PS, EARLY, _median_seed(lab, ps)),
        f"Profit Sharing after {BATCHES:,} batches": _film(PS, BATCHES, _median_seed(lab, ps)),
        f"Our best learner after {BATCHES:,} batches": _film(BEST, BATCHES, _median_seed(lab, best)),
    }
    caption = (
        "Our Fig. 10, for each learner on the seed with its median score. "
        "A letter marks where that task's coil is lifted, and a thick line a loaded crane."
    )
    remarks = [
        "The reward knows nothing of time, so Profit Sharing soon settles on who gives way, with little "
        "pressure towards a quick order. The paper's figure is the mean of five seeds.",
    ]
    return Findings(figures, [Plot("fig10", caption, partial(_draw, films))], remarks=remarks)


def _score(task: str, learner: str, start: int, count: int, seed: int) -> tuple[float, float]:
    """The mean minutes of `count` batches after the first `start`, and the share of them cut off."""
    seed_run = SeedRun(task, learner, seed)
    world = cast(Cranes, seed_run.world)
    seed_run.train(start)
    before = world.ticks
    score = seed_run.train(count)
    return (world.ticks - before) / count / TICKS_PER_MINUTE, score.unfinished


class FilmedYard(Yard):
    def __init__(self) -> None:
        super().__init__()
        self.frames: list[list[tuple[int, int, int]]] = []

    def move(self, left_action: int, right_action: int) -> None:
        self.frames.append([(crane.place, crane.leg, crane.hoisting) for crane in self.cranes])
        super().move(left_action, right_action)


def _median_seed(lab: Lab, scores: list[float]) -> int:
    return lab.seeds(len(scores))[scores.index(median_low(scores))]


def _film(learner: str, batches: int, seed: int) -> FilmedYard:
    """One more batch, after that much training."""
    seed_run = SeedRun("cranes", learner, seed)
    seed_run.train(batches)
    world = cast(Cranes, seed_run.fresh_world())
    world.yard = yard = FilmedYard()
    Trial(world, Freezable(seed_run.learner, seed_run.rng, frozen=True)).run_episodes(1, world.limit)
    return yard


def _draw(films: dict[str, FilmedYard], figure: Any) -> None:
    figure.set_figheight(8)
    panels = figure.subplots(len(films), sharex=True)
    for axes, (subject, yard) in zip(panels, films.items(), strict=True):
        minutes = [tick / TICKS_PER_MINUTE for tick in range(yard.ticks)]
        for number in range(CRANES):
            path, colour = [frame[number] for frame in yard.frames], f"C{number}"
            axes.plot(minutes, [place for place, *_ in path], colour, lw=1, label=f"Crane {number + 1}")
            axes.plot(minutes, [place if leg & 1 else None for place, leg, _ in path], colour, lw=2.5)
            for minute, (place, leg, hoisting) in zip(minutes, path, strict=True):
                if hoisting == HOIST_TICKS // 2 and not leg & 1:
                    ring = {"boxstyle": "circle,pad=0.12", "facecolor": "white", "edgecolor": colour}
                    axes.text(minute, place, TASKS[leg // 2], size=8, ha="center", va="center", bbox=ring)
        title = f"{subject}: {yard.ticks / TICKS_PER_MINUTE:g} minutes"
        axes.set(title=title, ylabel="Address", ylim=(0, LAST_ADDRESS + 3))
    panels[-1].set_xlabel("Minutes")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=CRANES)
