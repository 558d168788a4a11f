"""A plan as a source of simulated trials, one for each seed, with no log and nobody watching."""

from bricklearn.tasks import load_task
from learner import policy
from learner.catalogue import make_learner
from learner.contracts import World
from learner.loop import Trial
from robot.documents import Plan, Setup
from robot.session import Session
from robot.tasks.task import RobotTask
from sim.robot import make_robot


class Simulation:
    """A robot learns its commands and calibrates once, here; every seed then has a body of that build."""

    def __init__(self, plan: Plan, setup: Setup | None = None) -> None:
        self.plan = plan
        self.task = load_task(plan["task"])
        self.setup = setup
        if isinstance(self.task, RobotTask) and not setup:
            with self._open(self.task, plan["seed"]) as session:
                self.setup = self.task.set_up(session)

    def _open(self, task: RobotTask, seed: int) -> Session:
        return task.open(make_robot(self.plan["settings"]["sim"], seed), self.plan | {"seed": seed})

    def world(self, seed: int) -> World:
        """Its robot, if it has one, stays open: a simulated one holds nothing, and moves only when pulsed."""
        if isinstance(self.task, RobotTask) and self.setup:
            return self.task.world(self._open(self.task, seed), self.setup)
        return self.task.build(seed)

    def trial(self, seed: int) -> Trial:
        world = self.world(seed)
        learner = make_learner(self.plan["learner"], world.percepts, world.actions, seed, world.agents)
        if start := self.plan["start"]:
            policy.restore(learner, start)
        return Trial(world, learner)
