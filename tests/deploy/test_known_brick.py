"""A calibrated virtual brick, as one program after another finds it."""

import json
from contextlib import closing
from pathlib import Path

import pytest

from bricklearn.bricks.stock import stock_robot
from bricklearn.settings import load_settings
from sim.virtual_brick.hardware import Hardware

pytestmark = pytest.mark.slow


@pytest.fixture
def run_on(cli):
    def run_on(hardware, *options):
        """The commands of a short run, and where they came from."""
        robot = f"serial:{hardware.serial_port}"
        run = cli("train", "forage", "--robot", robot, "--actions", 1, "--yes", "--json", *options).json[
            "run"
        ]
        events = map(json.loads, Path(run, "events.jsonl").read_text().splitlines())
        return next((event["commands"], event["source"]) for event in events if event["event"] == "commands")

    return run_on


def test_a_hand_left_shut_is_neither_learned_nor_stored_backwards(cli, run_on):
    with Hardware(load_settings()["sim"], speed=1000) as hardware:
        calibrate = "calibrate", f"serial:{hardware.serial_port}", "--yes", "--json"
        kept = Path(cli(*calibrate).json["file"])
        before = kept.read_text()
        with closing(stock_robot(calibrate[1])) as robot:
            robot.open(["touch"], "B")
            robot.pulse((0, 50, 0, 0), 400)
        refused = cli(*calibrate)
        assert refused.status == 1 and "seems to be shut" in refused.err and kept.read_text() == before
        commands, source = run_on(hardware)
        assert (commands["hand"], source) == ({"B": 1}, "stored")
        assert run_on(hardware, "--relearn") == (commands, "sensors")


def test_a_rewired_brick_learns_its_commands_once(cli, run_on):
    with Hardware(load_settings()["sim"], speed=1000) as hardware:
        kept = Path(cli("calibrate", f"serial:{hardware.serial_port}", "--yes", "--json").json["file"])
        document = json.loads(kept.read_text())
        commands = document["calibration"]["commands"]
        document["calibration"]["commands"] = commands | {"move": commands["turn"], "turn": commands["move"]}
        kept.write_text(json.dumps(document))
        assert [run_on(hardware), run_on(hardware)] == [(commands, "sensors"), (commands, "stored")]
