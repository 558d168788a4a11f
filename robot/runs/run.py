"""A run: a folder that holds a plan, and all that came of carrying it out."""

import os
import time

from learner import policy, storage
from learner.catalogue import resolve
from learner.contracts import World
from learner.errors import BadInput, BricklearnError, RunFailed
from learner.loop import Trial
from robot.backends.seam import DeviceLost
from robot.person import Person
from robot.runs import log_writer
from robot.runs.log_reader import Log, Replayer, TrialReplayer, starting_learner
from robot.runs.log_writer import Events, Journal, StepLog
from robot.supervision import Monitor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PLAN_VERSION = 1
PLAN, LOG, EVENTS, POLICY = "plan.json", "log.jsonl", "events.jsonl", "policy.json"
STOP = "stop"  # a file of this name in the folder asks the run to stop, as Ctrl-C does
GLANCE_SECONDS = 0.1  # how often the run shows progress and looks for that file


class Run:
    """Carries out the plan in `folder`, from wherever it had got to. Use it in a `with` block.

    However the block is left, the policy matches the log and the last event says why the run ended.
    """

    def __init__(self, folder: str, person: Person, repeatable: bool = False) -> None:
        """`repeatable` says that the world, given the logged actions again, will do as it did before."""
        self.folder = folder
        self.person = person
        self.repeatable = repeatable
        self.plan = load_plan(folder)
        self.past = Log(self.path(LOG)) if os.path.exists(self.path(LOG)) else None
        self.events = Events()
        self.trial = None  # type: Trial | None

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def __enter__(self) -> "Run":
        try:
            if os.path.exists(self.path(STOP)):
                os.remove(self.path(STOP))
            self.event_journal = self.events.journal = Journal(self.path(EVENTS))
            self.events.step = sum(1 for _ in self.past.lines()) if self.past else 0
            self.events.add("resume" if self.past else "start", version=log_writer.VERSION)
        except OSError as error:
            raise self._disk_failure(error) from None
        return self

    def __exit__(self, kind: "Any", error: "BaseException | None", traceback: "Any") -> None:
        if isinstance(error, OSError):
            error = self._disk_failure(error)
        try:
            try:
                self._save_policy()
                reason = "failed" if isinstance(error, Exception) else "stopped" if error else "finished"
                self.events.add("end", reason=reason, message=str(error or ""))
            finally:
                self.event_journal.close()
        except OSError as failure:
            error = error if isinstance(error, BricklearnError) else self._disk_failure(failure)
        if isinstance(error, BricklearnError):
            raise error from None

    def _disk_failure(self, error: OSError) -> RunFailed:
        advice = ", then use --resume" if os.path.exists(self.path(LOG)) else ""
        return RunFailed(
            "Cannot write to {}: {}. Free some space or check the card{}.".format(
                self.folder, error.strerror or error, advice
            )
        )

    def train(self, world: World, setup: "dict[str, Any]", monitor: "Monitor | None" = None) -> None:
        """Learn until the plan's actions are spent. `setup` goes into the header of a new log."""
        header = self.past.header if self.past else make_header(self.plan, world, setup)
        if header["world"] != outline(world):
            raise BadInput("{} was logged in a world of another shape.".format(self.path(LOG)))
        learner, self.choice = starting_learner(header), header["learner"]
        if not self.past:
            storage.save(self.path(LOG), header)
        journal = Journal(self.path(LOG))
        try:
            self.steps = StepLog(journal, world)
            trial = Trial(world, learner)
            if self.past:
                self._catch_up(trial, self.past)
            self.trial, trial.watcher = trial, self.steps
            self._carry_on(trial, monitor or Monitor())
        finally:
            journal.close()

    def _catch_up(self, trial: Trial, past: Log) -> None:
        """Live through the log again, so that a simulated run goes on exactly as an unbroken one would."""
        replayer, steps = TrialReplayer(trial, self.repeatable), self.steps
        self.feed(replayer, past)
        steps.steps, steps.episode, steps.in_episode = trial.steps, replayer.episode, trial.age > 0
        if not replayer.in_step:
            self._abandon_episode(trial)

    def feed(self, replayer: Replayer, past: Log) -> int:
        """Feed it the whole log, and return the number of steps. The laptop has a faster way."""
        step = {"step": 0}
        for step in past:
            replayer.replay_step(step)
        return step["step"]

    def _abandon_episode(self, trial: Trial) -> None:
        if trial.age:
            self.events.add("interrupted", episode=self.steps.episode)
        trial.abandon_episode()
        self.steps.in_episode = False

    def _carry_on(self, trial: Trial, monitor: Monitor) -> None:
        total, glanced, stop_file = self.plan["actions"], -GLANCE_SECONDS, self.path(STOP)
        monitor.start()
        while trial.steps < total:
            if time.monotonic() - glanced >= GLANCE_SECONDS:
                glanced = time.monotonic()
                self.person.progress(trial.steps, total, trial.successes)
                if os.access(stop_file, os.F_OK):
                    raise KeyboardInterrupt
            try:
                self.advance(trial)
                self.events.step = trial.steps
                monitor.check()
            except DeviceLost as loss:
                self._abandon_episode(trial)
                monitor.recover(loss)
        self.person.progress(trial.steps, total, trial.successes)

    def advance(self, trial: Trial) -> None:
        """Take and log at least one step. The laptop overrides this to pace a run, or to compile it."""
        trial.step()

    def _save_policy(self) -> None:
        if self.trial is None:
            return
        learner, steps = self.trial.learner, self.trial.steps
        if steps != self.steps.steps:  # stopped between learning a step and logging it: the log decides
            past = Log(self.path(LOG))
            learner = starting_learner(past.header)
            steps = self.feed(Replayer(learner), past)
        self.events.step = steps
        storage.save(self.path(POLICY), policy.snapshot(learner, self.plan["task"], self.choice, steps))


def save_plan(folder: str, plan: "dict[str, Any]") -> None:
    storage.save(os.path.join(folder, PLAN), storage.stamp("plan", PLAN_VERSION, plan))


def load_plan(folder: str) -> "dict[str, Any]":
    plan = storage.load(os.path.join(folder, PLAN), "plan", PLAN_VERSION)
    del plan["format"], plan["version"]
    return plan


def outline(world: World) -> "dict[str, Any]":
    return {
        "percepts": world.percepts,
        "actions": world.actions,
        "agents": world.agents,
        "percept_names": list(world.percept_names),
        "action_names": list(world.action_names),
    }


def make_header(plan: "dict[str, Any]", world: World, setup: "dict[str, Any]") -> "dict[str, Any]":
    header = dict(plan, world=outline(world), scene=world.describe())
    header.update(setup, learner=resolve(plan["learner"], world.actions))
    return storage.stamp("log", log_writer.VERSION, header)
