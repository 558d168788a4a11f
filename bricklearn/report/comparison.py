"""Several runs on the same axes. Those that differ only by chance are averaged."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from bricklearn.report.charts import Chart, worth_showing
from bricklearn.report.curves import Series, mean_of
from bricklearn.report.study import Study
from bricklearn.report.words import figure, success_noun


def compare(studies: Sequence[Study]) -> list[dict[str, Any]]:
    """For each task, its scores in words, and its learning curves."""
    tasks: dict[str, list[Study]] = defaultdict(list)
    for study in studies:
        if study.totals["step"]:
            tasks[study.settings["task"]].append(study)
    return [
        {"task": task, "sentences": _scores(runs), "charts": _overlay(runs)} for task, runs in tasks.items()
    ]


def _scores(studies: list[Study]) -> list[str]:
    """Per action, since the runs may differ in length."""
    counts = any(study.totals["successes"] for study in studies)
    total, noun = ("successes", success_noun(studies[0].task)[1]) if counts else ("return", "reward")
    groups: dict[str, list[float]] = defaultdict(list)
    for study, label in zip(studies, _labels(studies), strict=True):
        groups[label].append(1000 * study.totals[total] / study.totals["step"])
    return [
        f"The learner {label} brought {figure(fmean(scores))} {noun} per 1,000 actions"
        + (
            f" on average, from {figure(min(scores))} to {figure(max(scores))} over {len(scores)} runs."
            if scores[1:]
            else ", in one run."
        )
        for label, scores in groups.items()
    ]


def _overlay(studies: list[Study]) -> list[Chart]:
    labels = _labels(studies)
    lines: dict[tuple[str, str], dict[str, list[Series]]] = defaultdict(
        lambda: {label: [] for label in labels}
    )
    for total in worth_showing([study.totals for study in studies]):
        for study, label in zip(studies, labels, strict=True):
            for chart in study.curves[total]:
                lines[chart["up"], chart["across"]][label] += chart["series"]
    return [
        {
            "up": up,
            "across": across,
            "series": [
                series | {"colour": f"var(--hue-{index % 7})"}
                for index, (label, runs) in enumerate(groups.items())
                for series in _summed_up(label, runs)
            ],
        }
        for (up, across), groups in lines.items()
    ]


def _labels(studies: list[Study]) -> list[str]:
    """What tells each run's group from the others: the learner, by as few options as will do, and more."""
    options = [set(study.settings["learner"].partition(":")[2].split(",")) for study in studies]
    several_backends = len({study.backend for study in studies}) > 1
    first_with = {study.conditions: study.name for study in reversed(studies)}
    labels = []
    for study, own in zip(studies, options, strict=True):
        rivals = [
            other for rival, other in zip(studies, options, strict=True) if rival.learner == study.learner
        ]
        special = ",".join(sorted(own - set.intersection(*rivals)))
        label = f"{study.learner}:{special}" if special else study.learner
        if study.pretrained:
            label += " from earlier rules"
        if several_backends:
            label += f" on {study.backend}"
        if len(first_with) > 1:
            label += f" (settings as in {first_with[study.conditions]})"
        labels.append(label)
    return labels


def _summed_up(label: str, runs: list[Series]) -> list[Series]:
    if len(runs) < 2:
        return [run | {"name": label} for run in runs]
    faint = [{"x": run["x"], "y": run["y"], "faint": True} for run in runs]
    return [*faint, mean_of(runs) | {"name": f"{label}, mean of {len(runs)}"}]
