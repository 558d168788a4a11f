"""Whole runs on the virtual brick, by both routes, while something goes wrong."""

import functools
import itertools
import re
from pathlib import Path

import pytest

from bricklearn import plans
from bricklearn.runs import folders
from bricklearn.settings import load_settings
from robot.backends.seam import CALL_HZ

SLOW = pytest.mark.slow
WIRING = "left=A+,right=C-,hand=B+"
LEARNING = 250  # pulses, by which the robot is calibrated and learning
HUNGRY = "lamp-off@150"  # no food from then on, so a fault strikes an episode and not a reset


@pytest.fixture
def make_bench(make_bench, plain_physics):
    """The faults are timed by counts of pulses, which inertia and a window would shift."""
    return functools.partial(make_bench, settings=plain_physics(load_settings()["sim"]))


@pytest.fixture(params=["serial", pytest.param("ev3dev", marks=SLOW)])
def train(request, cli):
    """Returns the exit status, and what was said."""

    def train(bench, actions, config="", *options):
        if request.param == "ev3dev":
            finished = bench.program("run", bench.plan(actions, config), "--yes")
            return finished.returncode, finished.stderr
        return over_serial(cli, bench, actions, config, *options)

    return train


def over_serial(cli, bench, actions, config="", *options):
    (file := bench.home / "settings.toml").write_text(config)
    where = ("--robot", f"serial:{bench.hardware.serial_port}", "--out", bench.folder, "--config", file)
    finished = cli("train", "forage", *where, "--commands", WIRING, "--actions", actions, "--yes", *options)
    return finished.status, finished.err


@pytest.fixture(autouse=True)
def no_report(monkeypatch):
    monkeypatch.setattr("bricklearn.report.write_report", lambda *_: None)


def faults(bench, kind):
    return [event for event in bench.events("fault") if event["kind"] == kind]


def foods(bench, after=0):
    return sum(step["reward"] for step in bench.steps()[after:])


def test_a_blocked_wheel_is_logged_and_the_run_goes_on(make_bench, train):
    bench = make_bench(HUNGRY, f"blocked=AC@{LEARNING}+10")
    assert train(bench, 300)[0] == 0
    assert faults(bench, "stall")
    stalled = [step["step"] for step in bench.steps() if step["stalled"]]
    assert 0 < len(stalled) < 40
    bench.assert_safe()


def test_a_speed_over_the_limit_is_refused_before_anything_moves(make_bench, cli):
    bench = make_bench()
    status, said = over_serial(cli, bench, 10, "[robot]\nmove_speed = 101")
    assert (status, "move_speed" in said) == (2, True)
    assert bench.hardware.moves() == []
    assert not bench.folder.exists()


@pytest.mark.parametrize("port", ["A", "3"])
def test_a_loose_cable_pauses_the_run_and_its_step_is_dropped(make_bench, train, cli, port):
    bench = make_bench(f"unplug={port}@{LEARNING}+20")
    assert train(bench, 300)[0] == 0
    (fault,) = faults(bench, "cable")
    assert f"port {port}" in fault["message"]
    before, after = bench.steps()[fault["step"] - 1 : fault["step"] + 1]
    assert after["t"] - before["t"] > 20
    assert after["episode"] == before["episode"] + 1
    (unplugged,) = bench.hardware.machine.faults.switches
    assert not [move for move in bench.hardware.moves() if 1 < move.start - unplugged.began < 20]
    assert cli("replay", bench.folder, "--json").json["matches"]


def test_a_cable_that_stays_out_stops_the_run(make_bench, train):
    bench = make_bench(f"unplug=1@{LEARNING}")
    status, said = train(bench, 500, "[robot]\ncable_wait_s = 0.2")
    assert (status, "port 1" in said, "--resume" in said) == (1, True, True)
    assert bench.lines("policy.json")[0]["steps"] == len(bench.steps())
    bench.assert_safe()


def test_a_dropped_link_stops_safely_and_marks_the_episode(make_bench, cli):
    bench = make_bench(HUNGRY, f"link-drop@{LEARNING}")
    status, said = over_serial(cli, bench, 300)
    assert status == 1
    assert f"serial:{bench.hardware.serial_port} does not answer" in said
    assert bench.hardware.pulses() == LEARNING
    bench.assert_safe()
    kept = bench.steps()
    assert [event["episode"] for event in bench.events("interrupted")] == [kept[-1]["episode"]]

    bench.hardware.switch_off("link-drop")
    assert over_serial(cli, bench, 300, "", "--resume")[0] == 0
    assert bench.steps()[: len(kept)] == kept
    assert cli("replay", bench.folder, "--json").json["matches"]


@SLOW
@pytest.mark.parametrize(
    "trouble",
    [
        ["lag=50"],
        ["room-light=30"],
        [f"light-drift=3@{LEARNING}"],
        [f"wrong-mode@{pulse}" for pulse in range(10, 1000, 30)],
        ["split-reply", "repeated-reply", "lost-reply@300", "nan=2@400"],
    ],
    ids=["lagging sensors", "a bright room", "drifting light", "modes that fall back", "a poor link"],
)
def test_it_still_learns(make_bench, train, trouble):
    bench = make_bench(*trouble)
    assert train(bench, 800)[0] == 0
    assert foods(bench, after=400) >= 5
    bench.assert_safe()


