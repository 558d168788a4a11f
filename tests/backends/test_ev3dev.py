"""What is particular to an ev3dev brick."""

import pytest

from robot.backends.seam import DeviceLost

SPIN = (40, 0, 40, 0), 300


@pytest.mark.parametrize("sense", ["ambient", "reflect"])
def test_an_nxt_light_sensor_keeps_to_its_scale(make_bench, sense):
    bench = make_bench("nxt-sensors")
    robot = bench.robot("ev3dev")
    robot.open((sense,), 0)
    for given, read in [(-6.5, 0), (42.2, 42), (113, 100)]:
        bench.hardware.switch_on(f"nxt-light={given}")
        robot.pulse((0, 0, 0, 0), 0)
        assert robot.light == read


def test_a_reset_by_another_program_voids_the_step_and_is_no_movement(make_bench):
    bench = make_bench()
    robot = bench.robot("ev3dev")
    robot.open(("touch",), 3)
    for _ in range(5):
        robot.pulse(*SPIN)
    before = robot.encoders[0]
    bench.hardware.reset_motors()
    with pytest.raises(DeviceLost, match="reset the motors"):
        robot.pulse(*SPIN)
    assert robot.reconnect()
    assert robot.encoders[0] == before
    robot.pulse(*SPIN)
    assert robot.encoders[0] - before == pytest.approx(before / 5, abs=10)
