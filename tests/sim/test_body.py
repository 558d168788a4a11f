import itertools
import math
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from learner.errors import BadInput, RunFailed

FORWARD = (50, 0, -50, 0)
CM_A_SECOND = 0.5 * 1050 / 360 * math.pi * 5.6
CLUTTER = [{"at_cm": [25, 70], "radius_cm": 4}, {"at_cm": [70, 25], "size_cm": [30, 0.5]}]

speeds = st.integers(-100, 100)
pulses = st.lists(st.tuples(speeds, speeds, speeds, st.integers(0, 400)), min_size=20, max_size=60)


def pose(robot):
    return robot.body.chassis.x, robot.body.chassis.y, robot.body.chassis.heading


@pytest.fixture
def ideal(build):
    robot = build(preset="ideal", lamp={"at_cm": [80, 50]})
    robot.body.chassis.place(30.0, 50.0, 0.0)
    return robot


def test_it_drives_and_spins_as_far_as_its_wheels_say(ideal):
    ideal.pulse(FORWARD, 400)
    assert pose(ideal) == pytest.approx((30 + 0.4 * CM_A_SECOND, 50, 0))
    assert list(ideal.encoders) == [210, 0, -210, 0]
    ideal.pulse((50, 0, 50, 0), 200)
    assert pose(ideal) == pytest.approx((30 + 0.4 * CM_A_SECOND, 50, -0.4 * CM_A_SECOND / 11.4))
    assert ideal.seconds == pytest.approx(0.7)


def test_an_arc_is_the_same_in_one_step_or_many(build):
    whole, sliced = build(seed=3), build(seed=3)
    for robot, slices in ((whole, 1), (sliced, 97)):
        robot.body.drive((15, 0, -35, 0))
        for _ in range(slices):
            robot.body.advance(0.4 / slices)
    assert pose(sliced) == pytest.approx(pose(whole))


def test_all_48_wirings_build_the_same_robot(build):
    ends = set()
    for ports, signs in itertools.product(itertools.permutations("ABC"), itertools.product("+-", repeat=3)):
        robot = build(
            preset="ideal",
            wiring="left={}{},right={}{},hand={}{}".format(*sum(zip(ports, signs, strict=True), ())),
        )
        outputs = {p: int(f"{sign}{v}") for p, sign, v in zip(ports, signs, (20, 40, 10), strict=True)}
        robot.pulse((outputs["A"], outputs["B"], outputs["C"], 0), 200)
        ends.add((pose(robot), robot.body.chassis.hand.angle * robot.body.chassis.hand.sign))
    ((_, hand),) = ends
    assert hand == pytest.approx(31.2)


def test_the_hand_starts_open_and_stalls_at_both_stops(ideal):
    seen = []
    for speed in (-30, 10, 100, -100):
        ideal.body.drive((0, speed, 0, 0))
        ideal.body.advance(0.25)
        seen.append((int(ideal.body.chassis.hand.angle), ideal.body.chassis.hand.stalled))
    assert seen == [(0, True), (39, False), (90, True), (0, True)]


def test_a_blocked_wheel_stalls_and_the_robot_swings_round_it(build):
    robot = build(body={"blocked": ["left"]})
    before = robot.body.chassis.heading
    robot.body.drive(FORWARD)
    robot.body.advance(0.25)
    assert [motor.stalled for motor in robot.body.chassis.motors] == [True, False, False, False]
    assert robot.body.chassis.left.angle == 0 and robot.body.chassis.heading > before + 0.3


def test_a_missing_motor_does_nothing_and_is_missed_by_a_task_that_needs_it(build):
    robot = build(body={"missing": ["hand"]})
    robot.pulse((0, 50, 0, 0), 200)
    assert robot.encoders[1] == 0
    with pytest.raises(RunFailed, match=r"Expected 3 motors .* found A and C"):
        build(body={"missing": ["hand"]}, motors=3)


def test_it_stops_at_the_lamp_with_its_bumper_pressed_and_its_wheels_spinning(ideal):
    for _ in range(6):
        ideal.pulse((100, 0, -100, 0), 400)
    assert pose(ideal) == pytest.approx((80 - 12.5, 50, 0))
    assert (ideal.touch, ideal.encoders[0]) == (1, 2520)
    assert ideal.body.chassis.touches(ideal.body.chassis.arena.lamp)
    ideal.pulse((-10, 0, 10, 0), 200)
    assert ideal.touch == 0


@pytest.mark.parametrize(("degrees", "pressed"), [(180, 1), (140, 1), (110, 0), (0, 0)])
def test_only_the_front_feels_a_wall(ideal, degrees, pressed):
    ideal.body.chassis.place(9.0, 50.0, math.radians(degrees))
    assert ideal.body.sensors.touch() == pressed


@given(st.integers(0, 1000), pulses, st.sampled_from(["realistic", "varied"]))
def test_it_never_enters_a_wall_or_a_solid(build, seed, sequence, preset):
    robot = build(seed, preset=preset, arena={"obstacles": CLUTTER})
    body = robot.body.chassis
    for a, b, c, ms in sequence:
        for _ in range(3):
            robot.pulse((a, b, c, 0), ms)
            assert body.arena.gap(body.x, body.y) > body.radius - 0.02
            assert 0 <= robot.light <= 100 and 0 <= robot.encoders[1] <= 90


