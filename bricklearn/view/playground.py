"""The grid playground: learners on a map that the page edits, and the map's exact solution."""

import itertools
import math
import threading
from dataclasses import replace
from typing import Any

from bricklearn.playback.explainer import Explainer
from bricklearn.strict_json import rounded
from learner.algorithms.planner.planner import Planner
from learner.catalogue import make_learner
from learner.contracts import GOING, NO_ACTION, OUTCOMES, is_terminal
from learner.errors import BadInput
from learner.loop import Trial, Watcher
from learner.rng import WORLD, Random
from sim import exact
from sim.worlds import cliff, grid, maze
from sim.worlds.grid_map import BONUS, FLOOR, GridMap, format_map, parse_map
from sim.worlds.table import TableWorld

MAX_SIDE = 30
EPISODE_LIMIT = 2000  # steps, unless the map sets its own
MOST_CHANGES = 20_000  # to rules, in one segment
MOST_LANES = 64

EXAMPLES = {
    "First steps": "S..D..G\n.#..#..\n..X....\n.......\n",
    "Round the damage": grid.EXAMPLE,
    "Cliff": cliff.MAP,
    "Maze": maze.ROWS.replace(BONUS, FLOOR),
}

# The learners on offer, and which of the page's controls each takes.
LEARNERS = {
    "q": ("alpha", "gamma", "epsilon"),
    "sarsa": ("alpha", "gamma", "epsilon"),
    "planner": (),
    "ps": (),
    "rpm": (),
}


def read(text: str, source: str = "") -> GridMap:
    """`source` names a file. A map drawn on the page has none, and no lines or columns to point at."""
    try:
        checked = parse_map(text, source)
    except BadInput as error:
        if source:
            raise
        problem = str(error).partition(": ")[2].replace("step_cost", "the step cost")
        raise BadInput(problem[:1].upper() + problem[1:]) from None
    if max(checked.width, len(checked.rows)) > MAX_SIDE:
        raise BadInput(
            f"{source or 'The map'} is past the playground's limit of {MAX_SIDE} rows and columns. "
            "Learn it with: bricklearn train grid:map=FILE"
        )
    return checked


def _world(checked: GridMap, seed: int = 0, **changed: float) -> TableWorld:
    text = format_map(replace(checked, settings=checked.settings | changed))
    return grid.build(Random(seed, WORLD), text=text)


def solve(checked: GridMap, gamma: float) -> dict[str, Any]:
    """Each cell's exact value and best moves, and the route that they give if nothing slips."""
    solution, certain = exact.solve(_world(checked), gamma), _world(checked, slip=0.0)
    cells = [
        {
            "cell": cell,
            "value": rounded(value),
            "moves": [move for move, worth in enumerate(worths) if math.isclose(worth, value, abs_tol=1e-12)],
        }
        for cell, value, worths, best in zip(range(len(checked.cells)), *solution, strict=False)
        if best != NO_ACTION
    ]
    route = exact.route(certain, solution.policy)
    return {"cells": cells, "route": [certain.start_percept, *route] if route else []}


