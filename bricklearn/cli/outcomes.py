"""Telling the user how a job went, on one brick or on a room of them."""

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from bricklearn import terminal
from bricklearn.bricks.classroom import Seat
from bricklearn.bricks.deployment import complete
from bricklearn.cli.results import show_run
from bricklearn.runs.folders import RUNS
from bricklearn.runs.summary import summarise
from learner.errors import BadInput, BricklearnError, RunFailed

TOTALS = ("actions", "successes", "return")


def show_runs(seats: list[Seat], out: Path | None, json: bool) -> None:
    """Finish the folders that were brought home, show them, and raise if any brick failed."""
    for seat in seats:
        with seat.catching():
            for folder in seat.folders:
                complete(folder)
            if seat.folders:  # a run that has only just begun has no commands yet
                seat.result |= {"commands": {}} | summarise(seat.folders[-1])
                seat.result["runs"] = list(map(str, seat.folders))
    if len(seats) > 1:
        _show_room(seats, out or RUNS, json)
    elif "run" in (result := seats[0].result) and not seats[0].error:
        if json:
            terminal.print_json(result)
        elif result["actions"]:
            show_run(result)
    for seat in seats:
        if not seat.error and (advice := _advice(seat)):
            terminal.note(advice if seat.alone else f"{seat.address}: {advice}")
    raise_failures(seats)


def _show_room(seats: list[Seat], parent: Path, json: bool) -> None:
    if json:
        totals = {name: sum(seat.result.get(name, 0) for seat in seats) for name in TOTALS}
        terminal.print_json({"run": str(parent)} | totals | room(seats))
        return
    fields = ("identity", "actions", "successes", "run")
    rows = [(seat.address, _state(seat), *(seat.result.get(name, "") for name in fields)) for seat in seats]
    terminal.out.print(terminal.table("Bricks", ("brick", "state", "serial number", *fields[1:]), rows))


def show_each(seats: list[Seat], json: bool, line: Callable[[dict[str, Any]], str]) -> None:
    """`line` words the result of a brick that did not fail."""
    if not json:
        for seat in seats:
            if not (seat.error or seat.stopped):
                terminal.say(f"{seat.address}: {line(seat.result)}")
    elif len(seats) > 1:
        terminal.print_json(room(seats))
    elif not seats[0].error:
        terminal.print_json(seats[0].result)
    raise_failures(seats)


def room(seats: list[Seat]) -> dict[str, Any]:
    return {"bricks": [seat.result | {"error": seat.error and str(seat.error)} for seat in seats]}


def raise_failures(seats: list[Seat]) -> None:
    failed = [seat for seat in seats if seat.error]
    if failed:
        kind: type[BricklearnError] = RunFailed
        if all(isinstance(seat.error, BadInput) for seat in failed):
            kind = BadInput
        lines = (f"{seat.address}: {seat.error}\n{_advice(seat)}".rstrip() for seat in failed)
        raise kind("\n".join(lines))


def _state(seat: Seat) -> str:
    if seat.error:
        return "failed"
    if seat.stopped:
        return "stopped"
    return "running" if seat.result.get("running") else seat.result.get("ending", "finished")


def _advice(seat: Seat) -> str:
    if not seat.folders or isinstance(seat.error, BadInput):  # resuming would meet the same mistake
        return ""
    again = shlex.join(
        ("bricklearn", "deploy", str(seat.address), "--resume", "--out", str(seat.folders[-1]))
    )
    if seat.error:
        return f"To go on: {again}"
    if seat.stopped:
        return f"Stopped. To go on: {again}"
    if seat.result.get("ending", "finished") != "finished":
        return f"The run is not finished. {seat.result['message'] or 'It was stopped.'} To go on: {again}"
    if seat.result.get("running"):
        return f"The brick is running. To fetch what it has learned: bricklearn pull {seat.address}"
    return ""
