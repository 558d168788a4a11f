"""Telling the user how a job went, on one brick or on a room of them."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bricklearn import terminal
from bricklearn.bricks.classroom import Visit
from bricklearn.bricks.deployment import complete
from bricklearn.cli.results import show_run
from bricklearn.runs.folders import RUNS
from bricklearn.runs.summary import summarise
from learner.errors import BadInput, BricklearnError, RunFailed

TOTALS = ("actions", "successes", "return")


def show_runs(visits: list[Visit], out: Path | None, json: bool) -> None:
    """Finish the folders that were brought home, show them, and raise if any brick failed."""
    for visit in visits:
        with visit.catching():
            for folder in visit.folders:
                complete(folder)
            if visit.folders:  # a run that has only just begun has no commands yet
                visit.result |= {"commands": {}} | summarise(visit.folders[-1])
                visit.result["runs"] = list(map(str, visit.folders))
    if len(visits) > 1:
        _show_room(visits, out or RUNS, json)
    elif "run" in (result := visits[0].result):
        if json:
            terminal.print_json(result)
        elif result["actions"] and not visits[0].error:
            show_run(result)
    for visit in visits:
        if not visit.error and (advice := _advice(visit)):
            terminal.note(advice if visit.alone else f"{visit.address}: {advice}")
    raise_failures(visits)


def _show_room(visits: list[Visit], parent: Path, json: bool) -> None:
    if json:
        totals = {name: sum(visit.result.get(name, 0) for visit in visits) for name in TOTALS}
        terminal.print_json({"run": str(parent)} | totals | room(visits))
        return
    fields = ("identity", "actions", "successes", "run")
    rows = [
        (visit.address, _state(visit), *(visit.result.get(name, "") for name in fields)) for visit in visits
    ]
    terminal.out.print(terminal.table("Bricks", ("brick", "state", "serial number", *fields[1:]), rows))


def show_each(visits: list[Visit], json: bool, line: Callable[[dict[str, Any]], str]) -> None:
    """`line` words the result of a brick that did not fail."""
    if not json:
        for visit in visits:
            if not (visit.error or visit.stopped):
                terminal.say(f"{visit.address}: {line(visit.result)}")
    elif len(visits) > 1:
        terminal.print_json(room(visits))
    elif not visits[0].error:
        terminal.print_json(visits[0].result)
    raise_failures(visits)


def room(visits: list[Visit]) -> dict[str, Any]:
    return {"bricks": [visit.result | {"error": visit.error and str(visit.error)} for visit in visits]}


def raise_failures(visits: list[Visit]) -> None:
    failed = [visit for visit in visits if visit.error]
    if failed:
        kind: type[BricklearnError] = RunFailed
        if all(isinstance(visit.error, BadInput) for visit in failed):
            kind = BadInput
        lines = (f"{visit.address}: {visit.error}\n{_advice(visit)}".rstrip() for visit in failed)
        raise kind("\n".join(lines))


def raise_if_stopped(visits: list[Visit]) -> None:
    if any(visit.stopped for visit in visits):
        raise KeyboardInterrupt


def _state(visit: Visit) -> str:
    if visit.error:
        return "failed"
    if visit.stopped:
        return "stopped"
    return "running" if visit.result.get("running") else visit.result.get("ending", "finished")


def _advice(visit: Visit) -> str:
    if not visit.folders or isinstance(visit.error, BadInput):  # resuming would meet the same mistake
        return ""
    again = shlex.join(
        ("bricklearn", "deploy", str(visit.address), "--resume", "--out", str(visit.folders[-1]))
    )
    if visit.error:
        return f"To go on: {again}"
    if visit.stopped:
        return f"Stopped. To go on: {again}"
    if visit.result.get("ending", "finished") != "finished":
        return f"The run is not finished. {visit.result['message'] or 'It was stopped.'} To go on: {again}"
    if visit.result.get("running"):
        return f"The brick is running. To fetch what it has learned: bricklearn pull {visit.address}"
    return ""
