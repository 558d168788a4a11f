"""bricklearn doctor."""

from bricklearn.cli import options
from learner.errors import RunFailed


def doctor(
    brick: options.AnyBrick,
    task: options.RobotTask = None,
    config: options.Config = None,
    commands: options.Commands = None,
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

    checks = examine(
        brick, make_plan(Request(task, config=config, commands=commands), BACKEND, terminal.note), yes
    )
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
