"""What users stored with a release opens whole. The folders here were written by release 0.1.0."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from learner import __version__
from robot.runs.log_reader import open_log
from robot.tasks import load_robot_task

STORED = Path(__file__).with_name("v1")
RUNS = sorted(path.parent.name for path in STORED.glob("*/log.jsonl"))
SIMULATED = [name for name in RUNS if name not in ("serial", "ev3dev")]
TASKS = {"task-file": STORED / "park.py", "team": "pursuit:size=5"}
PLAIN_PHYSICS = """
[sim.motors]
spin_up_ms = 0
run_on_ms = 0
full_speed_volts = 0
[sim.sensors]
lag_ms = 0
echo_slant_deg = 0
[sim.arena]
window_light = 0
[sim.body]
catch = 0"""


def lines_of(folder):
    return [json.loads(line) for line in (Path(folder) / "log.jsonl").read_text().splitlines()]


def task_of(name):
    return TASKS.get(name) or lines_of(STORED / name)[0]["task"]["name"]


@pytest.fixture
def run(name):
    return Path(shutil.copytree(STORED / name, name))


@pytest.mark.parametrize("name", RUNS)
def test_a_run_replays_exports_and_reports(cli, run):
    steps = lines_of(run)[1:]
    replayed = cli("replay", run, "--json").json
    assert (replayed["matches"], replayed["steps"]) == (True, len(steps))
    assert replayed["difference"] <= 1e-9

    with open(cli("export", run, "--json").json["file"], encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [{name: row[name] for name in steps[0]} for row in rows] == [
        {name: str(value) for name, value in step.items()} for step in steps
    ]
    assert f"in {len(steps)} actions" in Path(cli("report", run, "--json").json["report"]).read_text("utf-8")


@pytest.mark.parametrize("name", SIMULATED)
def test_a_run_resumes_with_its_own_columns_and_learner(cli, run):
    before = lines_of(run)
    total = len(before) + 49
    assert len(cli("trust", run, "--json").json["trusted"]) == (run.name == "task-file")
    assert cli("train", "--resume", "--out", run, "--actions", total, "--json").json["actions"] == total
    after = lines_of(run)
    assert after[: len(before)] == before
    assert after[-1].keys() == before[-1].keys()
    assert json.loads((run / "policy.json").read_text())["learner"] == before[0]["learner"]
    assert cli("replay", run, "--json").json["matches"]


@pytest.mark.parametrize("name", ["task-file"])
def test_naming_its_task_file_is_enough_to_resume_a_run(cli, name, run):
    total = len(lines_of(run)) + 4
    resumed = cli("train", task_of(name), "--resume", "--out", run, "--actions", total, "--yes", "--json")
    assert resumed.json["actions"] == total


@pytest.mark.parametrize("name", RUNS)
def test_a_run_is_a_start_for_another(cli, name, run):
    new = cli("train", task_of(name), "--from", run, "--actions", 20, "--json").json["run"]
    assert lines_of(new)[0]["start"]["tables"] == json.loads((run / "policy.json").read_text())["tables"]
    assert cli("replay", new, "--json").json["matches"]


def test_a_settings_file_is_obeyed(cli):
    run = cli("train", "forage", "--config", STORED / "settings.toml", "--actions", 5, "--json").json["run"]
    used, stored = (lines_of(folder)[0]["settings"] for folder in (run, STORED / "forage-settings"))
    assert used["robot"].items() >= stored["robot"].items()
    assert used["sim"]["body"].items() >= stored["sim"]["body"].items()
    assert used["sim"]["arena"]["obstacles"] == stored["sim"]["arena"]["obstacles"]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("line", ["--learner", "q:alpha=0.2,gamma=0.85,epsilon=0.05,initial=1"]),
        ("wander", ["--wiring", "left=B+,right=C+,hand=A-", "--commands", "left=B+,right=C+,hand=A-"]),
        ("task-file", []),
    ],
)
def test_a_seed_takes_the_steps_that_it_took(cli, monkeypatch, name, options):
    monkeypatch.setattr("robot.tasks.wander.CAUGHT_AFTER", 10**6)  # a rule that the release did not have
    header, *stored = lines_of(STORED / name)
    Path("bricklearn.toml").write_text(PLAIN_PHYSICS)
    options = [*options, "--seed", header["seed"], "--actions", len(stored), "--json"]
    new, *steps = lines_of(cli("train", task_of(name), *options).json["run"])
    assert open_log(str(STORED / name)).header["settings"]["sim"].items() <= new["settings"]["sim"].items()
    memory = getattr(load_robot_task(new["task"]), "logged_memory", ()) if "robot" in new else ()
    columns = steps[0].keys() - memory
    assert [[step[name] for name in columns] for step in steps] == [
        [old[name] for name in columns] for old in stored
    ]


@pytest.mark.parametrize("name", SIMULATED)
def test_an_upgraded_header_says_what_a_new_one_would(cli, name, run):
    old = open_log(str(run)).header
    assert old["columns"] == list(lines_of(run)[1])[7:]
    assert (old["program"], old["budget"]) == ("0.1.0", len(lines_of(run)) - 1)
    new = open_log(cli("train", task_of(name), "--actions", 1, "--json").json["run"]).header
    assert (new["program"], new["success_words"]) == (__version__, old["success_words"])
    assert old.keys() == new.keys()
    assert name == "forage-settings" or old.get("robot") == new.get("robot")


def test_a_new_policy_names_its_rules(cli):
    saved = json.loads(Path(cli("demo", "--actions", 1, "--json").json["run"], "policy.json").read_text())
    assert (saved["version"], saved["program"]) == (2, __version__)
    assert (saved["percept_names"][2], saved["action_names"]) == ("food touched", ["Move", "Turn", "Hand"])


@pytest.mark.parametrize("name", ["forage-settings"])
def test_a_run_resumes_with_the_settings_file_that_it_began_with(cli, run):
    settings = Path(shutil.copy(STORED / "settings.toml", "mine.toml"))
    command = "train", "forage", "--config", settings, "--out", run, "--resume"
    again = cli(*command)
    assert (again.status, "not used" in again.err) == (0, False), again.err
    settings.write_text(settings.read_text() + "[sim.motors]\nspin_up_ms = 50\n")
    assert "cannot change: sim.motors.spin_up_ms. " in cli(*command).err
