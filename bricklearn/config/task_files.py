"""A user's task file, read and rehearsed on the laptop before any motor moves."""

import ast
import difflib
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

from bricklearn.config.brick_python import first_lack
from bricklearn.config.robot_settings import RobotSettings
from bricklearn.config.text_files import read_text
from learner import catalogue
from learner.errors import BadInput, unknown
from learner.loop import Trial
from learner.rng import Random
from robot.backends.seam import Robot
from robot.tasks.parts import Now
from robot.tasks.scripted import DEFAULTS, FUNCTIONS
from robot.tasks.task_file import LIGHT_SENSES, REQUIRED, TaskFile
from robot.wheeled.commands import STANDARD_WIRING, commands_of, parse_wiring
from robot.wheeled.drive import DEGREES_PER_PERCENT_MS

MAX_BYTES = 100_000
REHEARSAL_STEPS = 3000
PATIENCE_SECONDS = 5.0  # for one call into the file; a rehearsal also ends by then
SENSES_FOR = {"light": LIGHT_SENSES, "touch": ("touch",), "distance": ("distance",)}


def resolve_task_file(path_text: str) -> dict[str, Any]:
    path = Path(path_text)
    source = read_text(path, "task file", MAX_BYTES)
    tree = _parse(path, source)
    _check_spelling(path, tree)
    with _watchdog(str(path)):
        task = TaskFile(str(path), source, quiet=True)
    for line, problem in _misreadings(tree, task):
        raise task.mistake(line, problem)
    try:
        catalogue.resolve(task.learner)
    except BadInput as problem:
        raise task.mistake(task.line_of("LEARNER"), problem) from None
    with _watchdog(str(path)):
        _rehearse(task)
    return {"name": path.name, "options": {}, "source": source}


def _parse(path: Path, source: str) -> ast.Module:
    if "\0" in source:
        line = source.count("\n", 0, source.index("\0")) + 1
        raise BadInput(f"{path}, line {line}: this is not UTF-8 text. Save the file as UTF-8.")
    try:
        tree = ast.parse(source, str(path))
        lack = first_lack(source, tree)
    except SyntaxError as error:
        raise BadInput(f"{path}, line {error.lineno}: {error.msg}.") from None
    except (RecursionError, MemoryError):
        raise BadInput(f"{path} nests its code too deeply.") from None
    if lack:
        raise BadInput(f"{path}, line {lack[0]}: This uses {lack[1]}.")
    return tree


def _check_spelling(path: Path, tree: ast.Module) -> None:
    """A name that is nearly one of ours, and that nothing uses, would be ignored in silence."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
    defined = {node.name: node.lineno for node in tree.body if isinstance(node, ast.FunctionDef)}
    for node in tree.body:
        for target in node.targets if isinstance(node, ast.Assign) else ():
            if isinstance(target, ast.Name):
                defined[target.id] = node.lineno
    ours = {*REQUIRED, *FUNCTIONS, *DEFAULTS}
    absent = {name.lower(): name for name in ours - defined.keys()}
    for name, line in defined.items():
        if name not in used | ours and (near := difflib.get_close_matches(name.lower(), absent, 1, 0.8)):
            raise BadInput(f"{path}, line {line}: Nothing uses {name}. Did you mean {absent[near[0]]}?")


def _misreadings(tree: ast.Module, task: TaskFile) -> Iterator[tuple[int, object]]:
    """Uses of `now` that cannot be right, even on a branch that the rehearsal never takes."""
    nodes = list(ast.walk(tree))
    holders = {"now"} | {
        node.args.args[0].arg
        for node in tree.body
        if isinstance(node, ast.FunctionDef) and node.name in FUNCTIONS and node.args.args
    }

    def reading(node: ast.AST) -> str | None:
        ours = isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in holders
        return node.attr if ours else None  # type: ignore[attr-defined]

    known = {*vars(Now()), *task.names["MEMORY"]}
    for node in nodes:
        if isinstance(node, ast.Attribute) and (name := reading(node)):
            if name not in known:
                yield node.lineno, f"{unknown('reading or MEMORY name', name, known)}"
            if name in SENSES_FOR and not set(SENSES_FOR[name]) & set(task.names["SENSES"]):
                yield (
                    node.lineno,
                    f"To read {name}, add {' or '.join(map(repr, SENSES_FOR[name]))} to SENSES.",
                )
        elif isinstance(node, ast.Compare) and reading(node.left) == "action":
            constants = (part for side in node.comparators for part in [side, *getattr(side, "elts", ())])
            if any(isinstance(part, ast.Constant) and isinstance(part.value, str) for part in constants):
                yield node.lineno, "action is a number, not a name: 0 for the first of ACTIONS, and so on."


class Endless(BaseException):
    """Not an Exception, so that a loop's own `except Exception` lets it out."""


@contextmanager
def _watchdog(filename: str) -> Iterator[None]:
    """Turn a loop that never ends into a mistake with a line."""

    def enter(frame: FrameType, *_: object) -> Any:
        if frame.f_code.co_filename != filename:
            return None
        deadline = time.monotonic() + PATIENCE_SECONDS

        def watch(frame: FrameType, *_: object) -> Any:
            if time.monotonic() > deadline:
                raise Endless(frame.f_lineno)
            return watch

        return watch

    usual = sys.gettrace()
    sys.settrace(enter)
    try:
        yield
    except Endless as line:
        raise BadInput(
            f"{filename}, line {line}: This was still running after {PATIENCE_SECONDS:g} s. "
            "A task file needs no main loop: bricklearn calls its functions after each action."
        ) from None
    finally:
        sys.settrace(usual)


class StandIn(Robot):
    """Gives any reading that a sensor could: often the extremes, and often the same for a while."""

    def __init__(self) -> None:
        super().__init__()
        self.rng = Random(0)

    def pulse(self, a: int, b: int, c: int, ms: int) -> None:
        rng = self.rng
        if rng.random() < 0.4:
            self.light = min(max(rng.below(111) - 5, 0), 100)
            self.touch = int(rng.random() < 0.3)
            self.distance = min(max(rng.below(2750) - 100, 0), 2550) / 10
        share = 0.0 if rng.random() < 0.02 else rng.uniform(0.9, 1.1)
        for port, speed in enumerate((a, b, c)):
            self.encoders[port] += int(speed * ms * DEGREES_PER_PERCENT_MS * share)


def _rehearse(task: TaskFile) -> None:
    plan = {"settings": {"robot": RobotSettings.model_validate({}).model_dump()}}
    setup = {"commands": commands_of(parse_wiring(STANDARD_WIRING, ""))}
    robot = StandIn()
    world = task.world(robot, plan, setup, 0)
    trial = Trial(world, catalogue.make_learner("random", world.percepts, world.actions))
    end = time.monotonic() + PATIENCE_SECONDS
    try:
        while trial.steps < REHEARSAL_STEPS and time.monotonic() < end:
            trial.step()
    except BadInput as mistake:
        senses = set(task.names["SENSES"])
        sample = [f"{name} {getattr(robot, name):g}" for name, by in SENSES_FOR.items() if senses & set(by)]
        raise BadInput(
            f"{mistake}\n  That was in a rehearsal, with {', '.join(sample) or 'no sensors'}."
        ) from None
