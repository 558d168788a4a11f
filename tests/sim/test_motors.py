import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.robot import make_body
from sim.settings import SimSettings

EVEN = {"slip": 0, "imbalance": 0}
spells = st.lists(st.tuples(st.integers(-100, 100), st.integers(1, 400)), min_size=1, max_size=8)


def bench(**tables):
    return make_body(SimSettings(**tables).model_dump(mode="json") | {"wiring": {"arm": ["A", 1]}}, 0)


def run(body, speed, seconds, slices=1):
    body.drive((speed, 0, 0, 0))
    for _ in range(slices):
        body.advance(seconds / slices)
    return body.hub.motors[0]


@given(spells, st.integers(2, 40), st.sampled_from([0, 30, 200]), st.booleans())
def test_a_motor_turns_as_far_in_one_slice_of_time_as_in_many(sequence, slices, travel, rests):
    whole, sliced = (bench(bench={"travel_deg": travel}) for _ in "ab")
    for speed, ms in sequence:
        for each in (speed, 0)[: 1 + rests]:
            one, many = run(whole, each, ms / 1000), run(sliced, each, ms / 1000, slices)
            assert (many.angle, many.velocity) == pytest.approx((one.angle, one.velocity), abs=1e-5)


def test_a_motor_that_hits_its_stop_while_reversing_sets_off_from_there():
    ends = []
    for slices in (1, 1000):
        body = bench(bench={"travel_deg": 70})
        assert run(body, 52, 0.1).angle < 35
        ends.append(run(body, -20, 0.1, slices).angle)
    assert ends[0] == pytest.approx(ends[1]) and 20 < ends[0] < 25


def test_it_starts_and_stops_within_the_estimates_for_a_large_motor():
    assert 0.43 <= run(bench(), 52, 0.1).angle / (0.52 * 1050 * 0.1) <= 0.61
    body = bench()
    powered = run(body, 52, 0.3).angle
    motor = run(body, 0, 0.3)
    assert 14 <= motor.angle - powered <= 36 and motor.velocity == 0


@pytest.mark.parametrize(
    ("left", "right", "ms", "cm", "degrees"),
    [(16, 16, 200, 1.75, 0), (52, 52, 100, 3.2, 0), (52, 52, 300, 8.96, 0), (20, -20, 300, 0, 32.5)],
)
def test_a_pulse_goes_as_far_as_one_of_the_rigid_body_robot(build, left, right, ms, cm, degrees):
    robot = build(body=EVEN, lamp={"at_cm": [80, 50]})
    chassis = robot.body.chassis
    chassis.place(30.0, 50.0, 0.0)
    robot.pulse((left, 0, -right, 0), ms)
    robot.pulse((0, 0, 0, 0), 400)
    assert (chassis.x - 30, -math.degrees(chassis.heading)) == pytest.approx((cm, degrees), rel=0.06)


def test_only_the_top_speed_sags_with_the_battery():
    def velocity(speed, volts, **tables):
        return run(bench(body={"battery_volts": volts}, **tables), speed, 1).velocity

    assert velocity(100, 8.38) == pytest.approx(950, rel=0.01)
    assert velocity(-100, 6.2) == pytest.approx(-700)
    assert velocity(50, 6.2) == pytest.approx(525)
    assert velocity(100, 6.2, preset="ideal") == 1050


def test_a_blocked_motor_loses_its_momentum():
    body = bench()
    motor = run(body, 80, 0.3)
    held, motor.blocked = motor.angle, True
    assert run(body, 80, 0.1).stalled
    motor.blocked = False
    assert run(body, 0, 0.3).angle == held
