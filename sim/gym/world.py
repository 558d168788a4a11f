"""Any Gymnasium environment as a world: the TASK `gym:ID`, or `gym:ID:option=value,...`."""

import ast
import math
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import gymnasium
from gymnasium.wrappers import OrderEnforcing

from learner.contracts import CUT_OFF, FAILED, GOAL, GOING, World
from learner.errors import BadInput, RunFailed
from robot.documents import TaskChoice
from sim.gym.spaces import BINNING, number_observations

PREFIX = "gym:"
TASK = re.compile(r"(?P<id>(?:[\w.]+:)?[\w./-]+)(?::(?P<options>[^:=]*=.*))?", re.DOTALL)
COMMA_BEFORE_OPTION = re.compile(r",(?=\s*(?:\w+\s*=|$))")  # a value may be a list, with commas of its own


class GymWorld(World):
    """An episode reaches the goal when it terminates with a positive reward."""

    compiles = False

    def __init__(self, env: gymnasium.Env[Any, Any], seed: int, **binning: Any) -> None:
        if not isinstance(env.action_space, gymnasium.spaces.Discrete):
            raise BadInput(f"its actions are a {type(env.action_space).__name__}, and must be Discrete")
        numbering = number_observations(env.observation_space, binning)
        self.env = env
        self.name = env.spec.id if env.spec else type(env).__name__
        self.seed: int | None = seed
        self.percepts, self.number = numbering.count, numbering.number
        self.actions, self.first_action = int(env.action_space.n), int(env.action_space.start)
        self.percept_names = tuple(getattr(env.unwrapped, "percept_names", ()))
        self.action_names = tuple(getattr(env.unwrapped, "action_names", ()))

    def reset(self) -> int:
        seed, self.seed = self.seed, None  # seeding again would repeat the first episode
        try:
            return self.number(self.env.reset(seed=seed)[0])
        except Exception as error:
            raise self.failure("reset", error) from error

    def step(self, action: int) -> tuple[int, float, int]:
        try:
            observation, paid, terminated, truncated, _ = self.env.step(action + self.first_action)
            percept, reward = self.number(observation), float(paid)
            if not math.isfinite(reward):
                raise ValueError(f"it paid a reward of {reward}")
        except Exception as error:
            raise self.failure("step", error) from error
        if terminated:
            return percept, reward, GOAL if reward > 0.0 else FAILED
        return percept, reward, CUT_OFF if truncated else GOING

    def failure(self, method: str, error: Exception) -> RunFailed:
        return RunFailed(f"{self.name} failed in {method}(): {type(error).__name__}: {error}")


def resolve_gym(text: str) -> TaskChoice:
    """The task for what follows `gym:`, once the environment is known to load and to fit a table."""
    match = TASK.fullmatch(text.strip())
    if not match:
        raise BadInput(f"Expected gym:ID or gym:ID:option=value, such as gym:FrozenLake-v1, not gym:{text}.")
    task: TaskChoice = {"name": PREFIX + match["id"], "options": _read_options(match["options"] or "")}
    build_gym(task, seed=0).env.close()
    return task


def build_gym(task: TaskChoice, seed: int) -> GymWorld:
    options = dict(task["options"])
    binning = {key: options.pop(key) for key in BINNING if key in options}
    with (
        _environment_errors(task["name"]),
        warnings.catch_warnings(action="ignore", category=DeprecationWarning),
    ):
        env = gymnasium.make(task["name"].removeprefix(PREFIX), **{"disable_env_checker": True, **options})
        return GymWorld(env.env if isinstance(env, OrderEnforcing) else env, seed, **binning)


@contextmanager
def _environment_errors(name: str) -> Iterator[None]:
    """An environment is other people's code, and may raise anything at an option that it dislikes."""
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}" if isinstance(error, LookupError) else str(error)
        hint = " Is its folder on PYTHONPATH?" if isinstance(error, ModuleNotFoundError) else ""
        raise BadInput(f"Cannot run {name}: {cause}{'' if cause[-1:] in '.?' else '.'}{hint}") from None


def _read_options(text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for pair in filter(str.strip, COMMA_BEFORE_OPTION.split(text)):
        key, _, value = map(str.strip, pair.partition("="))
        if key in options:
            raise BadInput(f"In {text!r}, the option {key!r} is given twice.")
        options[key] = _read_value(value)
    return options


def _read_value(text: str) -> Any:
    """A number, a truth value, None or a list, if it reads as one; otherwise the text itself."""
    try:
        value = ast.literal_eval(text.title() if text.lower() in ("true", "false", "none") else text)
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return text
    return value if _is_json(value) else text


def _is_json(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_json, value))
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, int | str | None)
