"""Each option and setting is obeyed, refused or reported; and a failure is one JSON object."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.main import get_command

from bricklearn.cli.app import app

PARK = Path(__file__).parents[2] / "examples/park.py"
SINGLE = [
    (name, option.opts[0])
    for name, command in get_command(app).commands.items()
    for option in command.params
    if option.opts[0].startswith("--") and not (option.multiple or option.is_flag)
]


@pytest.fixture(autouse=True)
def no_reports(monkeypatch):
    monkeypatch.setattr("bricklearn.report.write_report", lambda folders: None)


def failure(finished, status):
    (line,) = finished.out.splitlines()
    assert finished.status == status
    return json.loads(line)


def steps_of(run):
    return Path(run, "log.jsonl").read_text().splitlines()[1:]


def test_no_option_of_any_command_loses_one_of_two_values(cli):
    assert ("train", "--learner") in SINGLE
    for command, option in SINGLE:
        error = failure(cli(command, option, 1, f"{option}=2", "--json"), 2)["error"]
        assert error == f"{option} is given 2 times, and only one can be used."


def test_an_empty_value_is_not_taken_for_the_default(cli):
    assert "--learner is empty" in failure(cli("train", "cliff", "--learner", "", "--json"), 2)["error"]


@pytest.mark.parametrize("how", ["option", "setting"])
def test_the_simulated_body_is_built_as_declared(cli, how):
    usual = cli("train", "wander", "--actions", 300, "--json").json
    if how == "setting":
        Path("bricklearn.toml").write_text('[robot]\nwiring = "Left=b+, right=C+"')
    declared = ("--commands", "left=B+,right=C+") * (how == "option")
    rewired = cli("train", "wander", "--actions", 300, *declared, "--json").json
    assert rewired["commands"]["move"] == {"B": 1, "C": 1}
    places = [[json.loads(step)["x"] for step in steps_of(each["run"])] for each in (usual, rewired)]
    assert max(places[1]) - min(places[1]) > 30
    assert places[0][:20] == pytest.approx(places[1][:20], abs=2)
    refused = cli("train", "wander", *declared, "--wiring", "left=B+,right=C-")
    assert refused.status == 2
    assert "Make them agree" in refused.err


@pytest.mark.parametrize(
    ("task", "settings", "said"),
    [
        (PARK, '[robot]\nreset = "person"\nwheel_mm = 50', "and reset, so this is not used: robot.reset."),
        ("forage", '[robot]\nreset = "Person"', "simulated robot, so this is not used: robot.reset."),
        ("cliff", "[sim.body]\nslip = 0.1", "no robot in it, so this is not used: sim.body.slip."),
        ("wander", "[sim.track]\nwidth_cm = 3", "the floor, so this is not used: sim.track.width_cm."),
        ("line", '[robot]\nwiring = "arm=D+"', "other motors, so this is not used: robot.wiring."),
        ("forage", "[robot]\nmove_speed = 40\n[sim.body]\nslip = 0.1", ""),
    ],
)
def test_a_setting_without_effect_is_reported(cli, task, settings, said):
    Path("bricklearn.toml").write_text(settings)
    finished = cli("train", task, "--actions", 5)
    assert finished.status == 0
    assert said in finished.err
    assert finished.err.count("is not used") == bool(said)


def test_a_learners_option_without_effect_is_reported(cli):
    said = cli("train", "cliff", "--actions", 5, "--learner", "ps:epsilon=0.3").err
    assert "ps:epsilon is not used with select=patient" in said
    assert "not used" not in cli("train", "cliff", "--actions", 5, "--learner", "q:epsilon=0.3").err


def test_resuming_says_which_edited_settings_it_does_not_follow(cli):
    cli("train", "wander", "--actions", 5)
    Path("bricklearn.toml").write_text("[sim.body]\nslip = 0.2")
    resumed = cli("train", "--resume", "--actions", 10)
    assert resumed.status == 0
    assert "this is not used: sim.body.slip." in resumed.err
    refused = cli("train", "--resume", "--config", "bricklearn.toml")
    assert refused.status == 2
    assert "sim.body.slip" in refused.err


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (("trian",), 2, "No such command"),
        (("train", "cliff", "--actions", 0), 2, "--actions"),
        (("train", "clif"), 2, "Did you mean 'cliff'?"),
        (("export", "nowhere"), 2, "nowhere"),
        (("doctor", "serial:nowhere"), 1, "link check failed"),
    ],
)
def test_a_failure_is_one_object_with_the_error(cli, args, status, words):
    result = failure(cli(*args, "--json"), status)
    assert words in result["error"]
    assert "run" not in result


def test_a_failure_names_the_run_that_was_kept(cli):
    Path("bricklearn.toml").write_text("[sim.body]\nbattery_volts = 5")
    result = failure(cli("train", "wander", "--out", "flat", "--json"), 1)
    assert "battery" in result["error"]
    assert result["run"] == "flat"
    assert steps_of("flat")


def test_ctrl_c_while_the_program_loads_leaves_no_traceback():
    script = (
        "import signal, sys\n"
        "sys.addaudithook(lambda event, args: event == 'import' and args[0] == 'typer'"
        " and signal.raise_signal(signal.SIGTERM))\n"
        "import bricklearn.__main__"
    )
    done = subprocess.run([sys.executable, "-c", script, "demo", "--json"], capture_output=True, text=True)
    assert (done.returncode, json.loads(done.stdout), done.stderr) == (130, {"error": "Stopped."}, "")


def test_resuming_runs_a_task_file_once_to_read_it_and_once_for_its_world(cli):
    Path("loud.py").write_text(Path(PARK).read_text() + 'print("top level")')
    cli("train", "loud.py", "--actions", 5, "--out", "run")
    cli("train", PARK, "--actions", 1)
    assert cli("train", "--resume", "--out", "run", "--actions", 10).err.count("top level") == 2
