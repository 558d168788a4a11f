"""Reading a run's log back, a line at a time, and replaying it."""

import json
import math
import os

from learner import policy, storage
from learner.catalogue import check_size, make_learner, resolve
from learner.contracts import OUTCOMES, Learner
from learner.errors import BadInput
from learner.loop import Trial
from robot.runs.log_writer import VERSION, is_whole

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO

MAX_LINE_BYTES = 10**6  # for a step; the header may carry a whole policy
OUTCOME_CODES = {name: code for code, name in enumerate(OUTCOMES)}
HEADER_FIELDS = (
    ("task.name", str),
    ("task.options", dict),
    ("learner.name", str),
    ("learner.options", dict),
    ("seed", int),
    ("actions", int),
    ("backend", str),
    ("world.percepts", int),
    ("world.actions", int),
    ("world.agents", int),
    ("world.percept_names", list),
    ("world.action_names", list),
)


class Log:
    """A checked log: its `header`, and by iterating its steps. It skips blank lines and a torn last one."""

    def __init__(self, path: str) -> None:
        self.path = path
        with self._open() as file:
            self.header = storage.parse(self._first_line(file)[1], path, "log", VERSION)
        try:
            check_header(self.header)
        except BadInput as problem:
            raise BadInput("{}, line 1: {}".format(path, problem)) from None
        if self.header.get("start") is not None:
            self.header["start"] = policy.check(self.header["start"], path + ', line 1, in "start"')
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


def check_header(header: "dict[str, Any]") -> None:
    for field, kind in HEADER_FIELDS:
        value = header  # type: Any
        for key in field.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        least = 0 if field == "seed" else 1
        if type(value) is not kind or (isinstance(value, int) and not least <= value < 2**63):
            raise BadInput('the field "{}" is missing or wrong.'.format(field))
    resolve(header["learner"])
    check_size(header["world"]["percepts"], header["world"]["actions"], header["world"]["agents"])


def open_log(folder: str) -> Log:
    if os.path.isfile(folder):
        raise BadInput("{} is a file. Name a run's folder, which holds log.jsonl.".format(folder))
    return Log(os.path.join(folder, "log.jsonl"))


def starting_learner(header: "dict[str, Any]") -> Learner:
    """The learner as it was before a run's first step."""
    world = header["world"]
    learner = make_learner(
        header["learner"], world["percepts"], world["actions"], header["seed"], world["agents"]
    )
    if header.get("start"):
        policy.restore(learner, header["start"])
    return learner


class Replayer:
    """Takes a learner through logged steps, in order."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.episode = 0

    def replay_step(self, step: "dict[str, Any]") -> None:
        episode, percept, action, after = step["episode"], step["percept"], step["action"], step["after"]
        self.replay(episode, percept, action, float(step["reward"]), after, OUTCOME_CODES[step["outcome"]])

    def replay_learner(
        self, episode: int, percept: int, action: int, reward: float, after: int, outcome: int
    ) -> None:
        self.enter(episode)
        self.learner.act(percept)  # for the random numbers that it drew, and so that it can explain itself
        self.learner.learn(percept, action, reward, after, outcome)

    replay = replay_learner  # under two names, since compiled code has no super()

    def enter(self, episode: int) -> None:
        """Bring the learner to the moment at which it chose a step of this episode."""
        if episode != self.episode:
            self.episode = episode
            self.learner.begin()


class TrialReplayer(Replayer):
    """Takes a whole trial through its log. The world follows for as long as it stays `in_step` with it."""

    def __init__(self, trial: Trial, in_step: bool) -> None:
        super().__init__(trial.learner)
        self.trial = trial
        self.in_step = in_step

    def replay(
        self, episode: int, percept: int, action: int, reward: float, after: int, outcome: int
    ) -> None:
        trial = self.trial
        if episode != self.episode or trial.age == 0:
            trial.age = 0
            if self.in_step:
                trial.world.reset()
        self.replay_learner(episode, percept, action, reward, after, outcome)
        self.in_step = self.in_step and trial.world.step(action)[0] == after
        trial.tally(reward, after, outcome)
