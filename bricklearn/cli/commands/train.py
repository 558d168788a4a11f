"""bricklearn train."""

import shlex
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bricklearn.cli import options
from learner.errors import BadInput

if TYPE_CHECKING:
    from bricklearn.plans import Request


INTERRUPTED = 130


def train(
    task: Annotated[str | None, typer.Argument(metavar="TASK", help=options.TASK_HELP)] = None,
    robot: Annotated[str, typer.Option(help="sim, or serial:PORT for a brick with stock firmware.")] = "sim",
    learner: options.Learner = None,
    actions: options.Actions = None,
    seed: options.Seed = None,
    config: options.Config = None,
    wiring: options.Wiring = None,
    commands: options.Commands = None,
    start: options.Start = None,
    resume: options.Resume = False,
    out: options.Out = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Learn a task in one logged run."""
    from bricklearn.plans import Request

    if not (task or resume):
        raise BadInput("Name a TASK to learn, such as forage, or add --resume.")
    request = Request(task, learner, actions, seed, config, wiring, commands, start)
    train_and_show(request, robot, out, resume, json, yes)


def train_and_show(
    request: "Request", robot: str, out: Path | None, resume: bool, json: bool, yes: bool
) -> None:
    from bricklearn import plans, terminal
    from bricklearn.cli.results import show_run
    from bricklearn.training import train

    backend, port = _backend(robot)
    with redirect_stdout(sys.stderr):  # an environment or a task file may print
        if resume:
            from bricklearn.runs.resuming import latest_run, resumed_plan

            out = out or latest_run(request.task)
            plan = resumed_plan(request, out, backend)
        else:
            plan = plans.make_plan(request, backend)
        with terminal.TerminalPerson(yes) as person:
            summary = train(plan, out, person, resume=resume, port=port)
    show = terminal.print_json if json else show_run
    show(summary)
    if summary["stopped"]:
        again = ["bricklearn", "train", "--resume", "--out", summary["run"]] + ["--robot", robot] * bool(port)
        terminal.note(f"Stopped. To go on: {shlex.join(again)}")
        raise typer.Exit(INTERRUPTED)


def _backend(robot: str) -> tuple[str, str]:
    if robot.lower() == "sim":
        return "sim", ""
    from deploy.address import serial_port

    if port := serial_port(robot):
        return "serial", port
    raise BadInput(f"--robot must be sim or serial:PORT, not {robot!r}. For a brick with ev3dev, use deploy.")
