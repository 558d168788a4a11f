"""The charts of one run, as the data that web/chart.js draws."""

from itertools import groupby
from typing import Any

import numpy as np

from bricklearn.playback.recording import Recording
from bricklearn.playback.totals import BEFORE_FIRST_STEP, Row
from bricklearn.report.curves import FEWEST_STEPS, moving_rate, numbers
from bricklearn.report.words import success_noun

Chart = dict[str, Any]

ACTIONS = "actions"
THRESHOLDS = {"seen_above": "food seen", "near_above": "at arm's length"}


def thinned(recording: Recording, most: int) -> list[Row]:
    gap = -(-len(recording.samples) // most) or 1
    return recording.samples[gap - 1 :: gap]


def learning(recording: Recording, most: int) -> list[Chart]:
    """The total so far, and its rate; of successes, and of reward where that says something else."""
    latest, noun = recording.latest, success_noun(recording.header["task"]["name"])[1]
    measures = []
    if latest["successes"] or not latest["return"]:
        measures.append(
            ("successes", f"{noun.capitalize()} so far", f"{noun.capitalize()} per 100 actions", 100)
        )
    if latest["return"] != latest["successes"]:
        measures.append(("return", "Reward so far", "Reward per action", 1))
    rows, charts = [BEFORE_FIRST_STEP, *thinned(recording, most), latest], []
    for column, total, rate, per in measures:
        timed = latest["seconds"] > 0
        across = numbers([row["seconds"] / 60 for row in rows]) if timed else _column(rows, "step")
        series = {"x": across, "y": _column(rows, column)}
        charts.append({"up": total, "across": "robot minutes" if timed else ACTIONS, "series": [series]})
        if recording.steps >= FEWEST_STEPS:
            series = moving_rate(recording.curve("step"), recording.curve(column), per)
            charts.append({"up": rate, "across": ACTIONS, "series": [series]})
    return charts


def rules_over_time(recording: Recording, most: int) -> list[Chart]:
    rows = thinned(recording, most)
    charts = []
    for percept, rules in groupby(enumerate(recording.tracked), lambda entry: entry[1][0]):
        series = [
            {
                "name": recording.action_name(action),
                "x": _column(rows, "step"),
                "y": [row["strengths"][index] for row in rows],
            }
            for index, (_, action) in rules
        ]
        charts.append({"up": recording.percept_name(percept), "across": ACTIONS, "series": series})
    return charts


def light(recording: Recording, most: int) -> list[Chart]:
    counts, rows = recording.light_counts, thinned(recording, most)
    if not counts[1:].any():
        return []
    calibration, steps = recording.header.get("calibration"), _column(rows, "step")
    series = [{"name": "reading", "x": steps, "y": _column(rows, "light"), "thin": True}]
    marks = []
    if isinstance(calibration, dict) and all(
        isinstance(calibration.get(name), int | float) for name in ("dark", *THRESHOLDS)
    ):
        for name, meaning in THRESHOLDS.items():
            level = numbers([row.get("dark", calibration["dark"]) + calibration[name] for row in rows])
            series.append({"name": meaning, "x": steps, "y": level, "dashed": True})
            marks.append({"x": calibration["dark"] + calibration[name], "name": meaning, "labelled": True})
    seen = counts[: np.flatnonzero(counts)[-1] + 2]
    shares = numbers(100 * seen / counts.sum())
    spread = {"x": list(range(len(seen))), "y": shares, "low": [0] * len(seen), "high": shares}
    return [
        {"up": "Light", "across": ACTIONS, "series": series},
        {"up": "Share of all readings, %", "across": "light", "series": [spread], "marks": marks},
    ]


def battery(recording: Recording, most: int) -> list[Chart]:
    if "battery" not in recording.latest:
        return []
    rows = thinned(recording, most)
    faults = recording.happenings.of_kind("fault")[:most]
    return [
        {
            "up": "Battery, volts",
            "across": ACTIONS,
            "series": [{"x": _column(rows, "step"), "y": _column(rows, "battery")}],
            "marks": [{"x": fault["step"], "name": str(fault.get("kind"))} for fault in faults],
        }
    ]


def _column(rows: list[Row], name: str) -> list[Any]:
    return [row.get(name) for row in rows]
