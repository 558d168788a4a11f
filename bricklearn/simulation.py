"""A plan as a source of simulated trials, one for each seed, with no log and nobody watching."""

from typing import Any

from bricklearn.tasks import Plan, has_robot, make_world
from learner import policy
from learner.catalogue import make_learner
from learner.contracts import World
from learner.loop import Trial
from robot.backends.seam import Robot
from robot.person import Person
from robot.runs.log_writer import Events


class Simulation:
    """A robot learns its commands and calibrates once, here; every seed then has a body of that build."""

    def __init__(self, plan: Plan, setup: dict[str, Any] | None = None) -> None:
        self.plan = plan
        self.setup = setup
        if has_robot(plan["task"]):
            from robot.tasks import load_task

            self.task = load_task(plan["task"])
            self.setup = setup or self.task.set_up(self.robot(plan["seed"]), plan, Person(), Events())

    def robot(self, seed: int) -> Robot:
        from sim.robot import make_robot

        robot = make_robot(self.plan["settings"]["sim"], seed)
        robot.open(self.task.senses(self.plan["settings"]["robot"]), self.task.motors)
        return robot

    def world(self, seed: int) -> World:
        if self.setup is None:
            return make_world(self.plan["task"], seed)
        return self.task.world(self.robot(seed), self.plan, self.setup, seed)

    def trial(self, seed: int) -> Trial:
        world = self.world(seed)
        learner = make_learner(self.plan["learner"], world.percepts, world.actions, seed, world.agents)
        if self.plan.get("start"):
            policy.restore(learner, self.plan["start"])
        return Trial(world, learner)
