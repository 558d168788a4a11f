import csv
import json
import shutil
import statistics
from pathlib import Path

import gymnasium
import pytest

from learner.catalogue import make_learner
from learner.contracts import ENDED, FAILED, OUTCOMES
from sim.gym.endings import Referee

CARTPOLE = "gym:CartPole-v1:bins=1/1/6/6,low=0/0/-0.21/-2,high=0/0/0.21/2"
WON, LOST = {"is_success": True}, {"is_success": False}


def steps_of(run):
    return [json.loads(line) for line in Path(run, "log.jsonl").read_text().splitlines()[1:]]


@pytest.mark.parametrize(
    ("rule", "on_the_way", "last", "outcome"),
    [
        (None, 1, (1, True, False, {}), "ended"),
        (None, -1, (-1, True, False, {}), "ended"),
        (None, -1, (1, True, False, {}), "ended"),
        (None, 0, (0, True, False, {}), "ended"),
        (None, 0, (0.1, True, False, {}), "ended"),
        (None, 0, (1, True, True, {}), "goal"),
        (None, 0, (1, False, True, {}), "cut_off"),
        (None, 0, (1, True, False, LOST), "failed"),
        (None, -1, (-1, True, False, WON), "goal"),
        (None, -1, (-1, False, True, WON), "goal"),
        (None, -1, (-1, False, False, WON), "going"),
        ("terminated", -1, (-1, True, False, LOST), "goal"),
        ("truncated", 1, (1, True, False, {}), "failed"),
        ("truncated", 1, (1, False, True, {}), "goal"),
        ("reward", 1, (1, True, False, {}), "goal"),
        ("reward", 0, (0, True, False, {}), "failed"),
        ("never", 0, (1, True, False, WON), "ended"),
    ],
)
def test_an_ending_is_judged_only_on_evidence(rule, on_the_way, last, outcome):
    referee = Referee(gymnasium.Env(), rule)
    referee.outcome(on_the_way, False, False, {})
    assert OUTCOMES[referee.outcome(*last)] == outcome


def test_a_fall_at_the_very_first_step_is_no_success():
    assert Referee(gymnasium.Env(), None).outcome(1.0, True, False, {}) == ENDED


@pytest.mark.parametrize("name", ["ps", "q", "sarsa", "sga", "rpm"])
def test_an_unjudged_ending_is_learned_as_a_true_one(name):
    def learned(outcome):
        learner = make_learner(name, 2, 2)
        for percept in (0, 1, 0):
            learner.begin()
            learner.learn(percept, 1, 1.0, 1 - percept, outcome)
        return learner.memory()

    assert learned(ENDED) == learned(FAILED)


def test_a_fallen_pole_gets_its_return_and_length(cli):
    run = cli("train", CARTPOLE, "--learner", "kcertainty", "--actions", 500, "--json").json
    with open(cli("export", run["run"], "--episodes", "--json").json["file"], encoding="utf-8-sig") as file:
        ended = [row for row in csv.DictReader(file) if row["outcome"] != "interrupted"]
    assert (run["successes"], {row["outcome"] for row in ended}) == (0, {"ended"})
    mean = pytest.approx(statistics.mean(int(row["steps"]) for row in ended))
    assert (run["episode_return"], run["episode_length"]) == (mean, mean)
    assert cli("replay", run["run"], "--json").json["matches"]
    words = cli("train", "--resume", "--out", run["run"]).out
    assert f"mean length of {run['episode_length']:.1f}" in words
    assert "success" not in words
    page = Path(run["run"], "report.html").read_text("utf-8")
    assert "actions per episode" in page
    assert "Return of an episode" in page


def test_poles_are_compared_by_their_episodes(cli):
    command = "compare", CARTPOLE, "--learner", "sarsa:alpha=0.3", "--learner", "random", "--seeds", 2
    results = cli(*command, "--actions", 600, "--json").json["results"]
    assert [result["successes"] for result in results] == [[0, 0], [0, 0]]
    alone = cli("train", CARTPOLE, "--learner", "random", "--actions", 600, "--json").json
    assert results[1]["episode_lengths"][0] == pytest.approx(alone["episode_length"])
    assert results[0]["episode_returns"] != results[1]["episode_returns"]
    table = cli(*command, "--actions", 100, "--out", "scores").out
    assert "episode length" in table
    assert "successes" not in table


@pytest.mark.parametrize("schedule", ["(10,-10,0)", "[10,-10,0]", "(0,5,-1)"])
def test_frozen_lake_is_judged_by_its_map(cli, schedule):
    task = f'gym:FrozenLake-v1:is_slippery=false,desc=["SH","FG"],reward_schedule={schedule}'
    steps = steps_of(cli("train", task, "--learner", "random", "--actions", 100, "--json").json["run"])
    goal, hole, ice = json.loads(f"[{schedule[1:-1]}]")
    expected = {(0, ice, "going"), (2, ice, "going"), (1, hole, "failed"), (3, goal, "goal")}
    assert {(step["after"], step["reward"], step["outcome"]) for step in steps} == expected


def test_a_released_run_keeps_its_rule(cli):
    shutil.copytree(Path(__file__).parents[1] / "released/v1/gymnasium", "run")
    assert cli("train", "gym:FrozenLake-v1", "--resume", "--out", "run", "--actions", 320).status == 0
    assert json.loads(Path("run/plan.json").read_text())["task"]["success"] == "reward"


@pytest.mark.parametrize(("option", "rational"), [("", None), (":success=terminated", True)])
def test_analysis_calls_no_unjudged_ending_a_failure(cli, monkeypatch, option, rational):
    monkeypatch.setattr("bricklearn.runs.analysis.TRIAL_PATIENCE", 100)
    cli("train", f"gym:CliffWalking-v1{option}", "--learner", "q:alpha=1", "--actions", 3000, "--out", "run")
    assert cli("analyse", "run", "--json").json["rational"] is rational


def test_our_own_worlds_say_how_they_ended(cli):
    Path("map.txt").write_text("XSG")
    run = cli(
        "train",
        "gym:bricklearn.envs:bricklearn/Grid-v0:map=map.txt",
        "--learner",
        "random",
        "--actions",
        50,
        "--json",
    ).json
    assert {(step["after"], step["outcome"]) for step in steps_of(run["run"])} == {
        (0, "failed"),
        (1, "going"),
        (2, "goal"),
    }


def test_successes_do_not_stop_being_counted_at_a_larger_prize():
    referee = Referee(gymnasium.Env(), None)
    referee.outcome(0, False, False, {})
    outcomes = [OUTCOMES[referee.outcome(paid, True, False, {})] for paid in (1, 1.5, 0, 1)]
    assert outcomes == ["goal", "goal", "ended", "goal"]


def test_every_hand_of_blackjack_that_is_won_is_a_success(cli):
    run = cli("train", "gym:Blackjack-v1:natural=true,sab=false", "--actions", 300, "--json").json
    wins = [step["reward"] for step in steps_of(run["run"]) if step["reward"] > 0]
    assert (run["successes"], set(wins)) == (len(wins), {1, 1.5})


@pytest.mark.parametrize("stated", ["False", float("nan"), 0.3, -1])
@pytest.mark.parametrize("ending", [(True, False), (False, True)])
def test_what_is_neither_true_nor_false_is_no_success(stated, ending):
    with pytest.raises(ValueError, match="must be True or False"):
        Referee(gymnasium.Env(), None).outcome(0, *ending, {"is_success": stated})
