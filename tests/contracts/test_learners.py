"""Every learner in the catalogue, and every choice that changes its workings, keeps the same promises."""

import json
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bricklearn.tasks import make_world, resolve_task
from learner import policy
from learner.catalogue import LEARNERS, make_learner, resolve
from learner.contracts import GOING, NO_ACTION, OUTCOMES
from learner.errors import BadInput
from learner.loop import Trial, Watcher
from robot.runs.replay import Replayer
from sim.compiler import Twin

VARIANTS = [
    *LEARNERS,
    *(
        f"{name}:{key}={choice}"
        for name, module in LEARNERS.items()
        for key, option in import_module(module).OPTIONS.items()
        for choice in option.choices
        if choice != option.default
    ),
]
TASK = resolve_task("maze")


class Diary(Watcher):
    def __init__(self):
        self.steps = []
        self.episode = 1

    def saw(self, percept, action, reward, after, outcome):
        step = {"percept": percept, "action": action, "reward": reward, "after": after}
        self.steps.append(step | {"outcome": OUTCOMES[outcome], "episode": self.episode})
        self.episode += outcome != GOING


def start(choice, seed=0, watcher=None):
    world = make_world(TASK, seed)
    return Trial(world, make_learner(choice, world.percepts, world.actions, seed), watcher)


def lived(choice, seed=0, steps=3000):
    trial = start(choice, seed, Diary())
    trial.run(steps)
    return trial


@pytest.mark.parametrize("choice", VARIANTS)
def test_the_seed_fixes_every_choice(choice):
    first, again, other = (lived(choice, seed, 500).watcher.steps for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("choice", VARIANTS)
def test_its_steps_alone_rebuild_it(choice):
    trial = lived(choice)
    replayer = Replayer(start(choice, seed=99).learner)
    for step in trial.watcher.steps:
        replayer.replay_step(step)
    assert trial.successes > 0
    assert replayer.learner.memory() == trial.learner.memory()


@pytest.mark.parametrize("choice", VARIANTS)
def test_a_saved_policy_restores_its_rules(choice):
    learner, blank = lived(choice).learner, start(choice).learner
    policy.restore(blank, json.loads(json.dumps(policy.snapshot(learner, TASK, resolve(choice), 3000))))
    assert blank.memory() == learner.memory()
    assert list(map(blank.best, range(blank.percepts))) == list(map(learner.best, range(blank.percepts)))


@pytest.mark.parametrize("choice", VARIANTS)
def test_a_policy_saved_before_any_step_loads(choice):
    saved = policy.snapshot(start(choice).learner, TASK, resolve(choice), 0)
    trial = start(choice)
    policy.restore(trial.learner, json.loads(json.dumps(saved, allow_nan=False)))
    trial.run(3000)
    assert trial.learner.memory() == lived(choice).learner.memory()


@pytest.mark.parametrize("choice", LEARNERS)
def test_a_policy_with_wild_entries_is_refused_or_harmless(choice):
    learner = lived(choice).learner  # a blank one would never look at most of its tables
    for name, table in learner.memory().items():
        for wild in (10**6, -5):
            saved = policy.snapshot(learner, TASK, resolve(choice), 3000)
            saved["tables"][name] = [wild] * len(table)
            trial = start(choice)
            try:
                policy.restore(trial.learner, saved)
            except BadInput as error:
                assert name in str(error)
            else:
                Twin(trial).run(100)  # compiled, since plain Python takes a negative index
                trial.watcher = Diary()
                trial.run(100)
                assert {step["action"] for step in trial.watcher.steps} <= set(range(learner.actions))


@pytest.mark.parametrize("choice", VARIANTS)
@settings(max_examples=10)
@given(data=st.data(), percepts=st.integers(1, 4), actions=st.integers(1, 4), agents=st.integers(1, 2))
def test_any_experience_leaves_it_able_to_act(choice, data, percepts, actions, agents):
    learner = make_learner(choice, percepts, actions, agents=agents)
    anywhere = st.integers(0, percepts * agents - 1)
    steps = st.tuples(anywhere, st.floats(-1e3, 1e3), st.sampled_from([GOING] * 4 + [1, 2, 3]))
    percept = 0
    learner.begin()
    for after, reward, outcome in data.draw(st.lists(steps, max_size=40)):
        action = learner.act(percept)
        assert action in range(actions)
        assert learner.explain(percept, action)
        learner.learn(percept, action, reward, after, outcome)
        assert learner.best(percept) in range(NO_ACTION, actions)
        percept = after
        if outcome != GOING:
            learner.begin()


@pytest.mark.parametrize(
    "choice", [c if c in LEARNERS else pytest.param(c, marks=pytest.mark.slow) for c in VARIANTS]
)
def test_compiled_it_takes_the_same_steps(choice):
    plain, compiled = start(choice), start(choice)
    plain.run(6000)
    twin = Twin(compiled)
    twin.run(3000)
    compiled.run(1000)
    twin.run(2000)
    assert compiled.learner.memory() == plain.learner.memory()
    assert (compiled.percept, compiled.age, compiled.episodes) == (plain.percept, plain.age, plain.episodes)
