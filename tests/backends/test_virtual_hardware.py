"""The stand-in for sysfs, as the real python-ev3dev2 meets it."""

import textwrap

import pytest

from learner.errors import BadInput
from sim.virtual_brick.faults import FAULTS, parse_switch

PRELUDE = """
import errno, time
import ev3dev2
from ev3dev2.motor import LargeMotor, MediumMotor, OUTPUT_A, OUTPUT_B
from ev3dev2.sensor import Sensor

def refusal(action):
    try:
        action()
    except Exception as error:
        return errno.errorcode[(error.__cause__ or error).errno]
"""


def printed(bench, script):
    finished = bench.finish(bench.spawn("-c", PRELUDE + textwrap.dedent(script)))
    assert finished.returncode == 0, finished.stderr
    return finished.stdout.splitlines()


def test_it_is_an_ev3_that_refuses_what_the_drivers_refuse(make_bench):
    script = """
        motor, sensor = LargeMotor(OUTPUT_A), Sensor("in3")
        print(ev3dev2.get_current_platform(), motor.max_speed, MediumMotor(OUTPUT_B).max_speed)
        motor.speed_sp = 1000
        motor.speed_sp = 50
        print(motor.speed_sp)
        for name, value in (("speed_sp", 1051), ("command", "fly"), ("stop_action", "x"), ("ramp_up_sp", -1)):
            print(refusal(lambda: setattr(motor, name, value)))
        print(refusal(lambda: setattr(sensor, "mode", "X")), refusal(lambda: sensor.value(1)))
    """
    assert printed(make_bench(), script) == ["ev3 1050 1560", "50", *["EINVAL"] * 4, "EINVAL ENXIO"]


def test_a_replugged_motor_has_a_new_number_and_the_old_files_are_dead(make_bench):
    script = """
        motor = LargeMotor(OUTPUT_A)
        motor.position
        motor.run_timed(speed_sp=100, time_sp=100)
        print(refusal(lambda: motor.position), refusal(lambda: motor.state))
        time.sleep(2)
        again = LargeMotor(OUTPUT_A)
        print(refusal(lambda: motor.position), motor.device_index, again.device_index, again.speed_sp)
    """
    assert printed(make_bench("unplug=A@1+1"), script) == ["ENODEV ENOENT", "ENODEV 0 3 0"]


def test_readings_are_stale_for_a_while_after_a_change_of_mode(make_bench):
    script = """
        sensor = Sensor("in2")
        sensor.mode = "IR-SEEK"
        print(sensor.value(0) > 15, sensor.value(1))
        time.sleep(1.1)
        print(abs(sensor.value(0)) < 5, sensor.value(1) > 0, sensor.value(3))
    """
    assert printed(make_bench(), script) == ["True 0", "True True -128"]


def test_a_timed_move_outlives_its_program_and_then_ends_but_an_untimed_one_does_not(make_bench):
    bench = make_bench(speed=1)
    printed(
        bench, 'LargeMotor("outA").run_timed(speed_sp=525, time_sp=300); LargeMotor("outC").run_forever()'
    )
    bench.until(lambda: bench.hardware.running() == "C")
    timed, untimed = bench.hardware.moves()
    assert (timed.speed, timed.end - timed.start, untimed.ms) == (50, pytest.approx(0.3), None)
    bench.hardware.reset_motors()
    assert bench.hardware.running() == ""


def test_a_blocked_motor_says_stalled_and_keeps_its_power(make_bench):
    script = """
        motor = LargeMotor(OUTPUT_A)
        motor.run_timed(speed_sp=500, time_sp=400)
        time.sleep(0.2)
        print(*motor.state, motor.position)
    """
    assert printed(make_bench("blocked=A"), script) == ["running stalled 0"]


def test_the_librarys_blocking_moves_work(make_bench):
    script = """
        motor, began = LargeMotor(OUTPUT_A), time.monotonic()
        motor.on_for_seconds(10, 2)
        print(motor.position, motor.is_running)
    """
    assert printed(make_bench(inertia=False), script) == ["207 False"]


@pytest.mark.parametrize("name", FAULTS)
def test_every_fault_has_a_default_that_it_accepts(name):
    default = FAULTS[name].default
    assert parse_switch(f" {name.upper()}{'=' * bool(default)}{default}@7+1.5").value == default


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("unplugg", "Did you mean 'unplug'"),
        ("unplug=E", "Try unplug=C"),
        ("lamp-off=1", "Try lamp-off:"),
        ("lag=nan", "Try lag=50"),
        ("lag@soon", "NAME"),
    ],
)
def test_a_wrong_fault_is_explained(text, message):
    with pytest.raises(BadInput, match=message):
        parse_switch(text)
