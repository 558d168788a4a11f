"""`--from` with several runs, or another learner's: the new learner goes through their logs."""

import json
import shutil
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from bricklearn.runs.rules import pooling, sources
from bricklearn.runs.rules.sources import read_runs
from bricklearn.tasks import outline_of, resolve_task
from learner import catalogue, policy
from learner.contracts import OUTCOMES
from learner.errors import BadInput
from robot.runs.log_reader import open_log

RELEASED = Path(__file__).parents[1] / "released/v1"
PARK = (RELEASED / "park.py").read_text()
REORDERED = PARK + "PERCEPTS, ACTIONS = PERCEPTS[1:] + PERCEPTS[:1], ACTIONS[::-1]\n"
DYNA = Path(__file__).parents[2] / "examples/dyna.py"
CLASS = {"class/ann": "ps", "class/bo/runs/cliff-1": "q", "class/cy": "random"}


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr("bricklearn.report.write_report", lambda folders: None)
    monkeypatch.setattr("bricklearn.config.task_files.REHEARSAL_STEPS", 10)


@pytest.fixture
def classroom(cli):
    for seed, (folder, learner) in enumerate(CLASS.items()):
        cli("train", "cliff", "--learner", learner, "--seed", seed, "--actions", 300, "--out", folder)


def start(task, learner, *paths):
    return make_plan(Request(task, learner, start=paths))["start"]


def start_of(result):
    return open_log(result["run"]).header["start"]


def taught(choice, folders):
    """The tables that these logs teach, worked out the plain way."""
    logs = [open_log(str(folder)) for folder in folders]
    world = logs[0].header["world"]
    learner = catalogue.make_learner(choice, world["percepts"], world["actions"], 0, world["agents"])
    for log in logs:
        episode = 0
        for step in log:
            if episode != step["episode"]:
                episode = step["episode"]
                learner.begin()
            outcome = OUTCOMES.index(step["outcome"])
            learner.learn(step["percept"], step["action"], step["reward"], step["after"], outcome)
    return {name: table.tolist() for name, table in learner.memory().items()}


def test_every_learner_starts_with_what_a_class_teaches_it(classroom):
    for name in catalogue.LEARNERS:
        assert start("cliff", name, "class")["tables"] == taught(name, CLASS), name


def test_runs_are_taken_in_the_order_given_and_a_folder_by_name(classroom, monkeypatch):
    backwards = list(CLASS)[::-1]
    assert start("cliff", "q", *backwards)["tables"] == taught("q", backwards) != taught("q", CLASS)
    listed, glob = start("cliff", "q", "class"), Path.glob
    monkeypatch.setattr(Path, "glob", lambda *given: reversed(list(glob(*given))))
    assert start("cliff", "q", "class") == listed


def test_a_run_counts_once_however_it_is_named_or_copied(cli, classroom):
    log = Path(shutil.copytree("class/ann", "copy"), "log.jsonl")
    log.write_bytes(b"\xef\xbb\xbf" + log.read_bytes().replace(b"\n", b"\r\n\r\n"))
    again = "class", "class/ann/log.jsonl", Path("class/cy").absolute(), "copy"
    assert start("cliff", "q", *again) == start("cliff", "q", "class")
    assert start("cliff", None, "class/ann", "copy") == start("cliff", None, "class/ann")


def test_a_pooled_run_says_where_it_came_from_and_then_stands_alone(cli, classroom):
    options = "cliff", "--from", "class", "--learner", "sarsa", "--json"
    whole = cli("train", *options, "--actions", 80, "--out", "whole")
    assert "900 logged actions of 3 runs" in whole.err
    assert whole.json["started_from"] == [str(Path(folder)) for folder in CLASS]
    assert [each["learner"] for each in start_of(whole.json)["sources"]] == list(CLASS.values())
    cli("train", *options, "--actions", 30, "--out", "parts")
    assert cli("train", *options, "--resume", "--actions", 40, "--out", "parts").status == 0
    assert cli("train", "--from", "class/cy", "--resume", "--out", "parts").status == 2
    shutil.rmtree("class")
    cli("train", "--resume", "--out", "parts", "--actions", 80)
    assert list(open_log("parts")) == list(open_log("whole"))
    assert cli("replay", "parts", "--json").json["matches"]


def test_the_learner_is_the_one_that_the_runs_share_or_else_the_tasks(cli, classroom):
    cli("train", "cliff", "--learner", "ps", "--seed", 9, "--actions", 50, "--out", "more")
    assert make_plan(Request("cliff", start=["class/ann", "more"]))["learner"]["name"] == "ps"
    assert make_plan(Request("cliff", start=["more", "class"]))["learner"]["name"] == "q"


def test_a_run_that_began_from_others_brings_its_own_steps_only(cli, classroom):
    cli("train", "cliff", "--from", "class", "--actions", 50, "--out", "heir")
    alone = cli("train", "cliff", "--from", "heir", "--learner", "ps", "--actions", 1, "--json")
    assert start_of(alone.json)["tables"] == taught("ps", ["heir"])
    assert "add them to --from" in alone.err
    both = cli("train", "cliff", "--from", "class", "--from", "heir", "--actions", 1, "--json")
    assert start_of(both.json)["steps"] == 950
    assert "add them" not in both.err


