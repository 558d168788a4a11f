"""What is particular to the USB cable. The contract and device suites cover the rest."""

import json
import sys

import pytest

from bricklearn.settings import load_settings
from learner.errors import RunFailed
from robot.backends.seam import DeviceLost

WIRING = "left=A+,right=C-,hand=B+"
STOP, TIMED_MOVE = b"\xa3", b"\xaf"


def link_advice(cli):
    doctor = cli("doctor", "usb", "--json")
    (check,) = json.loads(doctor.out)["checks"]
    assert (doctor.status, check["name"], check["ok"]) == (1, "link", False)
    return check["fix"]


@pytest.mark.parametrize("route", ["usb", "usb64"])
def test_doctor_finds_the_brick_and_moves_nothing(make_bench, cli, route):
    bench = make_bench()
    doctor = cli("doctor", bench.address(route).upper(), "--json").json
    assert bench.hardware.identity in doctor["checks"][0]["found"]
    assert bench.hardware.moves() == []


def test_no_brick_or_one_with_ev3dev_which_is_no_hid_device(usb, cli):
    assert all(words in link_advice(cli) for words in ("marked PC", "ev3dev", "top of its screen"))
    failed = cli("train", "forage", "--robot", "usb", "--yes")
    assert (failed.status, "marked PC" in failed.err) == (1, True)
    refused = cli("deploy", "usb", "--yes")
    assert (refused.status, "address on its screen" in refused.err) == (2, True)


def test_of_several_bricks_none_is_chosen(usb, make_bench, cli):
    plugs = [usb.plug(make_bench().hardware) for _ in range(2)]
    assert "2 bricks" in link_advice(cli)
    assert not any(plug.requests for plug in plugs)


def test_the_udev_rule_is_printed_only_when_it_would_help(usb, make_bench, cli, monkeypatch):
    plug = usb.plug(make_bench().hardware, permitted=False)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("COLUMNS", "80")
    (command,) = [line for line in cli("doctor", "usb").err.splitlines() if line.startswith("echo")]
    assert 'ATTRS{idVendor}=="0694"' in command
    assert command.endswith("/etc/udev/rules.d/70-ev3.rules")  # unbroken, so that it can be pasted
    plug.permitted = plug.is_claimed = True
    assert "udev" not in link_advice(cli)
    assert "other program" in link_advice(cli)


@pytest.mark.parametrize(("route", "frames"), [("usb", 1), ("usb64", 3)])
def test_the_stop_and_all_four_moves_travel_in_one_report(make_bench, usb, route, frames):
    wiring = {"motor_" + port.lower(): [port, 1] for port in "ABCD"}
    senses = {"down": "touch:2", "up": "touch:4"}
    robot = make_bench(settings=load_settings()["sim"] | {"wiring": wiring}, senses=senses).robot(route)
    robot.open(senses, "ABCD")
    usb.plugs[0].requests.clear()
    robot.pulse((-100, -100, -100, -100), 400)
    code = [request[5:] for request in usb.plugs[0].requests]
    assert (len(code), code[0][:1], code[0].count(TIMED_MOVE)) == (frames, STOP, 4)


def test_a_pulled_cable_fails_the_run(make_bench, usb):
    robot = make_bench().robot("usb")
    robot.open(("touch",), 3)
    usb.plugs[0].is_pulled = True
    with pytest.raises(DeviceLost):
        robot.pulse((40, 0, 40, 0), 100)
    with pytest.raises(RunFailed, match="usb does not answer"):
        robot.reconnect()


def test_a_calibration_and_a_run_pass_between_usb_and_bluetooth(make_bench, cli, monkeypatch):
    monkeypatch.setattr("bricklearn.report.write_report", lambda *_: None)
    bench, options = make_bench(), ("--commands", WIRING, "--yes", "--json")
    calibration = cli("calibrate", bench.address("usb"), *options).json["calibration"]
    for route, actions, *resume in [("usb", 10), ("serial", 20, "--resume"), ("usb64", 30, "--resume")]:
        where = ("--robot", bench.address(route), "--out", bench.folder)
        assert (
            cli("train", "forage", *where, "--actions", actions, *options, *resume).json["actions"] == actions
        )
    assert bench.lines("plan.json")[0]["stored_calibration"] == calibration
    assert cli("replay", bench.folder, "--json").json["matches"]
