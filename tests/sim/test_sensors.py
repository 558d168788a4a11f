import math
import statistics

import pytest

from sim.bodies.wheeled.sensors import NO_BEACON

QUIET = {"light_noise": 0, "distance_noise_cm": 0}
NO_WINDOW = {"window_light": 0}
LAMP = {"at_cm": [95, 50]}


def looking(robot, distance, degrees=0.0):
    robot.body.chassis.place(95.0 - distance, 50.0, math.radians(degrees))
    return robot.body.sensors


def test_the_lamp_fades_with_distance_and_angle(build):
    robot = build(sensors=QUIET, lamp=LAMP, arena=NO_WINDOW)
    assert [looking(robot, cm).ambient() for cm in (12.5, 30, 45, 60, 80)] == [60, 25, 16, 10, 5]
    by_angle = [looking(robot, 30, degrees).ambient() for degrees in (0, 12, 18, 30, 180)]
    assert by_angle[0] > by_angle[1] > by_angle[2] > by_angle[3] == by_angle[4] == 5
    assert looking(robot, 30, -12).ambient() == by_angle[1]


def test_ideal_sight_has_no_limit_and_no_noise(build):
    robot = build(preset="ideal", lamp=LAMP)
    assert {looking(robot, 86).ambient() for _ in range(50)} == {19}


def test_a_dim_sensor_spans_0_to_26_with_one_count_of_noise(build):
    robot = build(arena={"room_light": 0}, lamp=LAMP | {"brightness": 26})
    near = [looking(robot, 12.5).ambient() for _ in range(2000)]
    assert statistics.mean(near) == pytest.approx(26, abs=0.1)
    assert statistics.stdev(near) == pytest.approx(1, abs=0.1)
    assert min(looking(robot, 30, 180).ambient() for _ in range(100)) == 0


def test_the_lamp_goes_out_and_the_room_brightens(build):
    sensors = build(sensors=QUIET, arena=NO_WINDOW).body.sensors
    sensors.lamp_on, sensors.room_light = False, 17.0
    assert sensors.ambient() == 17 and sensors.beacon() == (0, NO_BEACON)


@pytest.mark.parametrize("shape", [{"radius_cm": 3}, {"size_cm": [2, 6]}])
@pytest.mark.parametrize(("shades", "light"), [(False, 10), (True, 5)])
def test_only_a_tall_obstacle_hides_the_lamp_but_any_echoes(build, shape, shades, light):
    robot = build(
        sensors=QUIET, lamp=LAMP, arena={"obstacles": [{"at_cm": [55, 50], "shades": shades} | shape]}
    )
    assert looking(robot, 60).ambient() == light
    assert looking(robot, 60).ultrasonic() == (8 if "radius_cm" in shape else 10)
    assert looking(robot, 20).ambient() > 30


def test_ultrasound_measures_from_the_bumper_up_to_255(build):
    assert looking(build(sensors=QUIET, lamp=LAMP), 45, 180).ultrasonic() == 41
    robot = build(sensors=QUIET, lamp=LAMP, arena={"width_cm": 900, "height_cm": 900})
    assert looking(robot, -100, 90).ultrasonic() == 255


def test_the_beacon_reads_negative_on_the_left_and_nothing_behind(build):
    robot = build(sensors=QUIET, lamp=LAMP, senses=("beacon",))
    assert looking(robot, 49, -24).beacon() == (-10, 20)
    assert looking(robot, 49, 120).beacon() == (0, NO_BEACON)
    lights = []
    for cm in (12.5, 30, 60):
        looking(robot, cm)
        robot.pulse((0, 0, 0, 0), 0)
        lights.append(robot.light)
    assert lights[0] == 100 and lights[0] > lights[1] > lights[2] > 0


def test_a_downward_sensor_starts_on_the_line_and_blurs_its_edge(build):
    track = {"points_cm": [[20, 30], [20, 30], [80, 30], [80, 70], [20, 30]], "width_cm": 4}
    robot = build(sensors=QUIET, senses=("reflect",), track=track)
    assert robot.light == 6 and robot.body.sensors.floor_spot() == (50, 30)
    readings = []
    for aside in (1, 2, 3, -2):
        robot.body.chassis.place(43.0, 30.0 + aside, 0.0)
        readings.append(robot.body.sensors.reflect())
    assert readings == [6, 33, 60, 33]
    assert robot.describe()["track"]["points"] == [[20, 30], [80, 30], [80, 70], [20, 30]]
    assert robot.describe()["lamp"] is None


def test_a_sensor_that_was_not_asked_for_is_not_there(build):
    robot = build(senses=())
    for _ in range(4):
        robot.pulse((50, 0, -50, 0), 400)
    assert robot.body.chassis.is_bumping()
    with pytest.raises(AttributeError, match="no sensor"):
        assert robot.touch


def test_a_window_brightens_the_side_that_faces_it(build):
    robot = build(sensors=QUIET, lamp=LAMP | {"on": False}, arena={"window_light": 20, "window_deg": 180})
    assert [looking(robot, 45, degrees).ambient() for degrees in (180, 135, -135, 90, 0)] == [
        25,
        15,
        15,
        5,
        5,
    ]


@pytest.mark.parametrize("obstacles", [[], [{"at_cm": [30, 50], "size_cm": [4, 90]}]])
def test_ultrasound_is_deaf_to_a_flat_face_at_a_slant(build, obstacles):
    def hears(degrees, **tables):
        robot = build(sensors=QUIET, lamp=LAMP, arena={"obstacles": obstacles}, **tables)
        return looking(robot, 45, 180 + degrees).ultrasonic() < 255

    assert [hears(degrees) for degrees in (0, 34, -34, 36, -45)] == [True, True, True, False, False]
    assert hears(45, preset="ideal")


@pytest.mark.parametrize("slices", [1, 7, 300])
@pytest.mark.parametrize(("powered", "braked"), [(0.3, 0), (0.3, 0.02), (0.3, 0.05), (0.3, 0.1), (0.1, 0.4)])
def test_a_reading_tells_of_30_ms_ago(build, slices, powered, braked):
    def distance(lag_ms, seconds, slices):
        robot = build(sensors=QUIET | {"lag_ms": lag_ms}, lamp=LAMP, body={"slip": 0})
        sensors = looking(robot, 45, 180)
        for speed, span in ((50, min(seconds, powered)), (0, max(seconds - powered, 0))):
            robot.body.drive((speed, 0, -speed, 0))
            for _ in range(slices):
                robot.body.advance(span / slices)
        return sensors.ultrasonic()

    late = distance(30, powered + braked, slices)
    assert late == pytest.approx(distance(0, powered + braked - 0.03, 1), abs=0.21)
    assert late > distance(0, powered + braked, 1) or braked > 0.3
