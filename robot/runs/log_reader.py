"""Reading a run's log back, a line at a time."""

import json
import math
import os

from learner import policy, storage
from learner.catalogue import check_size
from learner.contracts import OUTCOMES
from learner.errors import BadInput
from robot.description import MOTOR_PORTS
from robot.runs.log_writer import is_whole
from robot.runs.plan import LARGEST, LOG, as_plan, check_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO

    from robot.documents import Header

MAX_LINE_BYTES = 10**6  # for a step; the header may carry a whole policy
OUTCOME_CODES = {name: code for code, name in enumerate(OUTCOMES)}
PLUGS = [[port, sign] for port in MOTOR_PORTS for sign in (-1, 1)]
HEADER_FIELDS = (
    ("world.percepts", range(1, LARGEST)),
    ("world.actions", range(1, LARGEST)),
    ("world.agents", range(1, LARGEST)),
    ("world.percept_names", list),
    ("world.action_names", list),
    ("columns", list),
    ("success_words", list),
)


class Log:
    """A checked log: its `header`, and by iterating its steps. It skips blank lines and a torn last one."""

    def __init__(self, path: str) -> None:
        self.path = path
        with self._open() as file:
            self.header = as_header(storage.parse(self._first_line(file)[1], path, "log"), path + ", line 1")
        world = self.header["world"]
        self.percepts, self.actions = world["percepts"] * world["agents"], world["actions"]

    def action_name(self, action: int) -> str:
        names = self.header["world"]["action_names"]
        return str(names[action] if action < len(names) else action)

    def percept_name(self, percept: int, unnamed: str = "{}") -> str:
        """`unnamed` spells the number of a percept that has no name."""
        world = self.header["world"]
        agent, own = divmod(percept, world["percepts"])
        names = world["percept_names"]
        name = str(names[own]) if own < len(names) else unnamed.format(own)
        return "agent {}: {}".format(agent + 1, name) if world["agents"] > 1 else name

    def _open(self) -> "BinaryIO":
        try:
            return open(self.path, "rb")
        except OSError as error:
            raise BadInput("Cannot read {}: {}.".format(self.path, error.strerror)) from None

    def _first_line(self, file: "BinaryIO") -> "tuple[int, bytes]":
        lines = enumerate(iter(lambda: file.readline(storage.MAX_DOCUMENT_BYTES), b""), 1)
        return next(
            ((number, line) for number, line in lines if line.strip(b"\xef\xbb\xbf \t\r\n")), (1, b"")
        )

    def lines(self, offset: int = 0, steps: int = 0) -> "Iterator[tuple[int, bytes, int]]":
        """Each step's line number, text and end offset. Reading can go on from a step and its offset."""
        with self._open() as file:
            if offset:
                first, _ = steps + 1, file.seek(offset)
            else:
                first, offset = self._first_line(file)[0], file.tell()
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), first + 1):
                offset += len(line)
                if len(line) == MAX_LINE_BYTES:
                    raise BadInput(
                        "{}, line {}: longer than {:,} bytes.".format(self.path, number, len(line))
                    )
                if not line.endswith(b"\n") and not is_whole(line):
                    return
                if not line.isspace():
                    yield number, line, offset

    def __iter__(self) -> "Iterator[dict[str, Any]]":
        for count, (number, line, _) in enumerate(self.lines(), 1):
            yield self.step_at(number, line, count)

    def step_at(self, number: int, line: bytes, count: int) -> "dict[str, Any]":
        try:
            return self.parse_step(line, count)
        except (ValueError, RecursionError, OverflowError) as error:
            raise BadInput("{}, line {}: {}.".format(self.path, number, error)) from None

    def limits(self, number: "Any") -> "tuple[tuple[str, Any], ...]":
        """Each whole-number field of step `number`, or of an array of steps, and what it stays below."""
        percepts = self.percepts
        return ("percept", percepts), ("action", self.actions), ("after", percepts), ("episode", number + 1)

    def parse_step(self, line: bytes, number: int) -> "dict[str, Any]":
        """The step with this number, or a ValueError that says what is wrong with the line."""
        try:
            step = json.loads(line.decode())
        except json.JSONDecodeError as error:
            raise ValueError("not JSON ({} at column {})".format(error.msg, error.colno)) from None
        if type(step) is not dict:
            raise ValueError("expected a step in braces")
        if step.get("step") != number:
            raise ValueError('the field "step" should be {}, so a line is missing or doubled'.format(number))
        for field, count in self.limits(number):
            value = step.get(field)
            if type(value) is not int or not 0 <= value < count:
                raise ValueError('the field "{}" should be a whole number below {}'.format(field, count))
        if type(step.get("reward")) not in (int, float) or not math.isfinite(step["reward"]):
            raise ValueError('the field "reward" should be a number')
        if step.get("outcome") not in OUTCOMES:
            raise ValueError('the field "outcome" should be one of {}'.format(", ".join(OUTCOMES)))
        return step


def as_header(document: "Any", source: str) -> "Header":
    as_plan(document, source)
    check_fields(document, HEADER_FIELDS + ((("setup.wiring", dict),) if "robot" in document else ()), source)
    for plug in document["setup"]["wiring"].values() if "robot" in document else ():
        if plug not in PLUGS:
            raise BadInput(
                '{}: the field "setup.wiring" should give each motor a port and a sign.'.format(source)
            )
    if document["start"] is not None:
        document["start"] = policy.check(document["start"], source + ', in "start"')
    if "robot" not in document:
        document["setup"] = None
    world, words = document["world"], document["success_words"]
    if len(words) != 2 or not all(isinstance(word, str) for word in words + document["columns"]):
        raise BadInput('{}: the fields "columns" and "success_words" should hold names.'.format(source))
    try:
        check_size(world["percepts"], world["actions"], world["agents"])
    except BadInput as problem:
        raise BadInput("{}: {}".format(source, problem)) from None
    return document


def open_log(folder: str) -> Log:
    if os.path.isfile(folder):
        raise BadInput("{} is a file. Name a run's folder, which holds log.jsonl.".format(folder))
    return Log(os.path.join(folder, LOG))
