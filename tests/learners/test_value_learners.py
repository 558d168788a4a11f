import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.catalogue import make_learner
from learner.contracts import CUT_OFF, FAILED, GOAL, GOING
from sim.exact import policy_of, route, solve


def primed(name, options=""):
    """Two percepts. In the second, action 0 is worth 2 and action 1 is worth 10."""
    learner = make_learner(f"{name}:alpha=0.5,gamma=0.9,{options}", 2, 2)
    learner.values[2], learner.values[3] = 2.0, 10.0
    return learner


def test_q_learning_looks_ahead_to_the_best_action(feed):
    learner = feed(primed("q"), (0, 1, 1, 1, GOING), (1, 0, 0, 0, GOING))
    assert learner.strength(0, 1) == 0.5 * (1 + 0.9 * 10)


def test_sarsa_looks_ahead_to_the_action_taken(feed):
    learner = feed(primed("sarsa"), (0, 1, 1, 1, GOING), (1, 0, 0, 0, GOING))
    assert learner.strength(0, 1) == 0.5 * (1 + 0.9 * 2)


@pytest.mark.parametrize(("name", "options"), [("q", ""), ("sarsa", ""), ("sarsa", "lambda=0.5")])
@pytest.mark.parametrize(("outcome", "value"), [(GOAL, 0.5), (FAILED, 0.5), (CUT_OFF, 5.0)])
def test_only_a_cut_off_episode_has_a_future(feed, name, options, outcome, value):
    assert feed(primed(name, options), (0, 1, 1, 1, outcome)).strength(0, 1) == value


def test_sarsa_does_not_join_an_abandoned_episode_to_the_next(feed):
    learner = feed(feed(primed("sarsa"), (0, 1, 1, 1, GOING)), (1, 1, 0, 0, GOING))
    assert learner.strength(0, 1) == 0


@pytest.mark.parametrize(("traces", "detour"), [("accumulating", 0.9**2 + 0.9), ("replacing", 0.9)])
def test_a_repeated_rule_outgrows_the_last_only_if_traces_accumulate(feed, traces, detour):
    learner = make_learner(f"sarsa:alpha=1,gamma=1,lambda=0.9,traces={traces}", 1, 2)
    feed(learner, (0, 1, 0, 0, GOING), (0, 1, 0, 0, GOING), (0, 0, 1, 0, GOAL))
    assert list(learner.memory()["values"]) == pytest.approx([1, detour])


def textbook_sarsa(episodes, alpha, gamma, reach, accumulating):
    values = [0.0] * 12
    for episode in episodes:
        trace = [0.0] * 12
        for step, (rule, reward) in enumerate(episode):
            future = values[episode[step + 1][0]] if step + 1 < len(episode) else 0
            error = reward + gamma * future - values[rule]
            trace[rule] = trace[rule] * accumulating + 1
            values = [value + alpha * error * e for value, e in zip(values, trace, strict=True)]
            trace = [e * gamma * reach for e in trace]
    return values


@given(
    st.lists(st.lists(st.tuples(st.integers(0, 11), st.floats(-1, 1)), min_size=30, max_size=90), max_size=3),
    st.sampled_from([0, 0.01, 0.5, 0.9, 1]),
    st.sampled_from([0, 0.9, 1]),
    st.sampled_from(["accumulating", "replacing"]),
)
def test_lazy_traces_match_the_textbook(feed, episodes, reach, gamma, traces):
    learner = make_learner(f"sarsa:alpha=0.05,gamma={gamma},lambda={reach},traces={traces}", 4, 3)
    for episode in episodes:
        steps = [(*divmod(rule, 3), reward, 0, GOING) for rule, reward in episode]
        feed(learner, *steps[:-1], (*steps[-1][:-1], GOAL))
    expected = textbook_sarsa(episodes, 0.05, gamma, reach, traces == "accumulating")
    assert list(learner.memory()["values"]) == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize("choice", ["sarsa:lambda=0.8", "sga"])
def test_looking_at_a_learner_with_traces_changes_nothing(trained, choice):
    watched = trained("grid", choice, 0)
    for _ in range(500):
        watched.step()
        watched.learner.memory()
    assert watched.learner.memory() == trained("grid", choice, 500).learner.memory()


def test_q_learning_finds_the_exact_values(trained):
    trial = trained("chain", "q:alpha=0.5,epsilon=1", 3000)
    exact = [value for row in solve(trial.world).action_values for value in row]
    assert list(trial.learner.values) == pytest.approx(exact)


def test_on_the_cliff_q_learning_hugs_the_edge_and_sarsa_earns_more(trained):
    bold, wary = (trained("cliff", f"{name}:alpha=0.25,gamma=1", 30_000) for name in ("q", "sarsa"))
    assert len(route(bold.world, policy_of(bold.learner, bold.world))) == 13
    assert wary.total_reward > bold.total_reward
