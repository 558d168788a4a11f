"""Simulated runs that are started from the page, slowed down so that a class can watch."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from bricklearn import plans
from bricklearn.report import write_report
from bricklearn.runs import folders
from bricklearn.tasks import has_robot
from bricklearn.training import conduct
from learner.errors import BadInput, BricklearnError
from learner.loop import Trial
from robot.person import Person
from robot.runs.log_writer import Events
from robot.runs.run import LOG, STOP, Run
from sim.robot import make_robot

MOST_AT_ONCE = 4
NAP = 0.02  # seconds between looks at the clock
# Seconds at real speed. A probe that reuses earlier evidence takes no time, but is worth seeing.
PROBE_SECONDS, ACTION_SECONDS, LONGEST_SECONDS = 0.8, 0.5, 2.0


class WatchedEvents(Events):
    def __init__(self, after_probe: Callable[[], None]) -> None:
        super().__init__()
        self.after_probe = after_probe

    def add(self, event: str, **fields: Any) -> None:
        super().add(event, **fields)
        if event == "probe":
            self.after_probe()


class PacedRun(Run):
    """Runs in a thread of its own, at `speed` times real time. At 0 it stands still."""

    def __init__(self, folder: Path, speed: float) -> None:
        super().__init__(str(folder), Person(), repeatable=True)
        self.speed = speed
        self.events = WatchedEvents(lambda: self._linger(PROBE_SECONDS))
        self.robot = (
            make_robot(self.plan["settings"]["sim"], self.plan["seed"])
            if has_robot(self.plan["task"])
            else None
        )
        self.moving = threading.Lock()  # the body's parts are not safe across threads
        self.closing = False
        self.thread = threading.Thread(target=self._carry_out, daemon=True)

    def advance(self, trial: Trial) -> None:
        began = self.robot.seconds if self.robot else 0.0
        with self.moving:
            trial.step()
        self._linger(min(self.robot.seconds - began, LONGEST_SECONDS) if self.robot else ACTION_SECONDS)

    def move_lamp(self, x: float, y: float) -> dict[str, float]:
        """Return where it then stands: it does not go onto the robot or an obstacle."""
        if not (self.robot and self.trial):
            raise BadInput("The lamp can be moved once a robot is learning to find it.")
        with self.moving:
            self.robot.body.move_lamp(x, y)
            return {"x": self.robot.body.arena.lamp.x, "y": self.robot.body.arena.lamp.y}

    def _linger(self, robot_seconds: float) -> None:
        while robot_seconds > 0.0:
            if self.closing or os.path.exists(self.path(STOP)) or not os.path.exists(self.folder):
                raise KeyboardInterrupt
            speed, began = self.speed, time.perf_counter()
            time.sleep(min(NAP, robot_seconds / speed) if speed else NAP)
            robot_seconds -= (time.perf_counter() - began) * speed

    def _carry_out(self) -> None:
        folder = Path(self.folder)
        with folders.writing(folder):
            with suppress(KeyboardInterrupt, BricklearnError):  # the run's last event tells the page
                conduct(self, self.robot)
            if (folder / LOG).exists():
                write_report([folder])


class PacedRuns:
    def __init__(self, config: Path | None) -> None:
        self.config = config
        self.started: dict[Path, PacedRun] = {}
        self.lock = threading.Lock()

    def start(self, task: str, learner: str | None, actions: int, seed: int, speed: float) -> Path:
        plan = plans.make_plan(plans.Request(task, learner, actions, seed, self.config))
        with self.lock:
            self.started = {folder: run for folder, run in self.started.items() if run.thread.is_alive()}
            if len(self.started) >= MOST_AT_ONCE:
                raise BadInput(f"{MOST_AT_ONCE} runs are going already. Stop one first.")
            folder = folders.new_run(plan, None)
            try:
                run = PacedRun(folder, speed)
            except BadInput:
                folders.discard_unstarted(folder)
                raise
            run.thread.start()
            self.started[folder] = run
        return folder

    def find(self, folder: Path) -> PacedRun | None:
        run = self.started.get(folder)
        return run if run and run.thread.is_alive() else None

    def close(self) -> None:
        """Stop them all, and wait until each has saved what it learned."""
        for run in self.started.values():
            run.closing = True
        for run in self.started.values():
            run.thread.join()
