"""The program on the brick: its life, its death, and how it talks."""

import json
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from bricklearn.runs.folders import new_run
from bricklearn.runs.summary import commands_in
from robot.runs.plan import load_plan, save_plan

SLOW = pytest.mark.slow
PAST_SET_UP = 5  # steps


def replays(cli, bench):
    return cli("replay", bench.folder, "--json").json["matches"]


def beating(process):
    """Keep the link alive, as the laptop does, until the returned event is set."""
    silence = threading.Event()

    def beat():
        while not silence.wait(0.2) and process.poll() is None:
            print(file=process.stdin, flush=True)

    threading.Thread(target=beat, daemon=True).start()
    return silence


def messages(process):
    return map(json.loads, process.stdout)


def test_on_a_laptop_it_says_so_and_names_the_commands():
    command = [sys.executable, "-m", "robot.brick", "run", "anything"]
    finished = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert finished.returncode == 2
    assert "this computer is not one" in finished.stderr
    assert "bricklearn deploy" in finished.stderr


def test_an_attached_run_reports_as_it_goes_and_replays(make_bench, cli):
    bench = make_bench()
    process = bench.start("run", bench.plan(60), "--attached", "--yes")
    beating(process)
    first, *middle, last = messages(process)
    assert first == {"kind": "tell", "text": "Starting."}
    assert [each["steps"] for each in middle if each["kind"] == "progress"][-1] == 60
    assert last == {"kind": "end", "status": 0, "reason": "finished", "message": "", "result": None}
    assert "Step 60 of 60" in bench.hardware.screen()
    assert bench.hardware.leds() == "green"
    assert replays(cli, bench)
    bench.assert_safe()


@SLOW
def test_python_3_5_3_needs_nothing_but_ev3dev2_and_learns_what_the_laptop_replays(
    make_bench, real_python, cli
):
    bench = make_bench(python=real_python)
    assert bench.finish(bench.spawn("-c", "import numpy")).returncode == 1
    assert bench.program("run", bench.plan(500, commands=None), "--yes").returncode == 0
    assert commands_in(bench.lines("log.jsonl")[0])["move"] == {"A": 1, "C": -1}
    assert sum(step["reward"] for step in bench.steps()) >= 5
    assert replays(cli, bench)


@pytest.mark.parametrize(
    "number",
    [signal.SIGTERM, signal.SIGKILL, pytest.param(signal.SIGINT, marks=SLOW), pytest.param(1, marks=SLOW)],
    ids=["TERM", "KILL", "INT", "HUP"],
)
def test_a_signal_in_mid_step_stops_safely_and_the_run_resumes(make_bench, cli, number):
    bench = make_bench()
    process = bench.start("run", bench.plan(10**6), "--yes")
    bench.until(lambda: len(bench.steps()) > PAST_SET_UP)
    bench.hardware.machine.speed = 1
    finished = len(bench.steps())
    bench.until(bench.hardware.running)
    process.send_signal(number)
    assert bench.finish(process).stderr == ""
    bench.assert_safe()
    kept = bench.steps()
    assert len(kept) >= finished
    assert [end["reason"] for end in bench.events("end")] == ["stopped"] * (number != signal.SIGKILL)

    bench.hardware.machine.speed = 1e6
    save_plan(str(bench.folder), dict(load_plan(str(bench.folder)), budget=len(kept) + 10))
    assert bench.program("run", bench.folder, "--yes").returncode == 0
    assert bench.steps()[:-10] == kept
    assert replays(cli, bench)


def test_an_exception_in_mid_step_stops_safely_with_one_message(make_bench, cli):
    bench = make_bench()
    script = f"""
import os, sys, time
from robot.brick.program import main
sleep = time.sleep
def fail_once_learning(seconds):
    if seconds > 0.1 and os.path.exists({str(bench.folder / "log.jsonl")!r}):
        raise ZeroDivisionError("in mid-move")
    sleep(seconds)
time.sleep = fail_once_learning
sys.exit(main(["run", {str(bench.plan(50))!r}, "--yes"]))
"""
    finished = bench.finish(bench.spawn("-c", script))
    assert finished.returncode == 1
    (message,) = finished.stderr.splitlines()
    assert "ZeroDivisionError: in mid-move" in message
    last = bench.hardware.moves()[-1]
    assert last.end == last.start
    assert bench.hardware.leds() == "red"
    assert bench.events("end")[0]["reason"] == "failed"