class Lane(Watcher):
    """One learner on one map. It learns only as the page asks for steps."""

    def __init__(self, checked: GridMap, name: str, controls: dict[str, float], seed: int) -> None:
        self.name = name
        world = _world(checked, seed, limit=checked.settings["limit"] or EPISODE_LIMIT)
        self.certain = _world(checked, slip=0.0)
        choice = {"name": name, "options": {control: controls[control] for control in LEARNERS[name]}}
        self.learner = make_learner(choice, world.percepts, world.actions, seed)
        self.trial = Trial(world, self.learner, self)
        self.explainer = Explainer(self.learner)
        self.frame: dict[str, Any] = {}
        self.outcome = GOING
        self.lock = threading.Lock()

    def saw(self, percept: int, action: int, reward: float, after: int, outcome: int) -> None:
        self.outcome = outcome

    def segment(self, count: int) -> dict[str, Any]:
        with self.lock:
            frames: list[dict[str, Any]] = []
            first, changes = self.trial.steps, 0
            while len(frames) < count and changes < MOST_CHANGES:
                frames.append(self._step())
                changes += len(frames[-1]["changes"])
            return {"first": first, "rules": [], "names": {}, "frames": frames}

    def _step(self) -> dict[str, Any]:
        trial, learner, previous = self.trial, self.learner, self.frame
        action = trial.choose()
        percept, age = trial.percept, trial.age + 1
        frame: dict[str, Any] = {
            "episode": trial.episodes + 1,
            "age": age,
            "percept": percept,
            "action": action,
        }
        frame |= self.explainer.choice(percept, action)
        after, reward, outcome = trial.world.step(action)
        frame |= {"after": after, "reward": reward, "earned": reward + (previous["earned"] if age > 1 else 0)}
        update = self._coming_update(frame, previous, outcome)
        trial.absorb(action, reward, after, outcome)
        if self.name == "sarsa" and self.outcome != GOING and _same_rule(frame, previous):
            update = None  # an ending brings a second update at once, and no one formula shows both
        if update:
            update["new"] = learner.strength(update["percept"], update["action"])
        if isinstance(learner, Planner):
            update = _planned_worth(learner, percept, action)
        frame |= {"outcome": OUTCOMES[self.outcome], "update": update}
        frame["changes"] = self.explainer.changes(reward, self.outcome)
        if self.outcome != GOING:
            route = exact.route(self.certain, exact.policy_of(learner, self.certain))
            frame["route"] = route and len(route)
        self.frame = frame
        return frame

    def _coming_update(
        self, frame: dict[str, Any], previous: dict[str, Any], outcome: int
    ) -> dict[str, Any] | None:
        """The terms of the value update that learning this step will make. SARSA's lags by one step."""
        strength = self.learner.strength
        if self.name == "sarsa" and frame["age"] > 1 and not is_terminal(outcome):
            updated, future = previous, strength(frame["percept"], frame["action"])
        elif self.name == "q":
            updated, future = (
                frame,
                max(strength(frame["after"], move) for move in range(self.learner.actions)),
            )
        elif self.name == "sarsa" and is_terminal(outcome):
            updated, future = frame, 0.0
        else:
            return None
        terms = {name: updated[name] for name in ("percept", "action", "reward")}
        return terms | {"old": strength(updated["percept"], updated["action"]), "future": future}


def _planned_worth(planner: Planner, percept: int, action: int) -> dict[str, Any]:
    """The terms of a rule's worth. The future is as it stood when the plan last came by this rule."""
    counts, worth = planner.counts, planner.strength(percept, action)
    rule, gamma = counts.row_of[percept] * planner.actions + action, 1 - 1 / planner.doubt.horizon
    reward = counts.mean_reward[rule]
    terms = {"new": worth, "reward": reward, "gamma": gamma, "future": (worth - reward) / gamma}
    return terms | {"percept": percept, "action": action, "tries": planner.tries(percept, action)}


def _same_rule(frame: dict[str, Any], previous: dict[str, Any]) -> bool:
    return frame["age"] > 1 and all(frame[part] == previous[part] for part in ("percept", "action"))


class Lanes:
    """The lanes in use. The one left alone longest makes room for a new one."""

    def __init__(self) -> None:
        self.lanes: dict[int, Lane] = {}
        self.numbers = itertools.count(1)
        self.lock = threading.Lock()

    def add(self, lane: Lane) -> int:
        with self.lock:
            self.lanes[number := next(self.numbers)] = lane
            if len(self.lanes) > MOST_LANES:
                del self.lanes[next(iter(self.lanes))]
            return number

    def find(self, number: int) -> Lane:
        with self.lock:
            if number not in self.lanes:
                raise BadInput("The server no longer holds this learner. Press Reset to start again.")
            self.lanes[number] = self.lanes.pop(number)
            return self.lanes[number]
