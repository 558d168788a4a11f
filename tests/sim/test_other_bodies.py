"""The crawler and the bench."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.errors import BadInput, RunFailed
from robot.description import SENSE_NAMES
from sim.robot import make_robot
from sim.settings import SimSettings

ARM = {"shoulder": ["A", 1], "elbow": ["D", -1]}


def build(body="crawler", senses=("distance",), wiring=ARM, seed=0, preset="ideal", motors=None, **tables):
    settings = SimSettings(preset=preset, body=motors or {}, **tables).model_dump(mode="json")
    robot = make_robot(settings | {"wiring": wiring, "named_body": body}, seed)
    robot.open(senses, 2)
    return robot


def turn(robot, shoulder=0, elbow=0):
    """By these degrees, if the motors are ideal."""
    for speeds, degrees in (((10, 0, 0, 0), shoulder), ((0, 0, 0, -10), elbow)):
        robot.pulse([math.copysign(1, degrees) * speed for speed in speeds], abs(degrees) / 0.105)
    return robot.details()


def test_a_hand_on_the_floor_drags_the_cart_and_one_in_the_air_does_not():
    robot = build(crawler={"raised_deg": 0, "bent_deg": 60, "shoulder_height_cm": 11})
    assert turn(robot, elbow=50)[0] == pytest.approx(30)
    robot = build(crawler={"raised_deg": 0, "bent_deg": 60})
    reaches = [
        math.hypot(21 + 11 * math.cos(bend), 7 - 11 * math.sin(bend)) for bend in (math.pi / 3, math.pi / 2)
    ]
    assert turn(robot, elbow=30)[0] == pytest.approx(30 + reaches[0] - reaches[1])
    assert turn(robot, elbow=-30)[0] == pytest.approx(30)


def test_the_grip_differs_along_the_floor_within_its_setting():
    def pull(wall, least):
        robot = build(crawler={"raised_deg": 0, "bent_deg": 60, "wall_cm": wall, "least_grip": least})
        return turn(robot, elbow=30)[0] - wall

    shares = [pull(wall, 0.6) / pull(wall, 1) for wall in range(10, 150, 7)]
    assert 0.6 <= min(shares) < 0.72 and 0.88 < max(shares) <= 1


def test_the_wall_stops_it_and_a_person_carries_it_back_with_its_arm_as_it_was():
    robot = build(senses=("touch", "distance"), crawler={"raised_deg": 0, "start_deg": [0, 60], "wall_cm": 2})
    assert turn(robot, elbow=-50)[0] == 0 and (robot.touch, robot.distance) == (1, 3)
    robot.body.answer_call()
    assert robot.details() == pytest.approx((2, 0, 10))


@given(st.lists(st.tuples(st.integers(-100, 100), st.integers(-100, 100), st.integers(1, 400)), max_size=8))
def test_its_joints_keep_between_their_stops_and_it_goes_as_far_however_time_is_cut(pulses):
    whole, sliced = (build(preset="realistic", crawler={"start_deg": [5, 20], "least_grip": 1}) for _ in "ab")
    for shoulder, elbow, ms in pulses:
        for robot, parts in ((whole, 1), (sliced, 7)):
            robot.body.drive((shoulder, 0, 0, elbow))
            for _ in range(parts):
                robot.body.advance(ms / 1000 / parts)
        wall, *joints = whole.details()
        assert 0 <= joints[0] <= 75 and 0 <= joints[1] <= 110
        assert sliced.details() == pytest.approx((wall, *joints), abs=1)


def test_its_range_finder_is_noisy_and_loses_some_echoes():
    robot, readings = build(preset="realistic"), []
    for _ in range(2000):
        robot.read()
        readings.append(robot.distance)
    errors = [(each - 30) ** 2 for each in readings if each < 255]
    assert 8 < readings.count(255) < 35 and 0.9 < sum(errors) / len(errors) < 1.1


@pytest.mark.parametrize(
    ("body", "readings"), [("crawler", (5, 60, 0, 0, 30, 6, 43, 0)), ("bench", (5, 52, 0, 0, 255, 5, 100, 0))]
)
def test_every_sense_has_an_answer(body, readings):
    assert tuple(build(body, [sense]).value(0) for sense in SENSE_NAMES) == readings


def test_a_bench_s_motor_may_have_its_own_stops_with_a_switch_at_each():
    stops = [{"motor": "Elbow", "low_deg": -10, "high_deg": 50}]
    robot = build("bench", {f"s{port}": f"touch:{port}" for port in "1234"}, bench={"stops": stops})
    turn(robot, shoulder=300, elbow=100)
    assert (robot.encoders[0], robot.encoders[3], list(robot.readings)) == (300, -50, [0, 0, 0, 1])
    turn(robot, elbow=-100)
    assert (robot.encoders[3], list(robot.readings)) == (10, [0, 0, 1, 0])


@pytest.mark.parametrize("body", ["crawler", "bench"])
def test_any_motor_may_be_blocked_or_missing_but_only_one_that_the_task_has(body):
    robot = build(body, motors={"blocked": ["ELBOW"]})
    turn(robot, 21, 21)
    assert list(robot.encoders) == [pytest.approx(21, abs=1), 0, 0, 0]
    with pytest.raises(RunFailed, match="found D"):
        build(body, motors={"missing": ["shoulder"]})
    with pytest.raises(BadInput, match=r"sim\.body\.blocked: Unknown motor 'hand'"):
        build(body, motors={"blocked": ["hand"]})