@pytest.mark.parametrize("how", ["stop", "closed", pytest.param("silent", marks=SLOW)])
def test_an_attached_run_ends_with_its_link(make_bench, how):
    bench = make_bench(speed=300)
    process = bench.start("run", bench.plan(10**6), "--attached", "--yes")
    silence = beating(process)
    bench.until(bench.steps)
    silence.set()
    if how == "stop":
        print("stop", file=process.stdin, flush=True)
    if how == "closed":
        process.stdin.close()
    *_, last = messages(process)
    assert last["reason"] == ("stopped" if how == "stop" else "failed")
    assert ("link to the laptop was lost" in last["message"]) == (how != "stop")
    assert bench.hardware.running() == ""
    assert bench.lines("policy.json")[0]["steps"] == len(bench.steps())


def test_a_busy_brick_refuses_without_touching_a_motor_and_stop_frees_it(make_bench):
    bench = make_bench()
    first = bench.start("run", bench.plan(10**6), "--yes")
    bench.until(bench.steps)
    first.send_signal(signal.SIGSTOP)
    os.waitpid(first.pid, os.WUNTRACED)
    frozen = bench.hardware.now()
    bench.until(lambda: bench.hardware.now() > frozen + 0.6)  # beyond any pulse that it had sent
    moves, other = bench.hardware.moves(), bench.plan(10, folder=bench.home / "other")
    second = bench.program("run", other, "--yes")
    assert (second.returncode, "busy" in second.stderr) == (1, True)
    assert bench.hardware.moves() == moves
    assert [path.name for path in other.glob("*.json*")] == ["plan.json"]

    first.send_signal(signal.SIGCONT)
    holder = {"pid": first.pid, "folder": str(bench.folder)}
    assert json.loads(bench.program("stop").stdout) == {"stopped": holder}
    assert bench.events("end")[0]["reason"] == "stopped"
    assert json.loads(bench.program("status").stdout)["busy"] is None


@SLOW
def test_stop_kills_a_program_that_does_not_listen(make_bench):
    bench = make_bench()
    hung = bench.start("run", bench.plan(10**6), "--yes")
    bench.until(bench.steps)
    hung.send_signal(signal.SIGSTOP)
    assert bench.program("stop").returncode == 0
    assert hung.wait() == -signal.SIGKILL
    assert bench.hardware.running() == ""


def test_the_probe_sees_the_brick_and_its_card(make_bench):
    bench = make_bench("card-full", "battery=6.5", "unplug=B24")
    facts = json.loads(bench.program("probe").stdout)
    assert (facts["identity"], facts["battery"], facts["free_bytes"]) == (bench.hardware.identity, 6.5, 0)
    assert facts["motors"] == {"A": "large motor", "C": "large motor"}
    assert facts["sensors"] == {"1": "EV3 touch sensor", "3": "EV3 colour sensor"}
    assert bench.hardware.moves() == []


@pytest.mark.parametrize("where", ["buttons", "laptop"])
def test_a_person_judges_the_commands(make_bench, where):
    bench = make_bench()
    folder = bench.plan(1, '[robot]\njudge = "person"', commands=None)
    process = bench.start("run", folder, "--attached")
    beating(process)
    meant = {"hand": {"B": 1}, "forward": {"A": 1, "C": -1}, "spin": {"A": 1, "C": 1}}
    for message in messages(process):
        if message["kind"] not in ("ask", "request"):
            continue
        bench.until(lambda: bench.hardware.leds() == "amber")
        assert bench.shows(message["text"])
        moves = bench.hardware.moves()
        seen = {move.port: 1 if move.speed > 0 else -1 for move in moves if move.start == moves[-1].start}
        yes = message["kind"] == "request" or any(w in message["text"] and seen == meant[w] for w in meant)
        if where == "buttons":
            bench.hardware.press("enter" if yes else "down")
        else:
            print(message["id"], "yes" if yes else "no", file=process.stdin, flush=True)
    assert message["status"] == 0, message
    assert commands_in(bench.lines("log.jsonl")[0]) == dict(
        zip(("hand", "move", "turn"), meant.values(), strict=True)
    )


