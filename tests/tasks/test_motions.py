"""Actions by angle and distance, safe ranges, gyros, and starting again."""

import contextlib
import json
import math
from pathlib import Path

import pytest

from bricklearn.config.task_files import resolve_task_file
from bricklearn.plans import Request, make_plan
from learner.catalogue import make_learner
from learner.errors import BadInput, RunFailed
from learner.loop import Trial
from robot.backends.seam import DeviceLost
from robot.backends.stock.robot import StockRobot
from robot.backends.stock.serial_port import SerialTransport
from robot.person import Person
from robot.tasks import load_robot_task
from robot.tasks.scripted import ScriptedTask
from sim.robot import make_robot
from sim.virtual_brick.hardware import Hardware

HEAD = """from robot.tasks.parts import RED, Ask, Beep, Pulse, Rotate, RotateTo, Sequence, Spin, Travel
PERCEPTS = ["any"]
def percept(now): return 0
def reward(now): return 0
"""
ROVER = (
    HEAD
    + """MOTORS = {"left": "B+", "right": "C+"}
SENSES = {"yaw": "angle", "bumper": "touch"}
ACTIONS = [Spin("Right", degrees=90), Travel("Ahead", cm=10), Travel("Back", cm=-10), Travel("Far", cm=200)]
"""
)
RIGHT, AHEAD, BACK, FAR = range(4)
ARM = (
    HEAD
    + """MOTORS = {"shoulder": "A+", "elbow": "D-"}
SENSES = {"eye": "color"}
ACTIONS = [
    Rotate("Lift", elbow=25),
    Pulse("Shove", elbow=100, ms=400),
    Sequence("Wave", Rotate("Out", elbow=100), Beep("Tell"), Rotate("Round", shoulder=90)),
]
"""
)
LIFT, SHOVE, WAVE = range(3)
INERTIA = "sim.motors.spin_up_ms = 100\nsim.motors.run_on_ms = 60\nsim.sensors.lag_ms = 30\n"
ROUTES = pytest.mark.parametrize("route", ["sim", "serial"])


@pytest.fixture(autouse=True)
def short_rehearsal(monkeypatch):
    monkeypatch.setattr("bricklearn.config.task_files.REHEARSAL_STEPS", 5)


@pytest.fixture
def start():
    """A task's world, at the start of its first episode, and the body that it moves."""
    with contextlib.ExitStack() as stack:

        def start(source, settings="", route="sim", faults=(), **options):
            Path("mine.py").write_text(source)
            Path("bricklearn.toml").write_text(INERTIA + settings)
            plan = make_plan(Request("mine.py"))
            task, sim = load_robot_task(plan["task"]), plan["settings"]["sim"]
            if route == "sim":
                robot = make_robot(sim, 0)
                body = robot.body
            else:
                hardware = Hardware(sim, speed=1e6, faults=faults, senses=plan["robot"]["senses"])
                robot = StockRobot(SerialTransport(stack.enter_context(hardware).serial_port))
                body, start.machine, start.hardware = hardware.machine.body, hardware.machine, hardware
            start.session = session = stack.enter_context(task.open(robot, plan, **options))
            world = task.world(session, task.set_up(session))
            start.monitor = task.monitor(session, world)
            world.reset()
            return world, body

        yield start


def clockwise(body):
    return -math.degrees(body.chassis.heading)


@ROUTES
def test_fifty_quarter_turns_end_within_five_degrees(start, route):
    world, body = start(ROVER, route=route)
    before = clockwise(body)
    for _ in range(50):
        world.step(RIGHT)
        assert world.now.turned == pytest.approx(90, abs=5) and not world.now.stalled
    body.wait(1)
    assert clockwise(body) - before == pytest.approx(4500, abs=5)


def test_travel_keeps_straight_on_uneven_wheels_and_its_errors_do_not_add_up(start):
    world, body = start(ROVER, "sim.body.imbalance = 0.2")
    before = clockwise(body)
    for action in [BACK, AHEAD] * 20:
        world.step(action)
        assert abs(world.now.advanced) == pytest.approx(10, abs=1.1)
        assert clockwise(body) == pytest.approx(before, abs=4)
    assert abs(sum(world.robot.encoders)) < 25


@ROUTES
def test_a_blocked_travel_ends_stalled_and_the_robot_does_not_free_itself(start, route):
    world, body = start(ROVER, route=route)
    for _ in range(15):
        world.step(FAR)
        assert world.now.stalled and world.now.bumper and abs(world.now.turned) < 10
    world.step(BACK)
    assert not world.now.stalled and world.now.advanced == pytest.approx(-10, abs=1)
    body.chassis.left.blocked = body.chassis.right.blocked = True
    if route == "serial":
        start.machine.faults.add("blocked=BC")
    began = world.robot.seconds
    world.step(BACK)
    assert world.now.stalled and world.robot.seconds - began < 1.5


def test_the_file_can_end_a_motion_early(start):
    world, _ = start(ROVER + "def must_stop(now): return now.advanced < -1 or now.action == 0")
    world.step(RIGHT)
    assert world.now.stalled and world.now.turned == 0


