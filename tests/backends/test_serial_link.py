import pytest

from learner.errors import BadInput, RunFailed
from robot.backends.seam import DeviceLost
from robot.backends.stock.link import Link
from robot.backends.stock.robot import StockRobot
from robot.backends.stock.serial_port import SerialTransport

SPIN = (40, 0, 40, 0), 100


@pytest.fixture
def opened(make_bench):
    def opened(*faults, **options):
        bench = make_bench(*faults, **options)
        robot = bench.robot("serial")
        robot.open(("ambient", "touch"), 3)
        return bench, robot

    return opened


def test_an_action_is_one_round_trip_and_keeps_the_brick_awake(opened, monkeypatch):
    _, robot = opened()
    sent, exchange = [], Link.exchange
    monkeypatch.setattr(Link, "exchange", lambda *given: sent.append(given[1]) or exchange(*given))
    robot.pulse(*SPIN)
    (request,) = sent
    assert b"\x90" in request.code


@pytest.mark.parametrize("fault", ["split-reply", "repeated-reply", "late-reply=0.2@2", "nan=2@2"])
def test_each_pulse_moves_once_and_reads_its_own_reply(opened, fault):
    bench, robot = opened(fault, inertia=False)
    for count in (1, 2, 3):
        robot.pulse(*SPIN)
        assert robot.encoders[0] == pytest.approx(41.6 * count, abs=1)
        assert 0 <= robot.light <= 100
    assert bench.hardware.pulses() == 3


@pytest.mark.parametrize("fault", ["lost-reply@2", "late-reply=1.8@2"])
def test_a_move_whose_reply_does_not_come_is_void_and_is_not_repeated(opened, fault):
    bench, robot = opened(fault, inertia=False)
    robot.pulse(*SPIN)
    with pytest.raises(DeviceLost, match="reply"):
        robot.pulse(*SPIN)
    assert robot.reconnect()
    assert bench.hardware.pulses() == 2
    before = robot.encoders[0]
    robot.pulse((-40, 0, -40, 0), 100)
    assert robot.encoders[0] - before == pytest.approx(-41.6, abs=1)


def test_a_sensor_that_keeps_giving_nan_is_lost(opened):
    _, robot = opened("nan=100@1")
    with pytest.raises(DeviceLost, match="port 3"):
        robot.pulse(*SPIN)


def test_a_survey_moves_nothing(make_bench):
    bench = make_bench()
    facts = StockRobot(SerialTransport(bench.hardware.serial_port)).survey()
    assert facts["identity"] == bench.hardware.identity
    assert (facts["name"], facts["firmware"], facts["battery"]) == ("EV3", "V1.04H", 8)
    assert facts["motors"] == {"A": "large motor", "B": "medium motor", "C": "large motor"}
    assert bench.hardware.moves() == []


def test_a_second_run_on_the_same_port_is_refused_and_disturbs_nothing(opened):
    bench, robot = opened()
    with pytest.raises(RunFailed, match="no other program"):
        bench.robot("serial").open((), 0)
    robot.pulse(*SPIN)
    assert bench.hardware.pulses() == 1


def test_a_port_that_is_wrong_absent_or_no_brick_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("robot.backends.stock.robot.FIRST_REPLY_SECONDS", 0)
    monkeypatch.setattr("robot.backends.stock.robot.REPLY_SECONDS", 0)
    with pytest.raises(BadInput, match="serial:pigeon://1"):
        StockRobot(SerialTransport("pigeon://1")).survey()
    with pytest.raises(RunFailed, match=r"Cannot open serial:.*absent"):
        StockRobot(SerialTransport(str(tmp_path / "absent"))).survey()
    with pytest.raises(RunFailed, match="serial:loop:// does not answer"):
        StockRobot(SerialTransport("loop://")).survey()


def test_a_link_that_closes_fails_the_run(opened):
    bench, robot = opened(as_socket=True)
    bench.hardware.resources.close()
    with pytest.raises(DeviceLost):
        robot.pulse(*SPIN)
    with pytest.raises(RunFailed, match="does not answer"):
        robot.reconnect()
