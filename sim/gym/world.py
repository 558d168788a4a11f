"""Any Gymnasium environment as a world: the TASK `gym:ID`, or `gym:ID:option=value,...`."""

import inspect
import os
import re
import reprlib
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import gymnasium
from gymnasium.wrappers import OrderEnforcing

from learner.contracts import MAX_REWARD, World
from learner.errors import BadInput, BricklearnError, RunFailed, unknown
from robot.documents import TaskChoice
from sim.gym.endings import SUCCESS_RULES, Referee
from sim.gym.options import read_options, refuse_stray_text, tuples_among
from sim.gym.spaces import BINNING, number_observations

PREFIX = "gym:"
TASK = re.compile(r"(?P<id>(?:[\w.]+:)?[\w./-]+)(?::(?P<options>[^:=]*=.*))?", re.DOTALL)
CONTRACT = (
    "In Gymnasium, reset(self, *, seed=None, options=None) must return (observation, info), and "
    "step(self, action) must return (observation, reward, terminated, truncated, info)."
)
FLAGS = (False, True, None)


class GymWorld(World):
    compiles = False

    def __init__(
        self, env: gymnasium.Env[Any, Any], seed: int, success: str | None = None, **binning: Any
    ) -> None:
        if not isinstance(env.action_space, gymnasium.spaces.Discrete):
            raise BadInput(f"its actions are a {type(env.action_space).__name__}, and must be Discrete")
        numbering = number_observations(env.observation_space, binning)
        self.env = env
        self.name = env.spec.id if env.spec else type(env).__name__
        self.checked = _checked(env, self.name)
        self.referee = Referee(env, success)
        self.seed: int | None = seed
        self.percepts, self.number = numbering.count, numbering.number
        self.actions, self.first_action = int(env.action_space.n), int(env.action_space.start)
        self.percept_names = _names(env, "percept_names", self.percepts)
        self.action_names = _names(env, "action_names", self.actions)

    def reset(self) -> int:
        seed, self.seed = self.seed, None  # seeding again would repeat the first episode
        try:
            return self.number(self.checked.reset(seed=seed)[0])
        except Exception as error:
            raise self.failure("reset", error) from error

    def step(self, action: int) -> tuple[int, float, int]:
        try:
            observation, paid, terminated, truncated, info = self.checked.step(action + self.first_action)
            percept, reward = self.number(observation), float(paid)
            if not abs(reward) <= MAX_REWARD:
                raise ValueError(f"it paid a reward of {reward}, and the limit is {MAX_REWARD:g} either way")
            return percept, reward, self.referee.outcome(reward, terminated, truncated, info or {})
        except Exception as error:
            raise self.failure("step", error) from error

    def failure(self, method: str, error: Exception) -> BricklearnError:
        if isinstance(error, BadInput):
            return BadInput(str(error))
        return RunFailed(f"{self.name} failed in {method}(): {type(error).__name__}: {error}")


class _Contract(gymnasium.Wrapper[Any, Any, Any, Any]):
    """Holds an environment to the form of Gymnasium's answers."""

    def __init__(self, env: gymnasium.Env[Any, Any], name: str) -> None:
        super().__init__(env)
        self.name = name

    def reset(self, **arguments: Any) -> Any:
        try:
            answer = self.env.reset(**arguments)
        except TypeError:
            self._refuse_signature(arguments)
            raise
        match answer:
            case (_, Mapping() | None):
                return answer
        raise BadInput(f"{self.name} returned {reprlib.repr(answer)} from reset(). {CONTRACT}")

    def step(self, action: Any) -> Any:
        match answer := self.env.step(action):
            case (_, _, terminated, truncated, dict() | Mapping() | None) if (
                terminated in FLAGS and truncated in FLAGS
            ):
                return answer
        raise BadInput(f"{self.name} returned {reprlib.repr(answer)} from step(). {CONTRACT}")

    def _refuse_signature(self, arguments: dict[str, Any]) -> None:
        try:
            inspect.signature(self.env.reset).bind(**arguments)
        except TypeError as error:
            raise BadInput(f"{self.name}: reset() {error}. {CONTRACT}") from None


def _checked(env: gymnasium.Env[Any, Any], name: str) -> gymnasium.Env[Any, Any]:
    """The check goes inside all wrappers, which would stumble over a wrong answer before we saw it."""
    if not isinstance(env, gymnasium.Wrapper):
        return _Contract(env, name)
    env.env = _checked(env.env, name)
    return env


def _names(env: gymnasium.Env[Any, Any], attribute: str, count: int) -> tuple[str, ...]:
    return tuple(map(str, getattr(env.unwrapped, attribute, None) or ()))[:count]


def resolve_gym(text: str) -> TaskChoice:
    """The task for what follows `gym:`, once the environment is known to load and to fit a table."""
    match = TASK.fullmatch(text.strip())
    if not match:
        raise BadInput(f"Expected gym:ID or gym:ID:option=value, such as gym:FrozenLake-v1, not gym:{text}.")
    task: TaskChoice = {"name": PREFIX + match["id"], "options": read_options(match["options"] or "")}
    if "success" in task["options"]:
        task["success"] = str(task["options"].pop("success")).lower()
    with build_gym(task, seed=0).env as env:
        refuse_stray_text(task["options"], type(env.unwrapped))
    return task


def build_gym(task: TaskChoice, seed: int) -> GymWorld:
    name, options = task["name"].removeprefix(PREFIX), {"disable_env_checker": True, **task["options"]}
    binning = {key: options.pop(key) for key in BINNING if key in options}
    if task.get("success", "never") not in SUCCESS_RULES:
        raise unknown("value for success", str(task["success"]), SUCCESS_RULES)
    if ":" in name and os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())  # last, so that no file here takes the place of a library
    with (
        _environment_errors(task["name"]),
        warnings.catch_warnings(action="ignore", category=DeprecationWarning),
    ):
        env = gymnasium.make(name, **options)
        if tuples := tuples_among(options, type(env.unwrapped)):
            env.close()
            env = gymnasium.make(name, **options | tuples)
        return GymWorld(
            env.env if isinstance(env, OrderEnforcing) else env, seed, task.get("success"), **binning
        )


@contextmanager
def _environment_errors(name: str) -> Iterator[None]:
    """An environment is other people's code, and may raise anything at an option that it dislikes."""
    try:
        yield
    except Exception as error:
        cause = f"{type(error).__name__}: {error}" if isinstance(error, LookupError) else str(error)
        hint = " Is it in this folder, or on PYTHONPATH?" if isinstance(error, ModuleNotFoundError) else ""
        raise BadInput(f"Cannot run {name}: {cause}{'' if cause[-1:] in '.?' else '.'}{hint}") from None
