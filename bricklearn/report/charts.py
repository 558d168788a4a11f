"""The charts of one run, as the data that web/chart.js draws."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from bricklearn.playback.run_reader import RunReader
from bricklearn.playback.totals import BEFORE_FIRST_STEP, Row
from bricklearn.report.curves import FEWEST_STEPS, moving_rate, numbers
from bricklearn.report.words import success_noun

Chart = dict[str, Any]

ACTIONS = "actions"
THRESHOLDS = {"seen_above": "food seen", "near_above": "at arm's length"}


def thinned(recording: RunReader, most: int) -> list[Row]:
    gap = -(-len(recording.samples) // most) or 1
    return recording.samples[gap - 1 :: gap]


def worth_showing(totals: Sequence[Row]) -> list[str]:
    """For runs that ended on these totals: successes, and reward where that says something else."""
    if all(row["return"] == row["successes"] for row in totals):
        return ["successes"]
    return ["successes", "return"] if any(row["successes"] for row in totals) else ["return"]


def learning(recording: RunReader, most: int) -> dict[str, list[Chart]]:
    """For successes and for reward, the total so far and its rate."""
    noun = success_noun(recording.header["task"]["name"])[1].capitalize()
    measures = {
        "successes": (f"{noun} so far", f"{noun} per 100 actions", 100),
        "return": ("Reward so far", "Reward per action", 1),
    }
    rows = [BEFORE_FIRST_STEP, *thinned(recording, most), recording.latest]
    timed = recording.latest["seconds"] > 0
    across = numbers([row["seconds"] / 60 for row in rows]) if timed else _column(rows, "step")
    charts = {}
    for column, (total, rate, per) in measures.items():
        series = {"x": across, "y": _column(rows, column)}
        charts[column] = [{"up": total, "across": "robot minutes" if timed else ACTIONS, "series": [series]}]
        if recording.steps >= FEWEST_STEPS:
            series = moving_rate(recording.curve("step"), recording.curve(column), per)
            charts[column].append({"up": rate, "across": ACTIONS, "series": [series]})
    return charts


def rules_over_time(recording: RunReader, most: int) -> list[Chart]:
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


def light(recording: RunReader, most: int) -> list[Chart]:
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


def battery(recording: RunReader, most: int) -> list[Chart]:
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
