"""A real robot's wiring is declared, stored or learned, and its ports are checked against it."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest

from bricklearn.config import learned_wirings
from bricklearn.plans import Request, make_plan
from bricklearn.settings import load_settings
from bricklearn.training import train
from robot.person import Person
from sim.virtual_brick.ev3dev import Ev3dev
from sim.virtual_brick.hardware import Hardware

both_backends = pytest.mark.parametrize("backend", ["serial", "ev3dev"])


class Robot:
    """A virtual brick, and the commands that reach it."""

    def __init__(self, cli, hardware, address):
        self.cli, self.hardware, self.address = cli, hardware, address

    def learn(self, *options):
        is_serial = self.address.startswith("serial:")
        where = ("train", "wander", "--robot") if is_serial else ("deploy", "--task", "wander")
        return self.cli(*where, self.address, "--actions", 10, "--json", *options)

    def doctor(self, *options):
        finished = self.cli("doctor", self.address, "--task", "wander", "--yes", "--json", *options)
        return finished.status, {check["name"]: check for check in json.loads(finished.out)["checks"]}


@pytest.fixture
def build(backend, cli, card, monkeypatch):
    with contextlib.ExitStack() as stack:

        def build(wiring):
            hardware = stack.enter_context(Hardware(load_settings(None, wiring)["sim"], speed=1000))
            if backend == "serial":
                return Robot(cli, hardware, f"serial:{hardware.serial_port}")
            brick = stack.enter_context(Ev3dev(hardware))
            monkeypatch.setenv("BRICKLEARN_PASSWORD", brick.password)
            if card.exists():
                shutil.copytree(card, brick.home / "bricklearn/versions")
            return Robot(cli, hardware, brick.address)

        yield build


@both_backends
def test_an_unknown_wiring_and_an_empty_port_are_refused_before_anything_moves(build):
    robot = build("left=B+,right=C+")
    unknown = robot.learn("--yes")
    assert unknown.status == 2
    assert "motors in ports B, C. Declare it with --commands" in json.loads(unknown.out)["error"]
    status, checks = robot.doctor()
    assert (status, checks["wiring"]["found"]) == (1, "not known; motors in ports B, C")

    wrong = ("--commands", "left=A+,right=C-")
    refused, (status, checks) = robot.learn("--yes", *wrong), robot.doctor(*wrong)
    assert refused.status == status == 1
    for text in (refused.err, checks["ports"]["found"]):
        assert "motors in ports A, C" in text
        assert "motor in B, large motor in C" in text
    assert not robot.hardware.moves()

    Path("bricklearn.toml").write_text('[robot]\nwiring = "left=B+,right=C+"')
    assert robot.doctor()[0] == 0
    assert robot.learn("--yes").json["commands"]["move"] == {"B": 1, "C": 1}


@both_backends
def test_the_wiring_that_a_calibration_found_serves_other_tasks(cli, build):
    Path("bricklearn.toml").write_text('[sim]\npreset = "ideal"')
    robot = build("left=A+,right=C+,hand=B+")
    assert cli("calibrate", robot.address, "--yes").status == 0
    assert robot.learn("--yes").json["commands"] == {"move": {"A": 1, "C": 1}, "turn": {"A": 1, "C": -1}}
    shutil.rmtree("bricklearn-home/wirings")  # as 0.1.0 left it, with the calibration alone
    assert robot.doctor()[1]["wiring"]["found"] == "stored: left=A+,right=C+"


class Watching(Person):
    """Says what a robot that is wired left=C-, right=B+ has just done."""

    present = True

    def __init__(self, hardware):
        self.hardware, self.moves_when_asked_for_room = hardware, None

    def request(self, chore):
        if "wiring is not known" in chore:
            self.moves_when_asked_for_room = len(self.hardware.moves())

    def ask(self, question):
        signs = {move.port: move.speed > 0 for move in self.hardware.moves()[-2:]}
        return signs == {"C": False, "B": "forward" in question}


@pytest.mark.parametrize("backend", ["serial"])
def test_somebody_who_is_there_teaches_it_once(build):
    from bricklearn.bricks.stock import stock_robot

    robot = build("left=C-,right=B+")
    person, plan = Watching(robot.hardware), make_plan(Request("wander", actions=5), "serial")
    taught = train(plan, None, person, robot=stock_robot(robot.address))
    assert person.moves_when_asked_for_room == 0
    assert taught["commands"] == {"move": {"C": -1, "B": 1}, "turn": {"C": -1, "B": -1}}
    assert robot.learn("--yes").json["commands"] == taught["commands"]


def test_senses_do_not_swap_the_sides_that_a_person_told():
    told = {"left": ["C", -1], "right": ["A", 1]}
    learned_wirings.keep("1", told, tells_sides=True)
    learned_wirings.keep("1", {"left": ["A", 1], "right": ["C", -1], "hand": ["B", 1]})
    assert learned_wirings.stored("1") == told | {"hand": ["B", 1]}
