"""Use the learners from Python, in a world of your own."""

from learner.catalogue import make_learner
from learner.contracts import GOAL, GOING, World
from learner.loop import Trial
from sim.compiler import Twin


class Corridor(World):
    percepts = 10
    actions = 2  # left, right
    limit = 200  # steps an episode

    def __init__(self):
        self.place = 0

    def reset(self):
        self.place = 0
        return self.place

    def step(self, action):
        self.place = max(0, self.place + (1 if action else -1))
        if self.place == self.percepts - 1:
            return self.place, 1.0, GOAL
        return self.place, 0.0, GOING


world = Corridor()
learner = make_learner("q:alpha=0.5", world.percepts, world.actions, seed=1)
trial = Trial(world, learner)

trial.run(2_000)
print("Best action in each place:", [learner.best(place) for place in range(9)])

Twin(trial).run(10_000_000)  # the same objects, compiled
print(f"{trial.steps / trial.successes:.1f} steps to the goal")
