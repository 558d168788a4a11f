"""bricklearn calibrate."""

from bricklearn.cli import options
from learner.errors import RunFailed


def calibrate(
    brick: options.AnyBrick,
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

    plan = make_plan(Request(seed=seed, config=config, commands=commands), BACKEND, terminal.note)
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