def test_logs_are_matched_by_name_and_their_code_is_not_run(cli):
    shutil.copytree(RELEASED / "task-file", "class/released")
    tattler = "import pathlib\npathlib.Path('ran').touch()\n"
    Path("theirs.py").write_text(REORDERED + tattler)
    cli("train", "theirs.py", "--actions", 100, "--out", "class/reordered")
    Path("ran").unlink()
    found = start(str(RELEASED / "park.py"), "kcertainty:k=999", "class")
    assert not Path("ran").exists()
    logs = [open_log(str(folder)) for folder in Path("class").iterdir()]
    rules = [(log.percept_name(s["percept"]), log.action_name(s["action"])) for log in logs for s in log]
    names = [(percept, action) for percept in found["percept_names"] for action in found["action_names"]]
    assert found["tables"]["tries"] == [rules.count(rule) for rule in names]


def test_a_users_learner_pools_a_class_whose_own_learners_are_not_run(cli, monkeypatch, tmp_path):
    Path("theirs.py").write_text(DYNA.read_text() + "\nopen('ran', 'w').close()\n")
    for seed in 1, 2:
        cli("train", "cliff", "--learner", "theirs.py", "--seed", seed, "--out", f"class/{seed}")
    Path("ran").unlink()
    monkeypatch.setenv("BRICKLEARN_HOME", str(tmp_path / "teacher"))
    options = "cliff", "--actions", 200, "--json"
    assert cli("train", *options, "--from", "class").json["learner"] == "q"
    assert cli("train", *options, "--from", "class/1", "--learner", "sarsa").status == 0
    cold = cli("train", *options, "--learner", DYNA).json
    warm = cli("train", *options, "--learner", DYNA, "--from", "class").json
    compared = cli("compare", *options, "--learner", DYNA, "--from", "class", "--seeds", 1).json
    assert compared["results"][0]["successes"] == [warm["successes"]]
    assert warm["successes"] > cold["successes"] + 5
    assert not Path("ran").exists()


def test_a_team_pools_too(cli):
    for seed in 1, 2:
        cli("train", "pursuit:size=5", "--seed", seed, "--actions", 200, "--out", f"class/{seed}")
    assert start("pursuit:size=5", "q", "class")["tables"] == taught("q", ["class/1", "class/2"])


def test_long_logs_teach_the_same_compiled(classroom, monkeypatch):
    monkeypatch.setattr("bricklearn.runs.replay.WORTH_COMPILING", 1)
    assert start("cliff", "q", "class")["tables"] == taught("q", CLASS)


def test_each_learner_of_a_comparison_gets_its_own_start(cli, classroom):
    learners = "--learner", "q", "--learner", "ps"
    results = cli("compare", "cliff", "--from", "class", *learners, "--seeds", 1, "--json").json["results"]
    for result in results:
        alone = cli("train", "cliff", "--from", "class", "--learner", result["learner"], "--json").json
        assert result["returns"] == [alone["return"]]


def test_steps_that_are_kept_teach_what_the_logs_do(classroom):
    task, runs = resolve_task("cliff"), read_runs([Path(folder) for folder in CLASS], print)
    world = outline_of(task)
    kept = json.loads(json.dumps(world | {"experience": pooling.kept_steps(runs, task, world)}))
    policy.restore(learner := catalogue.make_learner("ps", world["percepts"], world["actions"]), kept)
    assert {name: table.tolist() for name, table in learner.memory().items()} == taught("ps", CLASS)
    kept["experience"]["action"][5] = -1
    with pytest.raises(BadInput, match=r"experience\.action"):
        policy.restore(learner, kept)


def test_what_cannot_be_pooled_is_named_and_no_run_is_made(cli, classroom, monkeypatch):
    def refusal(*paths):
        finished = cli("train", "cliff", "--learner", "q", "--out", "new", *(f"--from={p}" for p in paths))
        assert (finished.status, Path("new").exists()) == (2, False)
        return finished.err

    Path("empty").mkdir()
    assert "empty holds no run" in refusal("class", "empty")
    assert "missing" in refusal("class", "missing")
    assert "only logs can be pooled" in refusal("class", shutil.copy("class/ann/policy.json", "bare.json"))
    assert "the folder of its run" in refusal("bare.json")
    cli("train", "maze", "--actions", 5, "--out", "stray")
    assert "stray holds a policy for 'maze'" in refusal("class", "stray")
    with Path("class/cy/log.jsonl").open("a") as log:
        log.write("{}\n")
    assert "log.jsonl, line 302" in refusal("class")
    monkeypatch.setattr(sources, "MAX_POOLED_BYTES", 1000)
    assert "the limit is 1,000" in refusal("class")
    monkeypatch.setattr(sources, "MAX_RUNS", 2)
    assert "at most 2 runs" in refusal("class")


def test_a_brick_that_never_began_is_left_out_and_a_torn_line_too(cli, classroom):
    Path("class/ann/log.jsonl").unlink()
    with Path("class/cy/log.jsonl").open("a") as log:
        log.write('{"step":301,"epi')
    finished = cli("train", "cliff", "--from", "class", "--actions", 1, "--json")
    assert "ann has no log.jsonl, and is left out" in finished.err
    assert start_of(finished.json)["steps"] == 600
