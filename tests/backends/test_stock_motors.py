"""The stock firmware's regulator and powered brake: what they do, and what we do about it."""

import pytest

from bricklearn.plans import Request, make_plan
from robot.backends.seam import DeviceLost
from robot.backends.stock import bytecode as op
from robot.backends.stock.robot import StockRobot
from robot.person import Person
from robot.session import Session

THERE, BACK = ((40, 0, 40, 0), 100), ((-40, 0, -40, 0), 100)


@pytest.fixture
def bench(make_bench):
    return make_bench(inertia=False)


@pytest.fixture
def robot(bench):
    robot = bench.robot("serial")
    robot.open(("touch",), 3)
    robot.pulse(*THERE)
    return robot


class Pupil(Person):
    """Tries to turn a wheel whenever spoken to."""

    present = True

    def __init__(self, hardware):
        self.hardware = hardware
        self.held = []

    def tell(self, message):
        self.held.append(self.hardware.holding())
        self.hardware.turn_by_hand("A", 500)

    def ask(self, question):
        self.tell(question)
        return True


def test_a_move_is_not_bent_by_the_one_before(robot):
    there = robot.encoders[0]
    robot.pulse(*BACK)
    assert abs(robot.encoders[0]) < there / 2


def test_without_the_stop_it_would_be(robot, monkeypatch):
    add, there = op.DirectCommand.add, robot.encoders[0]
    with monkeypatch.context() as patch:
        patch.setattr(op.DirectCommand, "add", lambda *given: given[1] == op.OUTPUT_STOP or add(*given))
        robot.pulse(*BACK)
    assert robot.encoders[0] > there


def test_closing_lets_go(bench, robot):
    assert bench.hardware.holding() == "AC"
    robot.close()
    assert bench.hardware.holding() == ""


@pytest.mark.parametrize(
    "occasion",
    [
        lambda session: session.person.request("Lift it."),
        lambda session: session.person.ask("Is the hand open?"),
        lambda session: session.await_cable(DeviceLost("Check the cable.")),
    ],
    ids=["request", "question", "loose cable"],
)
def test_the_motors_let_go_before_a_person_is_called(bench, robot, occasion):
    pupil = Pupil(bench.hardware)
    occasion(Session(robot, make_plan(Request()), pupil))
    assert set(pupil.held) == {""}


@pytest.mark.parametrize(("lets_go", "turned"), [(True, 500), (False, 0)])
def test_a_wheel_turns_by_hand_only_if_let_go_and_is_read_before_the_next_step(
    bench, robot, monkeypatch, lets_go, turned
):
    if not lets_go:
        monkeypatch.setattr(StockRobot, "release", lambda _: None)
    before = robot.encoders[0]
    Session(robot, make_plan(Request()), Pupil(bench.hardware)).person.request("Turn a wheel.")
    assert robot.encoders[0] - before == pytest.approx(turned, abs=10)
    robot.close()
    assert bool(bench.hardware.holding()) != lets_go
