import json
from pathlib import Path

import pytest

RESUME = ("train", "--resume", "--out", "run", "--actions", 30)


def edit(name, field, value):
    """Change a dotted field in the first line of one of the run's files."""
    path = Path("run", name)
    first, *rest = path.read_text().splitlines()
    document = table = json.loads(first)
    *parents, key = field.split(".")
    for parent in parents:
        table = table[parent]
    table[key] = value
    path.write_text("\n".join([json.dumps(document), *rest]) + "\n")


def contents():
    return {path.name: path.read_bytes() for path in Path("run").iterdir()}


@pytest.mark.parametrize(
    ("task", "field", "value", "words"),
    [
        ("cliff", "seed", "7", '"seed"'),
        ("cliff", "seed", 7, "not as in log.jsonl"),
        ("cliff", "budget", None, '"budget"'),
        ("cliff", "task.name", "clif", "Did you mean 'cliff'"),
        ("cliff", "learner.options.alpha", 7, "alpha"),
        ("cliff", "start", {"a": 1}, '"start"'),
        ("pursuit", "task.options.size", 10**9, "size"),
        ("grid", "task.attachments", {}, "attachments"),
        ("line", "settings.sim.body", [], '"settings.sim.body"'),
        ("line", "settings.robot.pulse_ms", 10**30, '"settings.robot.pulse_ms"'),
        ("line", "declared_wiring", {"left": ["A", 1]}, "needs the right too"),
    ],
)
def test_an_edited_plan_is_refused_and_nothing_changes(cli, task, field, value, words):
    cli("train", task, "--learner", "q", "--actions", 20, "--out", "run")
    edit("plan.json", field, value)
    before = contents()
    finished = cli(*RESUME)
    assert (finished.status, contents()) == (2, before)
    assert "plan.json" in finished.err
    assert words in finished.err


def test_a_policy_whose_log_is_gone_is_not_overwritten(cli):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    Path("run/log.jsonl").unlink()
    before = contents()
    assert (cli(*RESUME).status, contents()) == (2, before)


def test_resuming_accepts_any_part_of_the_first_command(cli):
    Path("small.toml").write_text("sim.arena = {width_cm = 44, height_cm = 90}\nsim.track.width_cm = 3\n")
    wiring = "left=B+,right=C+"
    cli(
        "train",
        "wander",
        "--config",
        "small.toml",
        "--wiring",
        wiring,
        "--commands",
        wiring,
        "--actions",
        20,
        "--out",
        "run",
    )
    for part in (), ("wander",), ("--config", "small.toml"), ("--wiring", wiring), ("--commands", wiring):
        assert cli(*RESUME, *part, "--json").json["actions"] == 30
    Path("small.toml").write_text("")
    assert "--config" in cli(*RESUME, "--config", "small.toml").err


def test_a_run_outlives_its_map(cli):
    Path("map.txt").write_text("S.G\n")
    cli("train", "grid:map=map.txt", "--actions", 20, "--out", "run")
    Path("map.txt").unlink()
    assert "TASK can be left out" in cli(*RESUME, "grid:map=map.txt").err
    assert cli(*RESUME).status == 0


@pytest.mark.parametrize("command", [("replay", "run"), ("report", "run"), ("analyse", "run"), RESUME])
@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("start", {"a": 1}, '"start"'),
        ("learner.name", "qq", "Did you mean 'q'"),
        ("world.percepts", 10**12, "limit"),
        ("world.agents", 10**4, "limit"),
        ("budget", 10**400, '"budget"'),
    ],
    ids=lambda part: str(part)[:14],
)
def test_an_edited_header_is_refused_with_its_field(cli, command, field, value, words):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    edit("log.jsonl", field, value)
    finished = cli(*command)
    assert finished.status == 2
    assert "log.jsonl, line 1" in finished.err
    assert words in finished.err


@pytest.mark.parametrize("field", ["setup.wiring", "setup.wiring.left", "setup.calibration"])
def test_a_robot_does_not_go_on_without_its_set_up(cli, field):
    cli("demo", "--actions", 20, "--out", "run")
    edit("log.jsonl", field, None if field == "setup.calibration" else {})
    finished = cli(*RESUME)
    assert finished.status == 2
    assert f'"{field.removesuffix(".left")}"' in finished.err


def test_replay_says_when_the_log_lacks_steps(cli):
    cli("train", "cliff", "--actions", 20, "--out", "run")
    Path("run/log.jsonl").write_bytes(Path("run/log.jsonl").read_bytes()[:-20])
    finished = cli("replay", "run")
    assert finished.status == 1
    assert "lacks its last 1 step" in finished.out
