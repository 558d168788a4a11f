import json
from pathlib import Path

import pytest

from learner.catalogue import make_learner
from learner.contracts import FAILED, GOAL, GOING
from learner.errors import BadInput
from learner.rng import WORLD, Random
from sim.exact import policy_of, route, solve
from sim.worlds import grid


def choices(learner, percept):
    return {learner.act(percept) for _ in range(60)}


def test_it_tries_the_rules_here_that_are_not_yet_certain(feed):
    assert choices(feed(make_learner("kcertainty", 1, 3), (0, 1, 0, 0, GOING)), 0) == {0, 2}


def test_it_avoids_a_loop_made_only_of_certain_rules(feed):
    """From percept 0, action 0 stays, action 1 leads to a dead end, and action 2 to percept 2."""
    learner = feed(make_learner("kcertainty", 3, 3), (0, 2, 0, 2, GOING), (2, 0, 0, 0, GOING))
    for action in (0, 1, 2, 0):
        feed(learner, (0, 0, 0, 0, GOING), (0, 1, 0, 1, GOING), (1, action, 0, 0, GOING))
    assert choices(learner, 0) == {2}


def test_the_end_of_an_episode_is_a_way_back_to_the_start(feed):
    learner = make_learner("kcertainty", 2, 2)
    feed(learner, (0, 0, 0, 1, GOING), (1, 0, 0, 1, GOING), (1, 1, 0, 1, FAILED))
    assert learner.level[0] == 1


def test_it_plans_on_mean_rewards_and_counted_chances(feed):
    learner = make_learner("kcertainty:k=9,gamma=0.5", 2, 1)
    feed(learner, (0, 0, 1, 1, GOAL))
    feed(learner, (0, 0, 3, 1, GOAL))
    feed(learner, (0, 0, 0, 1, GOING), (1, 0, 10, 1, GOAL))
    assert learner.strength(0, 0) == pytest.approx(2 / 3 * 2 + 1 / 3 * 0.5 * 10)


@pytest.mark.parametrize("task", ["cliff", "grid", "maze"])
def test_it_tries_every_rule_k_times_and_then_knows_the_exact_values(trained, task):
    trial = trained(task, "kcertainty:k=2", 0)
    while trial.learner.explored() and trial.steps < 100_000:
        trial.step()
    exact = solve(trial.world)
    for state in trial.world.blueprint.reachable:
        assert trial.learner.model.fewest_tries(state) >= 2
        found = [trial.learner.strength(state, action) for action in range(4)]
        assert found == pytest.approx(exact.action_values[state])


def test_it_comes_close_in_a_slippery_world(trained):
    world = grid.build(Random(0, WORLD), "slip = 0.2\nS.G\n.X.")
    learner = trained(world, "kcertainty:k=300", 12_000).learner
    assert learner.best(0) == solve(world).policy[0]
    assert learner.strength(0, learner.best(0)) == pytest.approx(solve(world).values[0], rel=0.1)


def test_a_saved_model_needs_no_more_exploring(trained):
    pupil = trained(
        "grid", "kcertainty:k=1", 110, seed=1, start=trained("grid", "kcertainty:k=1", 6000).learner
    )
    assert pupil.successes == 110 // len(route(pupil.world, solve(pupil.world).policy))
    assert route(pupil.world, policy_of(pupil.learner, pupil.world))


def test_a_full_model_goes_on_with_the_branches_that_it_has(feed):
    learner = feed(make_learner("kcertainty:room=1", 2, 1), *[(0, 0, 1, n % 2, n % 3) for n in range(12)])
    assert (learner.model.size, learner.model.tries[0]) == (2, 12)
    assert "left 8 step(s) out" in learner.warning()


def test_a_model_past_the_limit_is_refused():
    with pytest.raises(BadInput, match="limit"):
        make_learner("kcertainty", 10**6, 4)


def test_a_run_and_a_comparison_say_when_results_were_left_out(cli):
    lake = ("gym:FrozenLake-v1", "--actions", 2000, "--learner")
    cramped = cli("train", *lake, "kcertainty:k=30,room=1", "--out", "run")
    tables = json.loads(Path("run/policy.json").read_text())["tables"]
    assert f"left {2000 - sum(tables['weight']):,.0f} step(s) out of its plan" in cramped.err
    assert '"event": "warning"' in Path("run/events.jsonl").read_text()
    both = ("kcertainty:k=30,room=1", "--learner", "kcertainty:k=30")
    compared = cli("compare", *lake, *both, "--seeds", 2, "--jobs", 1).err
    assert compared.count("out of room") == compared.count("room=1, in 2 of 2 seeds") == 1
