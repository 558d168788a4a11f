import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.algorithms.sga import decay
from learner.catalogue import make_learner
from learner.contracts import GOAL, GOING
from sim.exact import policy_of, route


def test_a_worked_episode(feed):
    """Each choice had a chance of 1/2, so e is +-1/2, and the first has decayed once."""
    learner = feed(make_learner("sga:alpha=0.2,gamma=0.5", 2, 2), (0, 1, 0, 1, GOING), (1, 0, 10, 0, GOAL))
    assert list(learner.memory()["preferences"]) == pytest.approx([-0.5, 0.5, 1, -1])


def test_a_reward_below_the_baseline_discourages(feed):
    learner = feed(make_learner("sga:alpha=1,baseline=3", 1, 2), (0, 0, 1, 0, GOAL))
    assert list(learner.memory()["preferences"]) == pytest.approx([-1, 1])


def test_a_settling_percept_learns_more_slowly_with_each_visit(feed):
    unpaid, paid = (0, 0, 0, 0, GOAL), (0, 0, 1, 0, GOAL)
    learner = feed(make_learner("sga:alpha=1,gamma=0,settle=1", 1, 2), unpaid, unpaid, paid)
    assert list(learner.memory()["preferences"]) == pytest.approx([0.25, -0.25])


def test_the_critic_learns_to_expect_a_steady_reward(feed):
    learner = feed(make_learner("sga:critic=1", 1, 2), (0, 0, 5, 0, GOAL))
    before = list(learner.memory()["preferences"])
    assert list(feed(learner, (0, 0, 5, 0, GOAL)).memory()["preferences"]) == before


@given(
    st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2), st.floats(-1, 1)), min_size=40, max_size=150),
    st.sampled_from([0, 0.5, 0.9, 1]),
)
def test_it_matches_the_formula_applied_to_every_rule(feed, steps, gamma):
    preferences, trace = [0.0] * 9, [0.0] * 9
    for percept, action, reward in steps:
        odds = [math.exp(entry) for entry in preferences[percept * 3 :][:3]]
        trace = [gamma * entry for entry in trace]
        for rival in range(3):
            trace[percept * 3 + rival] += (rival == action) - odds[rival] / sum(odds)
        preferences = [entry + 0.01 * reward * d for entry, d in zip(preferences, trace, strict=True)]
    learner = feed(
        make_learner(f"sga:alpha=0.01,gamma={gamma}", 3, 3), *((*step, 0, GOING) for step in steps)
    )
    assert list(learner.memory()["preferences"]) == pytest.approx(preferences, abs=1e-6)


@given(st.floats(0, 1e300))
def test_its_exponential_is_close_and_never_zero(gap):
    assert 0 < decay(gap) <= 1
    assert decay(gap) == pytest.approx(math.exp(-gap), abs=1e-6)


def test_type_1_confusion_does_not_mislead_it(trained):
    trial = trained("confusion:type=1", "sga:alpha=0.5", 5000)
    states = route(trial.world, policy_of(trial.learner, trial.world))
    assert len(states) == 8