def test_the_log_has_the_real_times_of_lagging_steps(make_bench, train):
    bench = make_bench("lag=50")
    train(bench, 60)
    steps = itertools.pairwise(bench.steps())
    times = [round(b["t"] - a["t"], 3) for a, b in steps if a["episode"] == b["episode"] and not b["freed"]]
    assert min(times) >= 0.13  # the shortest pulse, and braking
    assert len(set(times)) > 10


def test_poor_contrast_is_refused_with_the_readings(make_bench, train):
    bench = make_bench("room-light=99")
    status, said = train(bench, 10)
    assert status == 1
    assert re.search(r"contrast.*\b(99|100)\b", said)
    assert bench.steps() == []
    bench.assert_safe()


@SLOW
def test_a_policy_carries_over_to_a_brighter_room(make_bench, cli):
    dim, bright = make_bench(), make_bench("room-light=30")
    over_serial(cli, dim, 800)
    assert over_serial(cli, bright, 200, "", "--from", dim.folder)[0] == 0
    assert foods(bright) >= 3
    assert bright.lines("log.jsonl")[0]["setup"]["calibration"]["dark"] == pytest.approx(30, abs=2)


def test_a_dip_in_the_battery_is_logged_and_a_flat_one_stops_the_run(make_bench, train):
    bench = make_bench(HUNGRY, f"battery=5.9@{LEARNING}+2", f"battery=5.5@{LEARNING + 100}")
    status, said = train(bench, 500)
    assert (status, "5.5 V" in said) == (1, True)
    assert [volts for volts, _ in itertools.groupby(s["battery"] for s in bench.steps())] == [8, 5.9, 8, 5.5]
    bench.assert_safe()


@pytest.mark.parametrize(
    ("config", "stops"), [("", True), pytest.param("[robot]\nlow_battery_volts = 6.6", False, marks=SLOW)]
)
def test_a_nearly_flat_pack_stops_the_run_unless_a_limit_was_chosen(make_bench, train, config, stops):
    status, said = train(make_bench("rechargeable", "battery=6.9"), 20, config)
    assert (status, "down to 6.9 V" in said) == (stops, stops)


def test_a_wedged_robot_frees_itself_apart_from_the_learners_actions(make_bench, train):
    bench = make_bench()
    assert train(bench, 300, "[robot]\nwedged_after = 2")[0] == 0
    freed = [step for step in bench.steps() if step["freed"]]
    assert freed
    assert [fault["step"] for fault in faults(bench, "wedged")] == [step["step"] for step in freed]
    assert len(bench.steps()) == 300


def test_with_the_lamp_out_it_pauses_and_asks(make_bench):
    bench = make_bench()
    bench.start("run", bench.plan(10**6, "[robot]\nfood_wait_s = 60"))

    def is_asking_for_the_lamp():
        asking = bench.hardware.leds() == "amber"
        if bench.steps():
            bench.hardware.switch_on("lamp-off")
        elif asking and not bench.hardware.machine.presses:
            bench.hardware.press("enter")
        return asking and bench.shows("has not seen the lamp for 60 s")

    bench.until(is_asking_for_the_lamp)
    steps, pulses, paused = len(bench.steps()), bench.hardware.pulses(), bench.hardware.now()
    bench.until(lambda: bench.hardware.now() > paused + 0.5)
    assert (len(bench.steps()), bench.hardware.pulses(), bench.hardware.running()) == (steps, pulses, "")
    assert faults(bench, "no_food")
    bench.hardware.switch_off("lamp-off")
    bench.hardware.press("enter")
    bench.until(lambda: len(bench.steps()) > steps)


SQUARE = """from robot.tasks.parts import Ask, Beep, Sequence, Spin
MOTORS = {"left": "B+", "right": "C+"}
SENSES = {"yaw": "angle", "floor": "color"}
PERCEPTS = ["black", "other"]
ACTIONS = [Sequence("Turn", Spin("Right", degrees=90), Beep("Done"))]
LIMIT = 4
RESET = [Ask()]
def percept(now): return now.floor != "black"
def reward(now): return 0
"""


@pytest.mark.parametrize("python", ["own", pytest.param("3.5.3", marks=pytest.mark.slow)])
def test_on_ev3dev_a_task_spins_beeps_and_is_put_back(make_bench, request, python):
    Path("square.py").write_text(SQUARE)
    plan = plans.make_plan(plans.Request("square.py", actions=8), "ev3dev")
    options = {"python": request.getfixturevalue("real_python")} if python == "3.5.3" else {}
    bench = make_bench(settings=plan["settings"]["sim"], senses=plan["robot"]["senses"], **options)
    finished = bench.program("run", folders.new_run(plan, bench.folder), "--yes")
    assert finished.returncode == 0, finished.stderr
    assert [step["yaw"] for step in bench.steps()] == pytest.approx([90, 180, 270, 360] * 2, abs=2)
    assert list(bench.hardware.machine.tones) == [880] * 4 + [CALL_HZ] + [880] * 4
    bench.assert_safe()
