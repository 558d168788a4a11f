from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.analysis import Census, is_rational, on_detour, reaches_goal
from learner.contracts import NO_ACTION
from sim.worlds import chain, confusion, grid

UP, RIGHT, DOWN, LEFT = range(4)


def test_the_detour_of_figure_4():
    assert on_detour("xyzxy", "abbaa") == [False, True, True, True, False]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), max_size=14))
def test_detours_match_their_definition(rules):
    def encloses(first, second):
        return rules[first][0] == rules[second][0] and rules[first][1] != rules[second][1]

    steps = range(len(rules))
    expected = [any(encloses(i, j) for i in steps[: t + 1] for j in steps[t + 1 :]) for t in steps]
    assert on_detour([percept for percept, _ in rules], [action for _, action in rules]) == expected


def test_one_rewarded_use_off_a_detour_makes_a_rule_effective():
    census, verdicts = Census(), []
    for actions, end in ([1, 0], census.reward), ([1], census.abandon), ([1], census.reward):
        for action in actions:
            census.add(0, action)
        end()
        verdicts.append(census.is_effective(0, 1))
    assert verdicts == [False, False, True]


@pytest.mark.parametrize(
    ("source", "policy", "rational", "arrives"),
    [
        (chain.FIGURE_5, [0, 0, 0], True, True),
        (chain.FIGURE_5, [0, 1, 0], False, False),
        (chain.FIGURE_5, [0, NO_ACTION, 0], True, True),
        (confusion.TYPE_2, [0] * 6, False, False),
        (confusion.TYPE_2, [1, 0, 0, 0, 0, 0], True, True),
        (grid.blueprint_of("bonus = always\nSBG"), [RIGHT, LEFT], True, False),
        (grid.blueprint_of("XSG"), [NO_ACTION, LEFT], False, False),
        (grid.blueprint_of("slip = 0.5\nSG\nX#"), [RIGHT], True, True),
        (grid.blueprint_of("slip = 0.5\nSG\n.#"), [RIGHT, NO_ACTION, DOWN], False, False),
    ],
)
def test_rationality(source, policy, rational, arrives):
    question = source.model, source.start, policy
    assert (is_rational(*question), reaches_goal(*question)) == (rational, arrives)


def analysed(cli, task, learner, actions):
    cli("train", task, "--learner", learner, "--actions", actions, "--out", "run", "--json")
    return cli("analyse", "run", "--json").json


def test_on_the_chain_only_the_onward_rules_are_effective(cli):
    found = analysed(cli, "chain", "ps:select=roulette,initial=10", 300)
    assert len(found["rules"]) == 6
    assert all(rule["effective"] == rule["chosen"] == (rule["action"] == "a") for rule in found["rules"])
    assert found["steps"] - found["on_detours"] == 3 * found["episodes"]
    assert "is rational: yes" in cli("analyse", "run").out


def test_q_learning_under_type_1_confusion_is_found_out(cli):
    assert analysed(cli, "confusion", "q:epsilon=0.3,alpha=0.02", 15_000)["rational"] is False


def test_a_world_without_a_table_is_judged_by_a_trial_and_agents_apart(cli):
    found = analysed(cli, "pursuit:size=5", "random", 400)
    assert (found["rational"], "trial" in found["reason"]) == (True, True)
    assert {rule["percept"][:7] for rule in found["rules"]} == {"agent 1", "agent 2"}


def test_a_header_that_names_another_world_is_refused(cli):
    analysed(cli, "chain", "q", 10)
    log = Path("run/log.jsonl")
    log.write_text(log.read_text().replace('"figure"', '"size"', 1))
    refusal = cli("analyse", "run")
    assert (refusal.status, "line 1" in refusal.err) == (2, True)
