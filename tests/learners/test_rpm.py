import pytest

from learner.analysis import reaches_goal
from learner.catalogue import make_learner
from learner.contracts import FAILED, GOAL, GOING, NO_ACTION
from learner.errors import BadInput
from learner.rng import Random
from sim.exact import policy_of, route
from sim.worlds.diagram import diagram

# The two states look alike and want opposite actions, so no deterministic policy is rational.
NEEDS_A_MIX = diagram({"S": ("S", "p"), "p": ("q", "p"), "q": ("q", "G")}, "ab", {"q": "p"})


def best(learner):
    return [learner.best(percept) for percept in range(learner.percepts)]


def route_of(trial):
    return route(trial.world, policy_of(trial.learner, trial.world))


def test_a_reward_fixes_the_last_action_tried_at_each_percept(feed):
    learner = feed(make_learner("rpm", 3, 2), (0, 1, 0, 0, GOING), (0, 0, 0, 1, GOING), (1, 1, 1, 0, GOAL))
    assert best(learner) == [0, 1, NO_ACTION]
    assert {learner.act(1) for _ in range(20)} == {1}
    assert {learner.act(2) for _ in range(20)} == {0, 1}


def test_an_episode_without_a_reward_teaches_nothing(feed):
    learner = feed(feed(make_learner("rpm", 2, 2), (0, 1, -1, 0, FAILED)), (1, 0, 1, 0, GOAL))
    assert best(learner) == [NO_ACTION, 0]


def test_the_goal_counts_even_if_it_costs(trained):
    assert route_of(trained("cliff", "rpm:starts=1", 40_000))


def test_it_is_never_stuck_before_its_first_reward(feed):
    assert not feed(make_learner("rpm:patience=3", 1, 2), *[(0, 0, 0, 0, GOING)] * 10).is_stuck()


def test_exploring_does_not_put_off_a_restart(feed):
    learner = feed(make_learner("rpm:patience=4", 2, 2), (0, 0, 1, 0, GOAL))
    feed(learner, *[(0, 0, 0, 1, GOING), (1, 1, 0, 0, GOING)] * 2)
    assert (learner.restarts, best(learner)) == (1, [NO_ACTION, NO_ACTION])


def test_it_keeps_the_quickest_of_its_starts(feed):
    learner = make_learner("rpm:confirm=1,starts=3", 2, 3)
    for action, length in (0, 5), (1, 2), (2, 4):
        for _ in ("to explore", "to confirm"):
            feed(learner, *[(0, action, 0, 0, GOING)] * (length - 1), (0, action, 1, 0, GOAL))
    assert (learner.act(0), learner.best(0), learner.kept_steps[0]) == (1, 1, 2)


@pytest.mark.parametrize("choice", ["rpm:", "rpm:explore=kcertainty,", "fallback:"])
def test_multi_start_overcomes_type_2_confusion(trained, choice):
    trials = [trained("confusion:type=2", choice + "patience=30,starts=1", 600, seed) for seed in range(20)]
    assert all(map(route_of, trials))
    assert any(trial.successes < trial.episodes for trial in trials)


def test_a_saved_policy_is_used_at_once_even_if_its_search_was_unfinished(trained):
    teacher = trained("maze", "rpm:starts=1000", 10_000)
    steps = len(route_of(teacher))
    assert trained("maze", "rpm:starts=1000", steps * 20, seed=1, start=teacher.learner).successes == 20


def test_a_saved_policy_that_no_longer_works_is_replaced(trained):
    teacher = trained("chain:figure=4", "rpm", 500).learner
    changed = diagram({"x": ("x", "y"), "y": ("y", "z"), "z": ("z", "G")}, "ab").build(Random(0))
    assert len(route_of(trained(changed, "rpm:patience=50", 500, start=teacher))) == 3


def test_fallback_turns_to_profit_sharing_only_where_rpm_finds_nothing(trained):
    mixed = trained(NEEDS_A_MIX.build(Random(0)), "fallback:patience=50,tries=3", 2000)
    plain = trained("chain", "fallback:patience=50,tries=3", 2000)
    assert mixed.learner.explain(0, 0).startswith("Profit Sharing")
    assert mixed.episodes - mixed.successes == 3
    assert mixed.successes > 200
    assert plain.learner.explain(0, 0).startswith("RPM")


def test_fallback_settles_for_what_it_has_when_its_tries_run_out(trained):
    trial = trained("confusion:type=2", "fallback:patience=30,tries=5,starts=1000,initial=100", 3000)
    source = trial.world.blueprint
    assert trial.episodes - trial.successes == 5
    assert reaches_goal(source.model, source.start, policy_of(trial.learner, trial.world))


def test_divided_mixes_at_the_percepts_named_and_is_fixed_elsewhere(trained):
    trial = trained(NEEDS_A_MIX.build(Random(0)), "divided:ps=1,starts=1", 2000)
    assert trial.successes == trial.episodes > 200
    assert {trial.learner.act(0) for _ in range(50)} == {1}
    assert {trial.learner.act(1) for _ in range(50)} == {0, 1}


def test_divided_reads_numbers_and_ranges():
    assert list(make_learner("divided:ps=0 + 2-4", 6, 2).is_shared) == [1, 0, 1, 1, 1, 0]


@pytest.mark.parametrize("text", ["", "six", "6", "3-1", "-1", "0-99999999999999", "1-2-3"])
def test_divided_refuses_other_percepts(text):
    with pytest.raises(BadInput, match="divided:ps"):
        make_learner(f"divided:ps={text}", 6, 2)
