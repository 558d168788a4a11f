"""Cables, modes and stops, as both real backends handle them."""

import pytest

from learner.errors import RunFailed
from robot.backends.seam import DeviceLost

pytestmark = pytest.mark.parametrize("route", ["ev3dev", "serial", "usb64"])
LAMP = ("ambient", "touch")
SPIN = (40, 0, 40, 0), 300


def test_sensors_are_found_by_type_in_any_port(make_bench, route):
    robot = make_bench("other-ports", "nxt-sensors").robot(route)
    robot.open(LAMP, 3)
    assert robot.describe()["sensors"] == {"2": "NXT light sensor", "4": "NXT touch sensor"}
    assert 20 <= robot.light <= 30


def test_all_that_is_missing_is_in_one_table_before_anything_moves(make_bench, route):
    bench = make_bench("unplug=B3")
    with pytest.raises(RunFailed) as failure:
        bench.robot(route).open(LAMP, 3)
    assert str(failure.value).splitlines()[1:-1] == [
        "  Expected                                Found",
        "  3 motors in ports A to D                large motor in A, large motor in C",
        "  EV3 colour sensor or NXT light sensor   nothing",
        "  EV3 touch sensor or NXT touch sensor    EV3 touch sensor in 1",
        "  (not needed)                            EV3 infrared sensor in 2, EV3 ultrasonic sensor in 4",
    ]
    assert bench.hardware.moves() == []


def test_a_brick_has_one_identity_on_every_route(make_bench, route):
    robot = make_bench(identity="00165340720B").robot(route)
    robot.open((), 0)
    assert robot.describe()["identity"] == "00165340720B"


@pytest.mark.parametrize(("port", "named"), [("C", "motor in port C"), ("3", "colour sensor in port 3")])
def test_a_loose_cable_is_named_and_the_device_is_taken_up_again(make_bench, route, port, named):
    bench = make_bench(f"unplug={port}@2+3", inertia=False)
    robot = bench.robot(route)
    robot.open(LAMP, 3)
    robot.pulse(*SPIN)
    with pytest.raises(DeviceLost, match=named):
        robot.pulse(*SPIN)
    assert bench.hardware.running() == ""
    assert not robot.reconnect()
    bench.until(robot.reconnect)
    before = robot.encoders[2]
    assert before >= 125  # though the motor itself counts from zero again
    assert robot.light < 10  # in ambient mode again, and turned away from the lamp
    robot.pulse(*SPIN)
    assert robot.encoders[2] - before == pytest.approx(127, abs=2)


def test_motors_keep_count_of_a_pulse_that_a_loose_sensor_made_void(make_bench, route):
    bench = make_bench("unplug=1@2+3", inertia=False)
    robot = bench.robot(route)
    robot.open(LAMP, 3)
    robot.pulse(*SPIN)
    with pytest.raises(DeviceLost):
        robot.pulse(*SPIN)
    bench.until(robot.reconnect)
    assert robot.encoders[2] == pytest.approx(2 * 127, abs=4)


@pytest.mark.parametrize(("sense", "least", "most"), [("ambient", 20, 30), ("beacon", 35, 60)])
def test_a_sensor_that_falls_back_gives_no_reading_in_the_wrong_mode(make_bench, route, sense, least, most):
    bench = make_bench()
    robot = bench.robot(route)
    robot.open((sense,), 3)
    for _ in range(3):
        bench.hardware.switch_on("wrong-mode")
        robot.pulse((0, 0, 0, 0), 0)
        assert least <= robot.light <= most


def test_a_lost_stop_is_sent_again(make_bench, route):
    bench = make_bench("lost-stop=3")
    robot = bench.robot(route)
    robot.open(LAMP, 3)
    machine = bench.hardware.machine
    with machine.lock:
        machine.run(machine.motors["A"], 30, None)
    robot.close()
    assert bench.hardware.running() == ""
    assert not bench.hardware.is_on("lost-stop")
    (move,) = bench.hardware.moves()
    assert move.end - move.start > 0.1


def test_a_motor_that_will_not_stop_is_reported(make_bench, route):
    robot = make_bench("runaway=A").robot(route)
    robot.open(LAMP, 3)
    robot.pulse(*SPIN)
    with pytest.raises(RunFailed, match="will not stop"):
        robot.close()


@pytest.mark.parametrize(("volts", "pack"), [(7.4, True), (6.6, True), (7.4, False), (6.6, False)])
def test_the_rechargeable_pack_is_told_from_cells_once_it_matters(make_bench, route, volts, pack):
    bench = make_bench(*["rechargeable"] * pack)
    robot = bench.robot(route)
    robot.open(LAMP, 3)
    bench.hardware.switch_on(f"battery={volts}")
    robot.pulse(*SPIN)
    assert (robot.battery, robot.rechargeable) == (volts, pack)


GYRO = {"heading": "angle:2"}


@pytest.mark.parametrize("faults", [(), ("old-gyro",)])
@pytest.mark.parametrize("count", [15_900, 32_760])
def test_the_heading_goes_on_smoothly_at_the_end_of_the_gyros_count(make_bench, route, count, faults):
    headings = []
    for its_faults in ((), (f"gyro-count={count}", *faults)):
        robot = make_bench(*its_faults, senses=GYRO).robot(route)
        robot.open(GYRO, 2)
        for _ in range(5):
            robot.pulse(*SPIN)
            robot.pulse((0, 0, 0, 0), 400)
            robot.pulse((0, 0, 0, 0), 0)
        headings.append(robot.reading("heading"))
    assert headings[0] > 200 and headings[1] == pytest.approx(headings[0], abs=3)


def test_a_gyro_that_is_plugged_in_again_goes_on_from_its_last_heading(make_bench, route):
    bench = make_bench(senses=GYRO)
    robot = bench.robot(route)
    robot.open(GYRO, 2)
    robot.pulse(*SPIN)
    before = robot.reading("heading")
    bench.hardware.switch_on("unplug=2+1")
    with pytest.raises(DeviceLost, match="gyro"):
        robot.pulse((0, 0, 0, 0), 0)
    bench.until(robot.reconnect)
    assert robot.reading("heading") == before > 40
    robot.pulse(*SPIN)
    assert robot.reading("heading") > before + 40


def test_a_beep_is_heard_and_no_button_is_down(make_bench, route):
    bench = make_bench()
    robot = bench.robot(route)
    robot.open((), 2)
    robot.beep(440, 100)
    assert list(bench.hardware.machine.tones) == [440]
    assert not robot.is_button_down()
