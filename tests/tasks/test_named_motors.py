import json
from pathlib import Path

import pytest

ARM = """from robot.tasks.parts import Pulse
MOTORS = {"arm": "D-"}
SENSES = {"down": "touch:2", "up": "touch:4"}
PERCEPTS = ["between", "down", "up"]
ACTIONS = [Pulse("Raise", arm=20, ms=200), Pulse("Lower", arm=-20, ms=200)]
RESET = [Pulse("Drop", arm=-50, ms=400)]
def percept(now): return 2 if now.up else now.down
def succeeded(now): return now.up == 1 and now.arm > 80
def reward(now): return 1 if succeeded(now) else 0
"""


@pytest.fixture
def train(cli):
    def train(source, *options):
        Path("arm.py").write_text(source)
        Path("bricklearn.toml").write_text("sim.bench.travel_deg = 180")
        return cli("train", "arm.py", "--learner", "ps", "--actions", 300, "--out", "run", "--json", *options)

    return train


def test_a_robot_without_wheels_learns_and_logs_only_what_it_has(train):
    result = train(ARM).json
    assert result["rules"]["between"] == "Raise" and "commands" not in result
    header, *steps = map(json.loads, Path("run/log.jsonl").read_text().splitlines())
    assert header["columns"] == ["t", "down", "up", "D", "encoder_D", "battery", "stalled"]
    assert header["setup"]["wiring"] == {"arm": ["D", -1]}
    assert {(step["D"], step["encoder_D"]) for step in steps if step["reward"]} == {(-20, -90)}


def test_a_wheeled_robot_learns_its_commands_on_port_d(cli):
    commands = cli("demo", "--wiring", "left=D+,right=A+,hand=C-", "--actions", 5, "--json").json["commands"]
    assert (commands["move"], commands["hand"]) == ({"A": 1, "D": 1}, {"C": -1})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("arm=20", "am=20", "line 5: Unknown motor 'am'. Did you mean 'arm'?"),
        ('"D-"', '"E-"', "line 2: 'arm=E-' should name port A, B, C or D"),
        ('"down": ', '"arm": ', "line 3: SENSES cannot use the name 'arm'"),
        ('"down": ', '"reward": ', "line 3: SENSES cannot use the name 'reward'"),
        ('"down": ', '"x = 1; y": ', "line 3: SENSES: 'x = 1; y' will not do as a name"),
        ("RESET =", 'BODY = "crawller"\nRESET =', "line 6: Unknown body 'crawller'. Did you mean 'crawler'?"),
        ("RESET =", 'BODY = "Crawler"\nRESET =', "line 6: A crawler body needs shoulder and elbow"),
        ("RESET =", "BODY = 3\nRESET =", "line 6: BODY must be text"),
        ("now.arm", "now.elbow", "line 8: Unknown reading"),
    ],
)
def test_a_mistake_in_the_description_is_refused_with_its_line(train, old, new, message):
    finished = train(ARM.replace(old, new))
    assert finished.status == 2 and message in finished.err


def test_init_writes_a_task_that_learns_and_never_overwrites(cli):
    assert cli("init", "mine.py", "--json").json == {"task": "mine.py"}
    assert cli("train", "mine.py", "--actions", 200, "--json").json["rules"]["just right"] == "Here"
    assert (cli("init", "mine.py").status, cli("init", "mine.txt").status) == (2, 2)


def test_a_virtual_brick_has_the_devices_of_its_task(cli, monkeypatch):
    task, seen = Path(__file__).parents[2] / "examples" / "turntable.py", []

    def look(hardware):
        seen.extend(
            (list(hardware.machine.motors), [each.model.driver for each in hardware.machine.inputs.values()])
        )
        seen.extend(
            cli("doctor", f"serial:{hardware.serial_port}", "--task", each).status
            for each in (task, "wander")
        )

    monkeypatch.setattr("bricklearn.cli.commands.bricks.virtual_brick._obey", look)
    assert cli("virtual-brick", "--task", task).status == 0
    assert seen == [["A", "D"], ["lego-ev3-color"], 0, 1]
