import json
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from bricklearn.runs.folders import new_run
from robot.runs.plan import save_plan
from robot.runs.run import Run
from sim.robot import make_robot


def planned(folder, config="", actions=300):
    Path("settings.toml").write_text(config)
    plan = make_plan(Request("forage", actions=actions, config=Path("settings.toml")))
    new_run(plan, Path(folder))
    return plan


def carry_out(folder, person, robot=None, repeatable=True):
    with Run(folder, person, repeatable) as run:
        run.start_on(robot or make_robot(run.plan["settings"]["sim"], 0))
        run.learn()


def lines(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def test_a_resumed_simulated_run_repeats_an_unbroken_one(helper):
    plan = planned("whole")
    carry_out("whole", helper)
    planned("broken", actions=137)
    carry_out("broken", helper)
    save_plan("broken", plan)
    carry_out("broken", helper)
    assert lines("broken/log.jsonl")[1:] == lines("whole/log.jsonl")[1:]
    assert [event["event"] for event in lines("broken/events.jsonl")].count("calibration") == 1


def test_a_resumed_real_run_keeps_its_set_up(helper, pulses):
    plan = planned("run", actions=20)
    carry_out("run", helper, repeatable=False)
    save_plan("run", plan | {"budget": 21})
    robot = make_robot(plan["settings"]["sim"], 0)
    sent = pulses(robot)
    carry_out("run", helper, robot, repeatable=False)
    assert len(lines("run/log.jsonl")) == 22 and len(sent) < 25


def test_the_simulator_never_needs_a_person(helper):
    planned("run", '[robot]\njudge = "person"\nreset = "person"\nfood_wait_s = 1')
    carry_out("run", helper)
    assert helper.requests == helper.questions == []
    assert any(step["reward"] for step in lines("run/log.jsonl")[1:])


@pytest.mark.parametrize("at", [12, 150])
def test_a_stop_request_is_heeded_while_setting_up(helper, pulses, at):
    robot = make_robot(planned("run")["settings"]["sim"], 0)
    sent = pulses(robot, lambda count: count == at and Path("run/stop").touch())
    closed = []
    robot.close = lambda: closed.append(True)
    with pytest.raises(KeyboardInterrupt):
        carry_out("run", helper, robot)
    assert len(sent) == at and closed


@pytest.mark.parametrize("setting", ["move_speed = 101", "hand_speed = -30", "pulse_ms = 401"])
def test_a_pulse_past_the_motors_limits_is_refused_on_loading(cli, setting):
    Path("bricklearn.toml").write_text(f"[robot]\n{setting}")
    finished = cli("train", "forage", "--out", "run")
    assert finished.status == 2 and f"robot.{setting.split()[0]}" in finished.err
    assert not Path("run").exists()
