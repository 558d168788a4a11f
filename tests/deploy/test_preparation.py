import json
from pathlib import Path

import pytest

from bricklearn.bricks import checkup
from bricklearn.plans import Request, make_plan

HEALTHY = {
    "identity": "001653000001",
    "round_trip": 0.01,
    "python": "3.5.3",
    "ev3dev2": "2.1.0",
    "battery": 7.9,
    "rechargeable": False,
    "free_bytes": 10**9,
    "writable": True,
    "busy": None,
    "motors": dict.fromkeys("ABC", "large motor"),
    "sensors": {"1": "EV3 touch sensor", "4": "NXT light sensor"},
}


def failures(finished):
    return {check["name"]: check for check in json.loads(finished.out)["checks"] if not check["ok"]}


@pytest.mark.parametrize(
    ("change", "failing"),
    [
        ({}, []),
        ({"python": "3.11.2"}, []),
        ({"python": "3.4.2"}, ["python"]),
        ({"ev3dev2": None, "battery": None}, ["library"]),
        ({"ev3dev2": "2.0.0"}, ["library"]),
        ({"battery": 7.0}, []),
        ({"battery": 7.0, "rechargeable": True}, ["battery"]),
        ({"battery": 7.3, "rechargeable": True}, []),
        ({"free_bytes": 1000}, ["disk"]),
        ({"writable": False, "battery": 6.0}, ["battery", "disk"]),
    ],
)
def test_each_failed_check_has_a_fix(change, failing):
    checks = checkup.ev3dev_checks(HEALTHY | change, make_plan(Request()))
    assert [check.name for check in checks if not check.ok] == failing
    assert [check.name for check in checks if check.fix] == failing


@pytest.mark.parametrize("route", ["ssh", "serial"])
def test_doctor_lists_all_that_is_wrong_and_moves_nothing(brick, cli, route):
    address = brick.address if route == "ssh" else f"serial:{brick.hardware.serial_port}"
    assert cli("doctor", address, "--yes", "--json").json["ok"]
    brick.hardware.switch_on("unplug=1C")
    brick.hardware.switch_on("battery=5.9")
    sick = cli("doctor", address, "--json")
    assert (sick.status, address in sick.err) == (1, True)
    assert list(failures(sick)) == ["ports", "battery"]
    assert "touch sensor" in failures(sick)["ports"]["found"]
    assert brick.hardware.moves() == []
    assert not (brick.ours / "current").exists()


@pytest.mark.parametrize("route", ["ssh", "serial"])
def test_doctor_holds_the_rechargeable_pack_to_its_own_limit(bricks, cli, route):
    brick = bricks("rechargeable", "battery=6.9")
    address = brick.address if route == "ssh" else f"serial:{brick.hardware.serial_port}"
    battery = failures(cli("doctor", address, "--yes", "--json"))["battery"]
    assert (battery["found"], "7.2 V" in battery["fix"]) == ("6.9 V, rechargeable pack", True)


def test_doctor_names_a_card_that_takes_no_program(bricks, cli):
    assert list(failures(cli("doctor", bricks("card-read-only", blank=True).address, "-y", "--json"))) == [
        "disk"
    ]


@pytest.mark.slow
def test_a_calibration_made_over_serial_serves_ev3dev_too_unless_it_is_spoilt(bricks, cli):
    brick = bricks(speed=1000)
    made = cli("calibrate", f"serial:{brick.hardware.serial_port}", "--yes", "--json").json
    assert made["calibration"]["turn_degrees"] < made["calibration"]["view_degrees"]
    cli("deploy", brick.address, "--yes", "--actions", 1, "--out", "run")
    assert json.loads(Path("run/plan.json").read_text())["stored_calibration"] == made["calibration"]

    kept, pulses = Path(made["file"]), brick.hardware.pulses()
    kept.write_text(kept.read_text().replace('"turn_degrees": ', '"turn_degrees": -'))
    refused = cli("deploy", brick.address, "--yes")
    assert refused.status == 2
    assert f'{kept}, field "calibration.turn_degrees"' in refused.err
    assert brick.hardware.pulses() == pulses


def test_a_failed_calibration_keeps_nothing(bricks, cli):
    brick = bricks("lamp-off", speed=1000)
    failed = cli("calibrate", brick.address, "--yes", "--commands", "left=A+,right=C-,hand=B+")
    assert failed.status == 1
    assert all(words in failed.err for words in (brick.address, "contrast"))
    assert not list(Path().rglob("calibrations/*"))
    brick.assert_at_rest()
