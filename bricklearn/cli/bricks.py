"""doctor, calibrate, deploy, stop and pull."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bricklearn.cli import options
from learner.errors import RunFailed

if TYPE_CHECKING:
    from bricklearn.bricks.classroom import Visit
    from deploy.brick import Brick

app = typer.Typer()

AnyBrick = Annotated[
    str,
    typer.Argument(metavar="BRICK", help="[user@]host[:port] for ev3dev; serial:PORT for stock firmware."),
]
Bricks = Annotated[
    list[str], typer.Argument(metavar="BRICK...", help="[user@]host[:port] of each brick with ev3dev.")
]
RobotTask = Annotated[
    str | None,
    typer.Option("--task", metavar="TASK", help="forage (the default), line, wander or a .py file."),
]


@app.command()
def doctor(
    brick: AnyBrick,
    task: RobotTask = None,
    config: options.Config = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Check a brick's link, software, ports, battery and card. Nothing moves."""
    from dataclasses import asdict

    from rich.text import Text

    from bricklearn import terminal
    from bricklearn.bricks.deployment import BACKEND
    from bricklearn.bricks.preparation import examine
    from bricklearn.plans import Request, make_plan

    checks = examine(brick, make_plan(Request(task, config=config), BACKEND), yes)
    failed = [check for check in checks if not check.ok]
    if json:
        terminal.print_json({"brick": brick, "ok": not failed, "checks": list(map(asdict, checks))})
    else:
        marks = {True: Text("ok", "green"), False: Text("FAILED", "bold red")}
        headings = ("check", "state", "found", "fix")[: 4 if failed else 3]
        rows = [(check.name, marks[check.ok], check.found, check.fix)[: len(headings)] for check in checks]
        terminal.out.print(terminal.table(brick, headings, rows))
    if failed:
        raise RunFailed(
            f"{brick}: " + " ".join(f"The {each.name} check failed. {each.fix}" for each in failed)
        )


@app.command()
def calibrate(
    brick: AnyBrick,
    seed: options.Seed = None,
    config: options.Config = None,
    commands: options.Commands = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Measure how the robot sees its food. Stand it facing the lamp."""
    from bricklearn import terminal
    from bricklearn.bricks import preparation
    from bricklearn.bricks.deployment import BACKEND
    from bricklearn.plans import Request, make_plan
    from robot.tasks.forage.calibration import summary

    plan = make_plan(Request(seed=seed, config=config, commands=commands), BACKEND)
    try:
        result = preparation.calibrate(brick, plan, yes)
    except RunFailed as error:
        raise RunFailed(f"{brick}: {error}") from None
    if json:
        terminal.print_json({"brick": brick} | result)
        return
    rows = summary(result["calibration"])
    terminal.out.print(
        terminal.table(f"Calibration of brick {result['identity']}", ("measure", "value"), rows)
    )
    terminal.say(f"Kept in {result['file']}")


@app.command()
def deploy(
    bricks: Bricks,
    task: RobotTask = None,
    learner: options.Learner = None,
    actions: options.Actions = None,
    seed: options.Seed = None,
    config: options.Config = None,
    wiring: options.Wiring = None,
    commands: options.Commands = None,
    start: options.Start = None,
    resume: options.Resume = False,
    detach: Annotated[
        bool, typer.Option("--detach", help="Leave it running; fetch it later by pull.")
    ] = False,
    out: options.Out = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Learn a task on bricks with ev3dev, and follow the runs."""
    from bricklearn import terminal
    from bricklearn.bricks import classroom
    from bricklearn.bricks.deployment import Deployment
    from bricklearn.cli import outcomes
    from bricklearn.plans import Request

    addresses = classroom.parse_addresses(bricks)
    request = Request(task, learner, actions, seed, config, wiring, commands, start)
    deployment = Deployment(request, out, resume, detach)
    deployment.check(alone=len(addresses) == 1)
    if wiring:
        terminal.note("--wiring only builds a simulated body. To declare this robot's, use --commands.")
    visits = classroom.visit_all(addresses, yes, deployment)
    outcomes.show_runs(visits, out, json)
    _end(visits)


@app.command()
def stop(bricks: Bricks, json: options.Json = False, yes: options.Yes = False) -> None:
    """End whatever runs on these bricks, and stop their motors."""
    from bricklearn.bricks import classroom
    from bricklearn.cli import outcomes

    async def job(visit: "Visit", brick: "Brick") -> None:
        visit.result["stopped"] = await brick.stop()

    visits = classroom.visit_all(classroom.parse_addresses(bricks), yes, job)
    outcomes.show_each(
        visits, json, lambda result: "Stopped." if result["stopped"] else "Nothing was running."
    )
    _end(visits)


@app.command()
def pull(
    bricks: Bricks,
    every: Annotated[bool, typer.Option("--all", help="Every run on the brick, not only the last.")] = False,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Default: the run's folder from before, or one in ./runs."),
    ] = None,
    json: options.Json = False,
    yes: options.Yes = False,
) -> None:
    """Fetch each brick's last run, finished or not."""
    from bricklearn.bricks import classroom
    from bricklearn.bricks.deployment import Pull
    from bricklearn.cli import outcomes

    visits = classroom.visit_all(classroom.parse_addresses(bricks), yes, Pull(out, every))
    outcomes.show_runs(visits, out, json)
    _end(visits)


def _end(visits: "list[Visit]") -> None:
    if any(visit.stopped for visit in visits):
        raise KeyboardInterrupt
