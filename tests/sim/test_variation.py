import pytest

from learner.contracts import reals
from learner.rng import Random
from sim.compiler import Twin


class Joyride:
    def __init__(self, robot):
        self.robot = robot
        self.rng = Random(1)
        self.readings = 0.0
        self.row = reals(len(robot.columns))

    def run(self, pulses):
        rng, robot = self.rng, self.robot
        for _ in range(pulses):
            robot.pulse((rng.below(120) - 40, rng.below(120) - 60, rng.below(120) - 80, 0), rng.below(401))
            robot.record(self.row, 0)
            self.readings += robot.value(0) + robot.value(1) + robot.value(2) + self.row[2]


def traits(robot):
    return robot.body.chassis.wheel_diameter, robot.body.sensors.reach, robot.body.chassis.arena.width


def test_each_seed_gets_its_own_robot_within_the_spreads(build):
    drawn = [traits(build(seed, preset="varied")) for seed in range(60)]
    assert drawn[7] == traits(build(7, preset="varied"))
    for values, nominal, spread in zip(
        zip(*drawn, strict=True), (5.6, 80, 100), (0.15, 0.3, 0.25), strict=True
    ):
        assert 1 - spread <= min(values) / nominal < 1 - spread / 2
        assert 1 + spread >= max(values) / nominal > 1 + spread / 2
    assert {len(build(seed, preset="varied").describe()["arena"]["obstacles"]) for seed in range(30)} == {
        0,
        1,
        2,
    }


@pytest.mark.parametrize(("every", "robots"), [(1, 5), (0, 1)])
def test_one_run_meets_many_robots_with_the_same_wiring_and_light_range(build, every, robots):
    robot, met = build(preset="varied", randomise={"every_minutes": every}), set()
    while robot.seconds < 290:
        robot.pulse((10, 0, 10, 0), 400)
        met.add(traits(robot))
        assert robot.details()[5] == robot.body.chassis.arena.width
    assert len(met) == robots and len(robot.details()) == len(robot.columns)
    assert (robot.body.sensors.brightness, robot.body.sensors.room_light, robot.body.chassis.left.sign) == (
        55,
        5,
        1,
    )


def test_random_posts_keep_clear_of_a_lamp_whose_place_is_given(build):
    for seed in range(40):
        robot = build(seed, lamp={"at_cm": [50, 50]}, randomise={"obstacles": 5})
        assert robot.details()[3:5] == (50, 50)


def test_a_track_keeps_its_walls_and_its_robot_stays_on_it(build):
    for seed in range(10):
        robot = build(seed, senses=("reflect",), preset="varied", randomise={"every_minutes": 1})
        start = robot.details()
        while robot.seconds < 70:
            robot.pulse((0, 0, 0, 0), 400)
        assert robot.details() == start
        assert robot.describe()["arena"] == {"width": 100, "height": 100, "obstacles": []}


@pytest.mark.slow
@pytest.mark.parametrize("light", ["ambient", "reflect", "beacon"])
@pytest.mark.parametrize("preset", ["realistic", "varied"])
def test_compiled_and_plain_robots_take_the_same_path(build, preset, light):
    arena = {"obstacles": [{"at_cm": [50, 50], "size_cm": [10, 4], "shades": True}]}
    plain, compiled = (
        Joyride(build(4, (light, "touch", "distance"), preset=preset, arena=arena)) for _ in "ab"
    )
    plain.run(5000)
    Twin(compiled).run(5000)
    assert (compiled.readings, compiled.robot.details()) == (plain.readings, plain.robot.details())


def test_inertia_sag_lag_catch_slant_and_window_are_drawn_too_unless_switched_off(build):
    def effects(seed, **tables):
        body = build(seed, **tables).body
        motor, sensors = body.chassis.left, body.sensors
        drawn = motor.spin_up, motor.run_on, body.hub.full_speed_volts, sensors.trail.lag, body.chassis.catch
        return *drawn, sensors.least_squareness, sensors.window_light

    for values, nominal in zip(
        zip(*(effects(seed, preset="varied") for seed in range(20)), strict=True), effects(0), strict=True
    ):
        assert 0.7 * nominal <= min(values) < nominal < max(values) <= 1.3 * nominal
    assert not any(effects(0, preset="ideal", randomise={"body": 0.3, "lamp": 0.3}))
