"""A user's own learner, read and rehearsed on the laptop before any motor moves."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from bricklearn.config import trust
from bricklearn.config.watchdog import watchdog
from learner import catalogue, options
from learner.contracts import Learner
from learner.errors import BadInput
from learner.users.own_learner import load, parse_file
from robot.documents import Backend, Outline

NO_MAIN_LOOP = "A learner needs no main loop: bricklearn calls act and learn at each step."


def resolve_learner(named: "catalogue.Named") -> dict[str, Any]:
    """As `catalogue.resolve`. A file that the user has named is trusted from then on."""
    if not (isinstance(named, str) and options.names_file(named)):
        return catalogue.resolve(named)
    with watchdog(Path(parse_file(named)[0]).name, NO_MAIN_LOOP):
        choice = catalogue.resolve(named)
    trust.remember(choice)
    return choice


def check_own(choice: dict[str, Any], world: Outline, backend: Backend, tell: Callable[[str], None]) -> None:
    """Refuse a learner that would fail in a world of this shape, or that its log could not rebuild."""
    from bricklearn.config.brick_python import parse_for_brick
    from bricklearn.config.promises import rehearse

    name = choice["name"]
    if "class" not in choice:
        try:
            parse_for_brick(name, choice["source"])
        except BadInput as lack:
            if backend == "ev3dev":
                raise
            tell(f"{lack} It runs here, but deploy will refuse it.")
    elif backend == "ev3dev":
        raise BadInput(f"Only a file can go to a brick. Save {name} in one, and name that.")
    kind, code = load(choice, quiet=True)
    rehearse(choice, world, watchdog(code.label, NO_MAIN_LOOP))
    if kind.strength is Learner.strength and kind.best is Learner.best:
        tell(f"{name} has no method strength, so its policy will hold no rules to show or to check.")
