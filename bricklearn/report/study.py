"""All that the report says about one run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bricklearn.playback.run_reader import RunReader
from bricklearn.playback.totals import Row
from bricklearn.report import charts, words
from learner.contracts import NO_ACTION
from robot.wheeled.commands import spell

# What a report has room for; several runs share it.
FRAMES = 4000
POINTS = 4000  # of a curve
LISTED_PERCEPTS, LISTED_ACTIONS, LISTED_FAULTS = 24, 9, 30


class Rule(NamedTuple):
    percept: str
    visits: int
    best: str | None
    strengths: list[str]


@dataclass(frozen=True)
class Study:
    name: str
    task: str
    learner: str
    backend: str
    seed: int
    settings: dict[str, str]
    pretrained: bool
    conditions: str  # equal for runs in the same world
    totals: Row
    curves: dict[str, list[charts.Chart]]
    figures: dict[str, str]
    headlines: list[str]  # the figures worth showing
    sentences: list[str]
    actions: list[str]
    probes: list[dict[str, str]]
    rules: list[Rule]
    percepts_left_out: int
    faults: list[dict[str, Any]]
    fault_count: int
    lowest_battery: float
    data: dict[str, Any]  # for the page's script


def study(folder: Path, share: float) -> Study:
    """`share` is the part of the report's room that this run may take."""
    recording = RunReader(folder)
    recording.refresh()
    header, points = recording.header, min(int(POINTS * share), 1024)
    actions = range(min(recording.log.actions, LISTED_ACTIONS))
    rules, curves = _rules(recording, actions), charts.learning(recording, points)
    figures = _figures(recording)
    return Study(
        name=folder.resolve().name,
        task=header["task"]["name"],
        learner=header["learner"]["name"],
        backend=header["backend"],
        seed=header["seed"],
        settings={part: words.spell_choice(header[part]) for part in ("task", "learner")},
        pretrained=bool(header.get("start")),
        conditions=json.dumps([header["task"], header.get("settings")], sort_keys=True),
        totals=recording.latest,
        curves=curves,
        figures={name: text for name, (text, _) in figures.items()},
        headlines=[name for name, (_, telling) in figures.items() if telling],
        sentences=words.tell(recording),
        actions=[recording.action_name(action) for action in actions],
        probes=[_probe(event) for event in recording.happenings.of_kind("probe")],
        rules=rules,
        percepts_left_out=max(int(np.count_nonzero(recording.visits)) - len(rules), 0),
        faults=recording.happenings.of_kind("fault")[:LISTED_FAULTS],
        fault_count=recording.happenings.counts["fault"],
        lowest_battery=recording.lowest_battery,
        data={
            "run": recording.overview(),
            "reels": [_trimmed(reel, recording) for reel in _reels(recording, int(FRAMES * share))],
            "charts": {
                "learning": [
                    chart for total in charts.worth_showing([recording.latest]) for chart in curves[total]
                ],
                "rules": charts.rules_over_time(recording, points // 4),
                "light": charts.light(recording, points),
                "battery": charts.battery(recording, points // 4),
            },
        },
    )


def _figures(recording: RunReader) -> dict[str, tuple[str, bool]]:
    """By name, each as text, and whether it says anything that the others do not."""
    latest, noun = recording.latest, words.success_noun(recording.header["task"]["name"])[1]
    figures = {
        "actions": (f"{recording.steps:,}", True),
        noun: (f"{latest['successes']:,}", latest["successes"] > 0 or noun == "foods"),
        "episodes": (f"{latest['episodes']:,}", latest["episodes"] != latest["successes"]),
        "total reward": (words.figure(latest["return"]), latest["return"] != latest["successes"]),
    }
    if latest["seconds"]:
        figures["robot minutes"] = (words.figure(latest["seconds"] / 60), True)
    return figures


def _probe(event: dict[str, Any]) -> dict[str, str]:
    output = event.get("output")
    legible = isinstance(output, dict) and all(isinstance(sign, int) for sign in output.values())
    return {
        "sought": str(event.get("sought")).capitalize(),
        "output": spell(event["output"]) if legible else "?",
        "verdict": f"{'Yes' if event.get('verdict') else 'No'}: {event.get('reason')}",
    }


def _rules(recording: RunReader, actions: range) -> list[Rule]:
    """Every percept of a small table; of a large one, those met most."""
    learner, visits = recording.learner, recording.visits
    percepts: Any = range(len(visits))
    if len(visits) > LISTED_PERCEPTS:
        percepts = np.argsort(-visits, kind="stable")[
            : min(LISTED_PERCEPTS, np.count_nonzero(visits))
        ].tolist()
    return [
        Rule(
            recording.percept_name(percept),
            int(visits[percept]),
            None if (best := learner.best(percept)) == NO_ACTION else recording.action_name(best),
            [words.figure(learner.strength(percept, action)) for action in actions],
        )
        for percept in percepts
    ]


def _trimmed(reel: dict[str, Any], recording: RunReader) -> dict[str, Any]:
    """Without the rules that its replay never shows. Only a map shows them all."""
    if "rows" in recording.scene:
        return reel
    return reel | {
        "rules": [entry for entry in reel["rules"] if entry[0] // recording.log.actions in reel["names"]]
    }


def _reels(recording: RunReader, frames: int) -> list[dict[str, Any]]:
    """The whole run if it fits, or else its beginning, middle and end."""
    steps, length, changes = recording.steps, frames // 4, 10 * frames
    if steps <= frames and len((whole := recording.reel(0, steps, 2 * changes))["frames"]) == steps:
        return [whole]
    length = min(length, max(steps // 3, 1))
    opening = recording.reel(0, length, changes // 2)
    length = len(opening["frames"])
    return [
        opening,
        *(recording.reel(first, length, changes) for first in ((steps - length) // 2, steps - length)),
    ]
