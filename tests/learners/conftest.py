import pytest

from bricklearn.tasks import make_world, resolve_task
from learner import policy
from learner.catalogue import make_learner
from learner.loop import Trial


@pytest.fixture(scope="session")
def feed():
    """Gives a learner one episode of (percept, action, reward, after, outcome) steps."""

    def give(learner, *steps):
        learner.begin()
        for percept, action, reward, after, outcome in steps:
            learner.learn(percept, action, float(reward), after, outcome)
        return learner

    return give


@pytest.fixture(scope="session")
def trained():
    """A trial after some plain steps. `task` is a name or a world; `start` is a learner to go on from."""

    def train(task, choice, steps, seed=0, start=None):
        world = make_world(resolve_task(task), seed) if isinstance(task, str) else task
        learner = make_learner(choice, world.percepts, world.actions, seed)
        if start:
            policy.restore(learner, policy.snapshot(start, {"name": "", "options": {}}, {}, 0))
        trial = Trial(world, learner)
        trial.run(steps)
        return trial

    return train
