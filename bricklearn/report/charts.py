"""The charts of one run, as the data that web/common/chart.js draws."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from bricklearn.playback.run_reader import RunReader
from bricklearn.playback.segments import UNNAMED
from bricklearn.report.bands import FEWEST_STEPS, moving_rate, numbers
from bricklearn.report.words import success_noun
from bricklearn.runs.totals import BEFORE_FIRST_STEP, Row

Chart = dict[str, Any]

ACTIONS = "actions"
THRESHOLDS = {"seen_above": "food seen", "near_above": "at arm's length"}


def thinned(reader: RunReader, most: int) -> list[Row]:
    gap = -(-len(reader.samples) // most) or 1
    return reader.samples[gap - 1 :: gap]


def worth_showing(totals: Sequence[Row]) -> list[str]:
    """For runs that ended on these totals: successes, and reward where that says something else."""
    if all(row["return"] == row["successes"] for row in totals):
        return ["successes"]
    return ["successes", "return"] if any(row["successes"] for row in totals) else ["return"]


def learning(reader: RunReader, most: int) -> dict[str, list[Chart]]:
    """For successes and for reward, the total so far and its rate."""
    noun = success_noun(reader.header["task"]["name"])[1].capitalize()
    measures = {
        "successes": (f"{noun} so far", f"{noun} per 100 actions", 100),
        "return": ("Reward so far", "Reward per action", 1),
    }
    rows = [BEFORE_FIRST_STEP, *thinned(reader, most), reader.latest]
    timed = reader.latest["seconds"] > 0
    across = numbers([row["seconds"] / 60 for row in rows]) if timed else _column(rows, "step")
    charts = {}
    for column, (total, rate, per) in measures.items():
        series = {"x": across, "y": _column(rows, column)}
        charts[column] = [{"up": total, "across": "robot minutes" if timed else ACTIONS, "series": [series]}]
        if reader.steps >= FEWEST_STEPS:
            series = moving_rate(reader.curve("step"), reader.curve(column), per)
            charts[column].append({"up": rate, "across": ACTIONS, "series": [series]})
    return charts


def rules_over_time(reader: RunReader, most: int) -> list[Chart]:
    rows = thinned(reader, most)
    charts = []
    for percept, rules in groupby(enumerate(reader.charted_rules), lambda entry: entry[1][0]):
        series = [
            {
                "name": reader.log.action_name(action),
                "x": _column(rows, "step"),
                "y": [row["strengths"][index] for row in rows],
            }
            for index, (_, action) in rules
        ]
        charts.append({"up": reader.log.percept_name(percept, UNNAMED), "across": ACTIONS, "series": series})
    return charts


def light(reader: RunReader, most: int) -> list[Chart]:
    counts, rows = reader.light_counts, thinned(reader, most)
    if not counts[1:].any():
        return []
    calibration, steps = reader.overview()["calibration"], _column(rows, "step")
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


def battery(reader: RunReader, most: int) -> list[Chart]:
    if "battery" not in reader.latest:
        return []
    rows = thinned(reader, most)
    faults = reader.events.of_kind("fault")[:most]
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