def test_from_the_menu_it_needs_no_laptop_and_uses_no_other_bricks_calibration(make_bench):
    bench = make_bench()
    deployed = str(bench.plan(20, folder=bench.home / "bricklearn"))
    another_robot = {"origin": {"brick": "001653000000"}, "stored_calibration": {"food": "lamp"}}
    save_plan(deployed, load_plan(deployed) | another_robot)
    process = bench.start("menu")

    def press_on_until_finished():
        if bench.hardware.leds() == "amber" and not bench.hardware.machine.presses:
            bench.hardware.press("enter")
        return "Finished." in bench.hardware.screen()

    bench.until(press_on_until_finished)
    bench.folder = Path(deployed, "runs", Path(deployed, "latest").read_text())
    header = bench.lines("log.jsonl")[0]
    assert header["origin"] == {"brick": bench.hardware.identity, "run": bench.folder.name}
    assert (header["declared_wiring"], bench.events("calibration")[0]["stored"]) == (None, False)
    assert len(bench.steps()) == 20
    bench.hardware.press("enter")
    assert process.wait(60) == 0

    save_plan(str(bench.folder), dict(load_plan(str(bench.folder)), budget=30))
    bench.hardware.machine.presses.clear()
    bench.start("menu")
    bench.until(lambda: "Go on from step 20 of 30?" in bench.hardware.screen())
    bench.until(press_on_until_finished)
    assert len(bench.steps()) == 30


def test_the_menu_says_when_nothing_was_deployed(make_bench):
    bench = make_bench()
    bench.start()
    bench.until(lambda: bench.hardware.leds() == "red")
    assert bench.shows("nothing to run yet")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("card-full", "No space left"), pytest.param("card-read-only", "Read-only", marks=SLOW)],
)
def test_a_failing_card_stops_safely_and_the_run_resumes(make_bench, cli, fault, cause):
    bench = make_bench()
    process = bench.start("run", bench.plan(10**6), "--yes")
    bench.until(bench.steps)
    bench.hardware.switch_on(fault)
    (message,) = bench.finish(process).stderr.splitlines()
    assert cause in message
    assert bench.hardware.running() == ""
    kept = bench.steps()

    bench.hardware.switch_off(fault)
    save_plan(str(bench.folder), dict(load_plan(str(bench.folder)), budget=len(kept) + 10))
    assert bench.program("run", bench.folder, "--yes").returncode == 0
    assert bench.steps()[:-10] == kept
    assert replays(cli, bench)


def test_a_power_cut_costs_at_most_five_seconds_and_the_torn_line_is_dropped(make_bench, cli):
    bench = make_bench("lamp-off@150", "power-cut@300")  # without food there are no resets between steps
    assert bench.program("run", bench.plan(300), "--yes").returncode == -signal.SIGKILL
    assert bench.hardware.running() == ""
    kept, moves = bench.steps(), bench.hardware.moves()
    assert moves[-1].start - moves[0].start - kept[-1]["t"] < 5
    assert bench.program("run", bench.folder, "--yes").returncode == 0
    assert bench.steps()[: len(kept)] == kept
    assert len(bench.steps()) == 300
    assert replays(cli, bench)


@SLOW
def test_neither_the_date_nor_the_speed_changes_a_run(make_bench):
    benches = make_bench(), make_bench("clock-jump", "clock-jump=999999@200+20"), make_bench(speed=60)
    logs = []
    for bench in benches:
        assert bench.program("run", bench.plan(100), "--yes").returncode == 0
        logs.append([{**step, "t": round(step["t"])} for step in bench.steps()])
    assert logs[0] == logs[1] == logs[2]


def test_from_the_menu_it_asks_rather_than_go_by_another_bricks_wiring(make_bench):
    bench, wiring = make_bench(), {"left": ["B", 1], "right": ["C", 1]}
    plan = make_plan(Request("wander"), "ev3dev")
    new_run(plan | {"origin": {"brick": "001653000000"}, "stored_wiring": wiring}, bench.home / "bricklearn")
    bench.start("menu")
    bench.until(lambda: bench.hardware.leds() == "amber")
    bench.hardware.press("enter")
    bench.until(lambda: "is not known" in " ".join(bench.hardware.screen().split()))
    assert not bench.hardware.moves()
