"""Classic Profit Sharing, and the promise of its rationality theorem."""

from fractions import Fraction

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from learner.analysis import reaches_goal
from learner.catalogue import make_learner
from learner.contracts import CUT_OFF, GOAL, GOING
from learner.credit import meets_theorem, safe_ratio
from learner.rng import WORLD, Random
from sim.exact import policy_of
from sim.worlds.table import Blueprint, Branch

X, Y, Z = range(3)
A, B = range(2)


def classic(ratio):
    return make_learner(f"ps:select=roulette,ratio={ratio}", 3, 2)


def episode(rules, reward):
    return [(*rule, 0, 0, GOING) for rule in rules[:-1]] + [(*rules[-1], reward, 0, GOAL)]


def test_the_weights_of_figure_4(feed):
    learner = feed(classic(0.5), *episode([(X, A), (Y, B), (Z, B), (X, A), (Y, A)], 100))
    assert [10 + credit for credit in learner.credit] == [66.25, 10, 110, 22.5, 10, 35]


def test_a_ratio_past_the_theorem_favours_a_detour(feed):
    learner = feed(classic(0.9), *episode([(X, B), (X, B), (X, A), (Y, A), (Z, A)], 1))
    assert (learner.strength(X, A), learner.strength(X, B)) == pytest.approx((0.81, 1.3851))


def test_a_reward_goes_only_to_the_rules_since_the_last_one(feed):
    learner = feed(classic(0.5), (X, A, 4, Y, GOING), (Y, A, 0, Z, GOING), (Z, A, 8, X, GOAL))
    assert list(learner.credit) == [4, 0, 4, 0, 8, 0]


def test_an_episode_that_was_cut_off_earns_nothing(feed):
    learner = feed(feed(classic(0.5), (X, A, -1, Y, CUT_OFF)), (Y, B, 1, Z, GOAL))
    assert list(learner.credit) == [0, 0, 0, 1, 0, 0]


def test_distant_credit_still_orders_the_rules(feed):
    learner = feed(classic(0.5), *episode([(X, B)] + [(Y, A)] * 900, 1))
    assert learner.best(X) == B


@pytest.mark.parametrize("actions", range(2, 12))
def test_the_default_ratio_meets_the_theorem_and_a_larger_one_does_not(actions):
    ratio = Fraction(safe_ratio(actions))
    assert meets_theorem([ratio**back for back in range(80)], actions - 1)
    assert not meets_theorem([(ratio * Fraction(101, 100)) ** back for back in range(80)], actions - 1)


@pytest.mark.parametrize(
    ("credits", "meets"), [([1], True), ([1, 1], False), ([4, 2, 1], True), ([3, 2, 1], False)]
)
def test_the_inequality_is_strict(credits, meets):
    assert meets_theorem(credits, 1) == meets


def blueprint(rules, percept_of):
    """The state after the last is the goal."""
    goal = len(rules)

    def follows(state, action):
        targets = rules[state][action]
        ending = Branch(goal, 1.0, GOAL, 1 / len(targets))
        return [ending if target == goal else Branch(target, chance=1 / len(targets)) for target in targets]

    return Blueprint(follows, [*percept_of, 0], "?" * goal, "?" * len(rules[0]))


@st.composite
def markov_worlds(draw):
    """No two states look alike. Arrows and chance go anywhere, and some action always may lead on."""
    states, actions = draw(st.integers(2, 5)), draw(st.integers(2, 3))
    targets = st.lists(st.integers(0, states - 1), min_size=1, max_size=2)
    rules = [[draw(targets) for _ in range(actions)] for _ in range(states)]
    for state, row in enumerate(rules):
        row[draw(st.integers(0, actions - 1))][1:] = [draw(st.integers(state + 1, states))]
    return blueprint(rules, range(states))


@st.composite
def confusing_corridors(draw):
    """Type 1 only: near and far states look alike, but agree on the one action that leads on."""
    states, actions = draw(st.integers(2, 6)), draw(st.integers(2, 3))
    percept_of = [draw(st.integers(0, states // 2)) for _ in range(states)]
    onward = [draw(st.integers(0, actions - 1)) for _ in range(states)]
    rules = [
        [
            [state + 1 if action == onward[percept] else draw(st.integers(0, state))]
            for action in range(actions)
        ]
        for state, percept in enumerate(percept_of)
    ]
    return blueprint(rules, percept_of)


def is_ever_misled(trial, episodes):
    """Whether, after any of these episodes, the strongest actions can miss the goal."""
    source = trial.world.blueprint
    for _ in range(episodes):
        trial.run_episodes(1, 100_000)
        if not reaches_goal(source.model, source.start, policy_of(trial.learner, trial.world)):
            return True
    return False


@settings(max_examples=150, phases=[Phase.generate])  # shrinking a whole world takes minutes
@given(markov_worlds() | confusing_corridors(), st.integers(0, 2**32 - 1), st.sampled_from([0.001, 0.1, 10]))
def test_without_type_2_confusion_the_policy_is_rational_after_every_reward(trained, source, seed, initial):
    trial = trained(source.build(Random(seed, WORLD)), f"ps:select=roulette,initial={initial}", 0, seed)
    assert not is_ever_misled(trial, 8)
    assert trial.successes == 8


@settings(max_examples=150, phases=[Phase.generate])
@given(markov_worlds() | confusing_corridors(), st.integers(0, 2**32 - 1))
def test_the_default_selection_keeps_that_promise(trained, source, seed):
    trial = trained(source.build(Random(seed, WORLD)), "ps", 0, seed)
    assert not is_ever_misled(trial, 8)
    assert trial.successes == 8


@pytest.mark.parametrize(("task", "options"), [("chain", "ratio=0.9"), ("confusion:type=2", "")])
def test_the_same_check_fails_once_either_condition_is_broken(trained, task, options):
    assert any(
        is_ever_misled(trained(task, f"ps:select=roulette,{options}", 0, seed), 8) for seed in range(20)
    )
