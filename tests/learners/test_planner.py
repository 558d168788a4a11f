import json
from itertools import groupby

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from yardsticks import Chain, Clicker, Crawler, Maze, River

from learner import policy
from learner.algorithms.planner import counts, plans
from learner.catalogue import make_learner, resolve
from learner.contracts import CUT_OFF, ENDED, FAILED, GOAL, GOING, NO_ACTION
from learner.loop import Trial
from sim.exact import policy_of, route, solve
from sim.gym.world import GymWorld

GAMMA = 31 / 32
STEPS = st.lists(
    st.tuples(st.integers(0, 4), st.integers(0, 2), st.integers(-8, 8), st.integers(0, 4), st.just(GOING)),
    min_size=1,
    max_size=30,
)


def fresh(percepts=5, actions=3):
    return make_learner("planner", percepts, actions)


def hopes(learner, percept):
    start = learner.counts.row_of[percept] * learner.actions
    return list(learner.hopes.worth[start : start + learner.actions])


def test_a_rule_is_worth_its_mean_reward_and_what_follows(feed):
    learner = feed(fresh(2, 1), (1, 0, 10, 1, GOAL), (0, 0, 1, 0, FAILED), (0, 0, 2, 1, GOING))
    assert learner.strength(0, 0) == 1.5 + GAMMA * 10 / 2


@pytest.mark.parametrize(("outcome", "worth"), [(GOAL, 1), (FAILED, 1), (CUT_OFF, 1 + GAMMA * 10)])
def test_only_a_cut_off_keeps_a_future(feed, outcome, worth):
    assert feed(fresh(2, 1), (1, 0, 10, 1, GOAL), (0, 0, 1, 1, outcome)).strength(0, 0) == worth


@pytest.mark.parametrize("outcome", [GOAL, ENDED])
def test_where_steps_pay_a_goal_leads_back_to_the_start(feed, outcome):
    learner = feed(fresh(3, 1), (2, 0, 0, 2, FAILED))
    for _ in range(200):
        feed(learner, (0, 0, 1, 1, GOING), (1, 0, 2, 2, outcome))
    assert learner.strength(0, 0) == pytest.approx((1 + GAMMA * 2) / (1 - GAMMA**2))


def test_where_every_step_pays_the_same_a_goal_is_the_end(feed):
    assert feed(fresh(3, 1), (0, 0, 1, 1, GOING), (1, 0, 1, 2, GOAL)).strength(0, 0) == 1 + GAMMA


def test_where_only_endings_pay_it_hopes_for_no_more_than_one(feed):
    assert feed(fresh(), (0, 0, 0, 1, GOING), (1, 0, 7, 2, GOAL)).doubt.hoped_value == 7


def test_with_no_reward_in_sight_its_runs_of_one_action_grow():
    learner, actions = fresh(1, 2), []
    for _ in range(32):
        actions.append(learner.act(0))
        learner.learn(0, actions[-1], 0.0, 0, GOING)
    assert max(len(list(run)) for _, run in groupby(actions)) >= 8


def test_hope_is_the_typical_reward_and_some_spreads(feed):
    learner = feed(fresh(1, 5), *[(0, action, 4 * (action == 0), 0, GOAL) for action in range(4)])
    typical, spread = 1, 3 / 4  # the variance of 4, 0, 0, 0 over their span
    assert learner.doubt.hoped_reward == pytest.approx(typical + learner.doubt.optimism * spread)


def test_an_untried_rule_is_hoped_for_but_never_best(feed):
    learner = feed(fresh(2, 2), (0, 1, -1, 1, FAILED))
    assert (learner.act(0), learner.explored(), learner.explain(0, 0)) == (0, True, "never tried here")
    assert (learner.best(0), learner.best(1)) == (1, NO_ACTION)


def test_a_noisy_world_is_doubted_for_longer(feed):
    def tries(results):
        steps = [
            (0, action, 0, (action + turn % results) % 4, GOING) for turn in range(9) for action in range(4)
        ]
        return feed(fresh(4, 4), *steps).doubt.result_tries

    assert tries(results=1) < 0.2 < tries(results=2) < tries(results=4)


def test_noisy_rewards_are_doubted_for_longer(feed):
    def tries(noise):
        steps = [
            (0, action, action + noise * (-1) ** turn, 0, GOAL) for turn in range(4) for action in (0, 1)
        ]
        return feed(fresh(1, 2), *steps).doubt.reward_tries

    doubt = fresh().doubt
    assert tries(noise=0) == doubt.least_caution
    assert tries(noise=1) == pytest.approx(doubt.least_caution + doubt.reward_caution * (8 / 7) / (1 / 4))