@ROUTES
def test_an_end_stop_ends_a_sequence_and_no_other_motor_moves(start, route):
    world, _ = start(ARM, "sim.bench.travel_deg = 120", route)
    world.step(WAVE)
    assert (world.now.stalled, world.now.elbow, world.now.shoulder) == (True, 60, 0)


def test_rotations_do_not_add_their_errors_up(start):
    world, _ = start(ARM)
    for count in range(1, 41):
        world.step(LIFT)
        assert world.now.elbow == pytest.approx(25 * count, abs=3) and not world.now.stalled


@pytest.mark.parametrize("action", [LIFT, SHOVE, WAVE])
def test_a_safe_range_holds_and_a_finished_run_returns_to_zero(start, action):
    world, body = start(ARM + 'SAFE_RANGE = {"elbow": (-10, 70)}')
    for _ in range(6):
        world.step(action)
        body.wait(0.5)
        assert -body.hub.motors[3].angle <= 72 and not world.now.stalled
    assert world.now.elbow >= 65
    world.finish()
    assert abs(body.hub.motors[3].angle) <= 4


def test_a_failure_undoes_what_was_really_done(start):
    world, _ = start(
        ARM + 'SAFE_RANGE = {"elbow": (-90, 70)}\nUNDO = 2\ndef failed(now): return now.steps == 3'
    )
    for action in (LIFT, WAVE, LIFT):
        world.step(action)
    assert world.now.eye == "green" != "red" and world.now.eye not in ("red", "blue")
    world.reset()
    assert (world.now.elbow, world.now.shoulder) == pytest.approx((25, 0), abs=3)


def test_a_stop_is_heeded_between_pulses(start):
    world, _ = start(ARM.replace("elbow=25", "elbow=3000"), stop_file="stop")
    pulse = world.robot.pulse
    world.robot.pulse = lambda *what: (pulse(*what), Path("stop").touch())
    with pytest.raises(KeyboardInterrupt):
        world.step(LIFT)
    assert 0 < -world.robot.encoders[3] < 130


@ROUTES
def test_asking_puts_the_robot_back_and_costs_time(start, route):
    world, body = start(ROVER + "RESET = [Ask()]", route=route)
    pose = body.chassis.x, body.chassis.y, body.chassis.heading
    for action in (RIGHT, AHEAD):
        world.step(action)
    began = world.robot.seconds
    world.reset()
    assert (body.chassis.x, body.chassis.y, body.chassis.heading) == pose
    assert world.now.yaw == 0 and world.robot.seconds - began > 8


def test_with_nobody_to_put_it_back_the_run_ends(start):
    world, _ = start(ROVER + "RESET = [Ask()]", route="serial")
    start.machine.sound = lambda hz: None
    world.step(RIGHT)
    with pytest.raises(RunFailed, match="nobody came"):
        world.reset()
    assert not start.hardware.holding()


@ROUTES
@pytest.mark.parametrize("rate", [0, -1.5])
def test_drift_at_rest_is_said_and_allowed_for(start, route, rate):
    world, body = start(ROVER, f"sim.sensors.gyro_drift_deg_per_s = {rate}", route)
    events, before = [], clockwise(body)
    start.session.person.tell = events.append
    for _ in range(8):
        world.step(RIGHT)
    start.monitor.check()
    assert ["gyro drifts" in event for event in events] == [True] * bool(rate)
    assert clockwise(body) - before == pytest.approx(720, abs=5)


@pytest.mark.parametrize("motion", ['Pulse("Go", elbow=100, ms=100)', 'Rotate("Go", elbow=300, speed=100)'])
@pytest.mark.parametrize("most", [30, 70, 200])
def test_a_fast_motor_does_not_run_on_past_its_safe_range(start, motion, most):
    world, body = start(ARM + f'SAFE_RANGE = {{"elbow": (0, {most})}}\nACTIONS = [{motion}]')
    body.hub.set_inertia(0.045, 0.08)
    elbow, angles = body.hub.motors[3], []
    advance = elbow.advance
    elbow.advance = lambda seconds: (advance(seconds), angles.append(-elbow.angle))
    for _ in range(6):
        world.step(0)
    assert max(angles) == pytest.approx(most, abs=3)


def test_a_spin_that_swings_to_and_fro_past_its_aim_ends(start):
    """The wheels are geared up, so each pulse turns the robot three times as far as expected."""
    source = ROVER.replace("degrees=90", "degrees=50")
    world, body = start(source, "robot.track_mm = 250\nsim.body.wheelbase_cm = 7\nsim.preset = 'ideal'")
    body.hub.set_inertia(0.0, 0.0)
    pulse = world.robot.pulse

    def watched(speeds, ms):
        assert world.robot.seconds < 100
        pulse(speeds, ms)

    world.robot.pulse = watched
    world.step(0)


