"""What release 0.1.0 stored about a brick still serves on that brick."""

import json
import os
import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from bricklearn.settings import load_settings
from sim.virtual_brick.hardware import Hardware

STORED = Path(__file__).with_name("v1")
CALIBRATION = json.loads((STORED / "calibration.json").read_text())
IDENTITY = CALIBRATION["brick"]

needs_unix = pytest.mark.skipif(os.name != "posix", reason="the virtual ev3dev needs Unix")
pytestmark = pytest.mark.parametrize("backend", ["serial", pytest.param("ev3dev", marks=needs_unix)])


def lines_of(folder, name="log.jsonl"):
    return [json.loads(line) for line in Path(folder, name).read_text().splitlines()]


def events_of(folder, kind):
    return [event for event in lines_of(folder, "events.jsonl") if event["event"] == kind]


@pytest.fixture
def learn(backend, cli, monkeypatch, tmp_path):
    """Runs forage on a virtual brick with the stored serial number, and returns the result."""
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)
    with ExitStack() as stack:
        hardware = stack.enter_context(Hardware(load_settings()["sim"], speed=1000, identity=IDENTITY))
        if backend == "serial":
            command = ("train", "forage", "--robot", f"serial:{hardware.serial_port}")
        else:
            from sim.virtual_brick.ev3dev import Ev3dev

            brick = stack.enter_context(Ev3dev(hardware))
            monkeypatch.setenv("BRICKLEARN_PASSWORD", brick.password)
            command = ("deploy", brick.address)
        yield lambda *options: cli(*command, *options, "--yes", "--json").json


def test_a_run_resumes_with_its_own_columns_and_commands(cli, backend, learn):
    run = shutil.copytree(STORED / backend, "run")
    before, probes = lines_of(run), events_of(run, "probe")
    total = len(before) + 9
    result = learn("--resume", "--out", run, "--actions", total)
    assert (result["actions"], result["commands"]) == (total, before[0]["commands"])
    after = lines_of(run)
    assert after[: len(before)] == before
    assert [step["step"] for step in after[1:]] == list(range(1, total + 1))
    assert after[-1].keys() == before[-1].keys()
    assert events_of(run, "probe") == probes
    assert cli("replay", run, "--json").json["matches"]


def test_a_new_run_uses_the_calibration(learn):
    kept = Path(os.environ["BRICKLEARN_HOME"], "calibrations", f"{IDENTITY}_lamp.json")
    kept.parent.mkdir(parents=True)
    shutil.copy(STORED / "calibration.json", kept)
    result = learn("--actions", 5)
    assert (result["actions"], result["commands"]) == (5, CALIBRATION["calibration"]["commands"])
    (used,) = events_of(result["run"], "calibration")
    assert used["stored"]
    assert used["calibration"].items() >= CALIBRATION["calibration"].items()
