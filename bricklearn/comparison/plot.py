"""Learning curves of a comparison."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from bricklearn.comparison.results import Result
from bricklearn.intervals import interquartile_mean

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000", "#999999")


def plot_curves(task: str, results: list[Result], path: Path) -> None:
    """The best few learners: their interquartile mean, in a band that holds the middle half of the seeds."""
    ranked = sorted(results, key=lambda each: (-each.typical_return.value, -each.episode_returns.mean()))
    shown = ranked[: len(COLOURS)]
    panels = {}
    if any(result.successes.any() for result in shown):
        panels["Successes so far"] = [result.success_curves for result in shown]
    else:
        panels["Mean return of an episode"] = [result.episode_return_curves for result in shown]
    if not all(np.array_equal(result.returns, result.successes) for result in shown):
        panels["Return so far"] = [result.return_curves for result in shown]

    figure = Figure(figsize=(3 + 4.5 * len(panels), 5), layout="constrained")
    for column, (label, curves) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(1, len(panels), column, xlabel="Actions", ylabel=label)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        for result, totals, colour in zip(shown, curves, COLOURS, strict=False):
            start: Any = "constant" if label.endswith(" so far") else "edge"  # a total starts at 0
            steps, totals = [0, *result.marks], np.pad(totals, ((0, 0), (1, 0)), start)
            axes.fill_between(steps, *np.percentile(totals, (25, 75), axis=0), color=colour, alpha=0.15, lw=0)
            axes.plot(steps, interquartile_mean(totals), color=colour, lw=2, label=result.learner)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=min(len(shown), 3), frameon=False
    )
    cut = f", best {len(shown)} of {len(results)} learners" if len(shown) < len(results) else ""
    figure.suptitle(
        f"{task} (simulated{cut})\nInterquartile mean and middle half of {len(shown[0].seeds):,} seeds",
        parse_math=False,
    )
    figure.savefig(path, dpi=130)