@pytest.mark.parametrize(("port", "goes_on"), [("1", True), ("A", True), ("D", False)])
def test_a_loose_cable_never_shifts_a_safe_range(start, port, goes_on):
    world, body = start(ARM + 'SAFE_RANGE = {"elbow": (-10, 70)}', route="serial")
    start.hardware.switch_on(f"unplug={port}@1+2")
    with pytest.raises(DeviceLost) as loss:
        world.step(SHOVE)
    if not goes_on:
        with pytest.raises(RunFailed, match="elbow motor has lost count"):
            start.monitor.recover(loss.value)
        return
    start.monitor.recover(loss.value)
    world.reset()
    world.step(SHOVE)
    assert 50 < -body.hub.motors[3].angle <= 72


def test_must_stop_is_not_told_of_the_last_action_s_stall(start):
    source = ARM.replace("elbow=25", "elbow=-25") + "def must_stop(now): return now.stalled"
    world, _ = start(source, "sim.bench.travel_deg = 120")
    world.step(WAVE)
    assert world.now.stalled
    world.step(LIFT)
    assert not world.now.stalled and world.now.elbow == pytest.approx(35, abs=3)


@ROUTES
@pytest.mark.parametrize("motion", ['Pulse("Go", left=30, right=30, fork=30)', 'Rotate("Go", fork=40)'])
@pytest.mark.parametrize("held", [False, True])
def test_a_wheeled_robot_notices_a_held_third_motor(start, route, motion, held):
    source = ROVER + f'MOTORS["fork"] = "D+"\nACTIONS = [{motion}]'
    world, body = start(source, route=route, faults=["blocked=D"] * held)
    body.hub.motors[3].blocked = held
    world.step(0)
    assert world.now.stalled == held


def test_a_motor_that_is_sent_to_an_angle_is_zeroed_first_and_taken_back_last(start):
    person, told = Person(), []
    person.tell = told.append
    world, body = start(ARM + 'ACTIONS += [RotateTo("Top", shoulder=200)]', person=person)
    assert "shoulder where 0 degrees" in told[0]
    world.step(3)
    world.step(LIFT)
    world.finish()
    assert (body.hub.motors[0].angle, body.hub.motors[3].angle) == pytest.approx((0, -25), abs=4)


def test_memory_is_logged_where_it_holds_a_number(cli):
    memory = 'MEMORY = {"seen": False, "t": 0, "best": float("inf"), "past": [], "odd name": 2}\n'
    Path("mine.py").write_text(ARM + memory + "def failed(now): now.seen, now.t = True, now.t + 0.5")
    assert cli("train", "mine.py", "--actions", 3, "--out", "run", "--json").json
    last = json.loads(Path("run/log.jsonl").read_text().splitlines()[-1])
    assert (last["seen"], last["memory_t"], last["best"], last["odd name"]) == (1, 1.5, None, 2)
    assert "past" not in last
    assert [cli(command, "run").status for command in ("replay", "report", "export")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ('RESET = [Travel("Off", cm=5)]', "need motors named left and right"),
        ('RESET = [Rotate("Off", elbo=5)]', "Did you mean 'elbow'"),
        ('RESET = [Rotate("Off")]', "Name a motor"),
        ('RESET = [Sequence("Off", "Lift")]', "from 1 to 20 motions"),
        ("ACTIONS = [Ask()]", "Ask belongs in RESET"),
        ('SAFE_RANGE = {"elbow": (10, 50)}', "Each starts at 0"),
        ('SAFE_RANGE = {"knee": (0, 50)}', "Unknown motor 'knee'"),
        ('def failed(now): return now.eye in ("red", "gren")', "Did you mean 'green'"),
    ],
)
def test_a_mistake_in_a_motion_is_refused_with_its_line(extra, message):
    Path("mine.py").write_text(ARM + extra)
    with pytest.raises(BadInput, match=f"line 12: .*{message}"):
        resolve_task_file("mine.py")


@pytest.mark.slow
def test_motions_take_the_same_steps_compiled():
    from sim.compiler import Twin

    more = """RESET = [RotateTo("Home", arm=0), Ask(), Beep("Go")]
MOTORS["arm"], SENSES["eye"], SAFE_RANGE = "A+", "colour", {"arm": (0, 50)}
UNDO, LIMIT, MEMORY = 2, 9, {"n": 0}
ACTIONS += [Sequence("Both", Rotate("Up", arm=20), Pulse("Push", arm=30))]
def failed(now): return now.bumper > 0 or now.eye == RED
def must_stop(now): return now.advanced > 30
"""
    Path("mine.py").write_text(ROVER + more)
    Path("bricklearn.toml").write_text("sim.sensors.gyro_drift_deg_per_s = 1")
    plan, names, ends = make_plan(Request("mine.py")), {"__name__": "mine"}, []
    exec(ROVER + more, names)
    task = ScriptedTask(names)
    for runner in (lambda trial: trial, Twin):
        session = task.open(make_robot(plan["settings"]["sim"], 0), plan)
        world = task.world(session, task.set_up(session))
        runner(Trial(world, make_learner("random", world.percepts, world.actions))).run(200)
        ends.append((world.robot.seconds, list(world.robot.encoders), world.stalls))
    assert ends[0] == ends[1]
