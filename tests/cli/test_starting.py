"""`--from` puts each rule where it belongs, or refuses."""

import json
import shutil
from pathlib import Path

import pytest

from bricklearn.runs.rules.reordering import reorder
from learner import policy
from learner.catalogue import make_learner
from learner.contracts import GOAL, GOING
from learner.rng import Random

PARK = (Path(__file__).parents[2] / "examples/park.py").read_text()
RELEASED = Path(__file__).parents[1] / "released/v1"
BACK = '    Pulse("Back", left=-30, right=-30, ms=300),\n'
REORDERED = (
    PARK.replace('["too close", "just right", "too far"]', '["just right", "too far", "too close"]')
    .replace(BACK, "")
    .replace("ACTIONS = [\n", "ACTIONS = [\n" + BACK)
    .replace("FORWARD, BACK,", "BACK, FORWARD,")
)
PARKING = {"too close": "Back", "just right": "Halt", "too far": "Forward"}


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr("bricklearn.report.write_report", lambda folders: None)
    monkeypatch.setattr("bricklearn.config.task_files.REHEARSAL_STEPS", 10)


def write(name, text):
    Path(name).write_text(text)
    return name


def start_of(result):
    with Path(result["run"], "log.jsonl").open() as log:
        return json.loads(log.readline())["start"]


def test_rules_follow_their_names_into_a_renamed_and_reordered_file(cli):
    assert cli("train", write("park.py", PARK), "--out", "old", "--json").json["rules"] == PARKING
    shutil.copy("old/policy.json", "bare.json")
    for source in ("old", "bare.json"):
        new = cli("train", write("mine.py", REORDERED), "--from", source, "--actions", 1, "--json").json
        assert list(new["rules"]) != list(PARKING)
        assert new["rules"] == PARKING
    refused = cli("train", write("park.py", PARK.replace("too far", "far off")), "--from", "old")
    assert refused.status == 2
    assert "Only the policy has 'too far'. Only the task has 'far off'." in refused.err


@pytest.mark.parametrize(
    "name",
    [
        "ps",
        "ps:select=roulette",
        "q",
        "sarsa",
        "sga:settle=5,critic=0.1",
        "rpm",
        "fallback",
        "kcertainty:k=999",
        "planner",
    ],
)
def test_reordered_tables_are_those_that_the_reordered_steps_teach(name):
    percepts, actions, rng = [2, 0, 3, 1], [1, 2, 0], Random(5)
    old, new = make_learner(name, 4, 3), make_learner(name, 4, 3)
    old.begin(), new.begin()
    percept = 0
    for step in range(60):
        action, after, paid = rng.below(3), rng.below(4), step % 7 == 6
        outcome = GOAL if paid else GOING
        old.learn(percept, action, float(paid), after, outcome)
        new.learn(percepts[percept], actions[action], float(paid), percepts[after], outcome)
        percept = after
    found, expected = reorder(old, percepts, actions), new.memory()
    used = old.model.size if name.startswith("kcertainty") else None
    used = old.counts.size if name == "planner" else used
    for table in expected.keys() - {"level"}:
        end = used if table in ("rule", "target") else None
        assert found[table][:end] == pytest.approx(expected[table].tolist()[:end]), table


def test_a_released_run_is_matched_by_its_log_and_its_bare_policy_is_refused(cli):
    shutil.copytree(RELEASED / "task-file", "old")
    tables = policy.load("old/policy.json")["tables"]
    new = cli("train", write("park.py", REORDERED), "--from", "old", "--actions", 1, "--json").json
    just_right = tables["credit"][3:6]
    assert start_of(new)["tables"]["credit"][:3] == [just_right[1], just_right[0], just_right[2]]
    refused = cli("train", "park.py", "--from", shutil.copy("old/policy.json", "bare.json"))
    assert refused.status == 2
    assert "the folder of its run" in refused.err


@pytest.mark.parametrize(
    ("before", "after", "refusal"),
    [
        ("grid:map=wide.txt", "grid:map=tall.txt", "another map"),
        ("grid:map=wide.txt", "grid:map=walled.txt", "another map"),
        ("grid:map=wide.txt", "grid:map=copy.txt", ""),
        ("acrobot:angles=3,speeds=4", "acrobot:angles=4,speeds=3", "angles at 3, not at 4"),
        ("acrobot:angles=3,speeds=4", "acrobot:angles=3,speeds=4,limit=9", ""),
        ("gym:FrozenLake-v1", "gym:FrozenLake-v1:is_slippery=false", ""),
        ("gym:FrozenLake-v1", 'gym:FrozenLake-v1:desc=["SFFF","FFFF","FFFF","GFFF"]', "desc"),
        ("line", "wander", "'line', not for 'wander'"),
    ],
)
def test_a_policy_goes_only_where_its_percepts_mean_the_same(cli, before, after, refusal):
    write("wide.txt", "S....\n.....\n....G\n")
    write("copy.txt", "S....\r\n.....\r\n....G")
    write("walled.txt", "S.#..\n.....\n....G\n")
    write("tall.txt", "S..\n...\n...\n...\n..G\n")
    assert cli("train", before, "--actions", 30, "--out", "old").status == 0
    shutil.copy("old/policy.json", "bare.json")
    for source in ("old", "bare.json"):
        finished = cli("train", after, "--from", source, "--actions", 1)
        assert finished.status == (2 if refusal else 0)
        assert refusal in finished.err


@pytest.mark.parametrize("saved", ["behind", "missing"])
def test_the_log_decides_when_the_run_was_killed(cli, saved):
    cli("train", "grid", "--actions", 20, "--out", "run")
    early = Path("run/policy.json").read_bytes()
    cli("train", "--resume", "--out", "run", "--actions", 1500)
    whole, analysis = policy.load("run/policy.json"), cli("analyse", "run", "--json").json
    assert analysis["rational"]
    Path("run/policy.json").write_bytes(early) if saved == "behind" else Path("run/policy.json").unlink()
    start = start_of(cli("train", "grid", "--from", "run", "--actions", 1, "--json").json)
    assert (start["steps"], start["tables"]) == (1500, whole["tables"])
    assert cli("analyse", "run", "--json").json == analysis


def test_a_learner_that_would_drop_the_rules_is_refused(cli):
    cli("train", "forage", "--actions", 300, "--out", "old")
    refused = cli("train", "forage", "--from", "old", "--learner", "ps:select=greedy,credit=false")
    assert refused.status == 2
    assert "would not use the rules" in refused.err
    greedy = cli(
        "train", "forage", "--from", "old", "--learner", "ps:select=greedy", "--actions", 1, "--json"
    )
    assert greedy.json["rules"] == cli("train", "--resume", "--out", "old", "--json").json["rules"]