@settings(max_examples=40)
@given(STEPS, st.integers(-40, 40))
def test_units_of_reward_change_no_choice(feed, steps, power):
    steps = [(0, 0, 1, 0, GOING), *steps]  # while all rewards are 0, they have no units
    plain = feed(fresh(), *steps)
    scaled = feed(fresh(), *[(p, a, reward * 2.0**power, *rest) for p, a, reward, *rest in steps])
    assert [hope * 2.0**power for hope in plain.hopes.worth] == list(scaled.hopes.worth)


@settings(max_examples=40)
@given(STEPS, st.permutations(range(5)), st.permutations(range(3)))
def test_numbering_changes_no_hope(feed, steps, percept_of, action_of):
    plain = feed(fresh(), *steps)
    other = feed(
        fresh(), *[(percept_of[p], action_of[a], r, percept_of[q], end) for p, a, r, q, end in steps]
    )
    for percept in range(5):
        found = hopes(other, percept_of[percept])
        assert [found[action] for action in action_of] == pytest.approx(hopes(plain, percept), abs=1e-6)


def test_it_finds_the_shortest_way_along_the_cliff(trained):
    trial = trained("cliff", "planner", 700)
    learner, start = trial.learner, trial.world.blueprint.start
    assert len(route(trial.world, policy_of(learner, trial.world))) == 13
    assert learner.strength(start, learner.best(start)) == pytest.approx(
        solve(trial.world, GAMMA).values[start]
    )


def test_it_gives_each_of_its_reasons():
    trial, reasons = Trial(GymWorld(Chain(), 0), fresh(5, 2)), {}
    for _ in range(300):
        action = trial.choose()
        reasons[trial.learner.explain(trial.percept, action).split()[0]] = trial.learner.explored()
        after, reward, outcome = trial.world.step(action)
        trial.absorb(action, reward, after, outcome)
    assert reasons == {"never": True, "tried": True, "on": True, "best": False}


def test_a_restored_policy_goes_on_with_its_counts(trained):
    first = trained("cliff", "planner", 700).learner
    second = trained("cliff", "planner", 26, seed=1, start=first)
    assert (second.total_reward, sum(second.learner.counts.total)) == (-26, 726)


def test_a_step_does_bounded_work_however_much_it_has_seen(feed, monkeypatch):
    learner = feed(fresh(400, 2), *[(n, 0, n % 2, n + 1, GOING) for n in range(300)])
    work, review = [], learner.hopes.review
    monkeypatch.setattr(learner.hopes, "review", lambda row: work.append(review(row)) or work[-1])
    learner.learn(300, 0, 0.0, 301, GOING)
    assert sum(work) == pytest.approx(plans.HopefulPlan.work, abs=max(work))


def test_a_vast_task_costs_one_number_a_percept():
    large, vast = (sum(map(len, fresh(percepts, 4).memory().values())) for percepts in (10**5, 10**6))
    assert vast - large == 10**6 - 10**5


def test_out_of_room_it_still_counts_every_step(feed, monkeypatch):
    monkeypatch.setattr(counts, "MOST_RULES", 6)
    monkeypatch.setattr(counts, "MOST_SPARE", 2)
    steps = [(n % 7, n % 2, n % 3, n * n % 11, GOING) for n in range(100)]
    learner, again = feed(fresh(11, 2), *steps), fresh(11, 2)
    assert sum(learner.counts.total) == sum(learner.counts.weight) == 100
    assert (learner.warning(), again.warning()) == (
        "planner ran out of room, and took 6 percepts for one.",
        "",
    )
    saved = policy.snapshot(learner, {"name": "", "options": {}}, resolve("planner"), 100)
    policy.restore(again, json.loads(json.dumps(saved)))
    assert feed(again).counts.total == learner.counts.total


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "least"), [(Crawler, 600), (Clicker, 135), (River, 32), (Chain, 3000), (Maze, 50)]
)
def test_it_does_well_on_unlike_tasks(trained, task, least):
    trials = [trained(GymWorld(task(), seed), "planner", task.budget, seed) for seed in range(8)]
    assert sum(trial.total_reward for trial in trials) / len(trials) > least