def test_slip_scatters_motion_and_unequal_motors_bend_it(build):
    lengths, bends = [], []
    for seed in range(300):
        robot = build(seed, preset="ideal", body={"slip": 0.08, "imbalance": 0.02})
        x, y, heading = pose(robot)
        robot.pulse(FORWARD, 400)
        lengths.append(math.dist((x, y), pose(robot)[:2]) / (0.4 * CM_A_SECOND))
        bends.append(robot.body.chassis.heading - heading)
    assert statistics.mean(lengths) == pytest.approx(1, abs=0.015)
    assert statistics.stdev(lengths) == pytest.approx(0.08, abs=0.015)
    assert statistics.mean(bends) == pytest.approx(0.02 * 0.4 * CM_A_SECOND / 11.4, abs=0.008)


@given(st.integers(0, 2**32 - 1))
def test_it_starts_facing_the_lamp_with_a_clear_way(build, seed):
    robot = build(seed, preset="ideal", arena={"obstacles": CLUTTER})
    assert robot.body.chassis.lamp_offset() == pytest.approx((30, 0), abs=1e-9)
    assert robot.touch == 0
    for _ in range(2):
        robot.pulse(FORWARD, 400)
    assert robot.body.chassis.touches(robot.body.chassis.arena.lamp)


def test_an_arena_without_room_is_refused(build):
    with pytest.raises(BadInput, match="no room"):
        build(arena={"obstacles": [{"at_cm": [50, 50], "size_cm": [90, 90]}]})
    with pytest.raises(BadInput, match="start of the simulated track"):
        build(senses=("reflect",), arena={"obstacles": [{"at_cm": [45, 20], "radius_cm": 3}]})


def test_the_lamp_can_be_moved_but_not_onto_the_robot_or_off_the_table(ideal):
    lamp = ideal.body.chassis.arena.lamp
    assert not ideal.body.chassis.move_lamp(35.0, 50.0) and (lamp.x, lamp.y) == (80, 50)
    assert ideal.body.chassis.move_lamp(500.0, -3.0) and (lamp.x, lamp.y) == (96.5, 3.5)
    ideal.pulse(FORWARD, 10)
    assert ideal.body.chassis.move_lamp(45.0, 50.0)
    ideal.pulse(FORWARD, 400)
    assert ideal.touch == 1 and ideal.details()[3:] == (45, 50)


def test_the_battery_runs_down_with_robot_time(build):
    robot = build(body={"battery_volts": 7, "battery_drain_volts_per_hour": 360})
    robot.pulse((0, 0, 0, 0), 350)
    assert robot.battery == pytest.approx(6.96)


def test_encoders_count_on_past_32_bits(ideal):
    ideal.body.chassis.left.angle = 2.0**31
    ideal.pulse(FORWARD, 400)
    assert ideal.encoders[0] == 2**31 + 210


def graze(build, seed=0, degrees=-20, **tables):
    """A robot that has driven into the bottom wall at this angle."""
    robot = build(seed, ("touch", "distance"), lamp={"at_cm": [50, 90]}, **tables)
    robot.body.chassis.place(15.0, 11.0, math.radians(degrees))
    for _ in range(2):
        robot.pulse(FORWARD, 400)
    return robot


def test_caught_on_a_wall_its_wheels_spin_and_nothing_changes_until_it_backs(build):
    robot = graze(build, body={"catch": 1})
    held = pose(robot)
    for speeds in (FORWARD, (30, 0, 30, 0), (-30, 0, -30, 0)):
        before = robot.encoders[0]
        robot.pulse(speeds, 400)
        assert (pose(robot), robot.touch) == (held, 0) and abs(robot.encoders[0] - before) > 90
    robot.pulse((-50, 0, 50, 0), 400)
    assert pose(robot)[0] < held[0] - 5 and pose(robot)[1] > held[1] + 1


def test_a_graze_catches_by_chance_and_a_bump_never(build):
    def share(**options):
        return statistics.mean(graze(build, seed, **options).body.chassis.caught for seed in range(150))

    assert share() == pytest.approx(0.25, abs=0.08)
    assert share(degrees=-80, body={"catch": 1}) == share(preset="ideal") == 0


def test_a_graze_has_one_chance_to_catch_however_time_is_sliced(build):
    for seed in range(20):
        whole, sliced = (build(seed, lamp={"at_cm": [50, 90]}) for _ in "ab")
        for robot, slices in ((whole, 1), (sliced, 61)):
            robot.body.chassis.place(15.0, 11.0, -0.4)
            robot.body.drive(FORWARD)
            for _ in range(slices):
                robot.body.advance(0.8 / slices)
        assert pose(sliced) == pytest.approx(pose(whole), abs=1)


def test_putting_it_back_leaves_the_hand_as_it_was(ideal):
    ideal.pulse((0, 50, 0, 0), 300)
    ideal.body.put_back()
    assert ideal.body.chassis.hand.angle == 90
