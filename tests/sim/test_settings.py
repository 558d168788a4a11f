import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bricklearn.settings import load_settings
from learner.errors import BadInput
from sim.robot import make_robot
from sim.settings import SimSettings

EXAMPLES = Path(__file__).parents[2] / "examples"


def load(text):
    path = Path("my.toml")
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(path, None)


def test_init_writes_a_file_that_changes_nothing_and_never_overwrites(cli):
    defaults = load_settings(None, None)
    assert cli("init", "--json").json == {"config": "bricklearn.toml"}
    assert load_settings(None, None) == defaults == json.loads(json.dumps(defaults))
    Path("bricklearn.toml").write_text("[sim.body]\nslip = 0.2\n")
    again = cli("init")
    assert again.status == 2 and "already exists" in again.err
    assert load_settings(None, None)["sim"]["body"]["slip"] == 0.2


def test_each_line_of_that_file_can_be_uncommented_and_shows_its_default(cli):
    cli("init")
    text = Path("bricklearn.toml").read_text()
    everything = load(re.sub(r"(?m)^#(?=[\w\[])(?!size_cm)", "", text))
    assert len(everything["sim"]["arena"]["obstacles"]) == 1
    everything["sim"]["arena"]["obstacles"], everything["sim"]["lamp"]["at_cm"] = [], None
    everything["sim"]["places"], everything["sim"]["start"]["at_cm"] = [], None
    everything["robot"]["wiring"], everything["sim"]["bench"]["stops"] = None, []
    assert everything == load("")
    assert "# None" not in text


def test_a_preset_gives_defaults_that_the_file_overrides():
    sim = load('[sim]\npreset = "Ideal"\n[sim.body]\nslip = 0.1')["sim"]
    assert (sim["body"]["slip"], sim["body"]["imbalance"], sim["sensors"]["light_noise"]) == (0.1, 0, 0)
    assert load("")["sim"]["sensors"]["light_noise"] == 1


def test_the_default_track_stretches_with_the_arena():
    assert load("sim.arena.width_cm = 200")["sim"]["track"]["points_cm"][0] == [70, 20]


def test_wiring_only_builds_the_body():
    rewired, standard = load_settings(None, "left=B-,right=A+,hand=C-"), load("")
    assert rewired["sim"].pop("wiring") == {"left": ["B", -1], "right": ["A", 1], "hand": ["C", -1]}
    del standard["sim"]["wiring"]
    assert rewired == standard


def test_a_file_from_windows_reads_the_same():
    text = "# Größe\n\n[sim.body]\nslip = 0.2\n"
    assert load(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()) == load(text) != load("")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[sim.body]\nslipp = 0.1", "sim.body.slipp is not a setting. Did you mean sim.body.slip?"),
        ("[sim]\nslip = 0.1", "Did you mean sim.body.slip?"),
        ("[SIM]\npreset = 'ideal'", "Did you mean sim?"),
        ("preset = 'ideal'", "Did you mean sim.preset?"),
        ("[sim]\nzzz = 1", "Choices: preset, body,"),
        ("[sim.body]\nslip = 3", "sim.body.slip should be less than or equal to 0.25, not 3."),
        ("[sim.body]\nslip = '0.1'", "sim.body.slip should be a number, not '0.1'."),
        ("[sim.body]\nslip = nan", "sim.body.slip should be a finite number"),
        ("[sim.body]\n\nslip = 0,1", "line 3"),
        ("sim = 4", "sim should be a table, not 4."),
        ("[sim]\npreset = 'idael'", "sim.preset should be 'realistic', 'ideal' or 'varied', not 'idael'."),
        (
            "[[sim.arena.obstacles]]\nat_cm = [9, 9]",
            "sim.arena.obstacles[1]: give either radius_cm or size_cm",
        ),
        ("[[sim.arena.obstacles]]\nradius_cm = 9", "sim.arena.obstacles[1].at_cm is missing"),
        (
            "sim.track.points_cm = [[20, 20], [150, 20]]",
            "track.points_cm has [150, 20], but must lie 9 cm inside",
        ),
        ("sim.track.points_cm = [[20, 20], [20, 20]]", "at least two different corners"),
        ("sim.track.points_cm = [[20, 20], [30]]", "sim.track.points_cm[2] should have at least 2 items"),
        ("sim.lamp.start_distance_cm = 10", "at least 12.5"),
        ("version = 2\n[new]", "Try upgrading"),
        ("x = " + "[" * 5000, "too deeply"),
        ("x" + ".x" * 50_000 + " = 1", "too deeply"),
        ("#" * 300_000, "at most 200,000 bytes"),
        ("# Größe".encode("utf-16"), "line 1: this is not UTF-8"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_mistake_names_the_file_and_the_field_or_line(text, message):
    with pytest.raises(BadInput, match=rf"^my\.toml.*{re.escape(message)}"):
        load(text)


def test_a_missing_file_is_named():
    with pytest.raises(BadInput, match=r"Cannot read the settings file nowhere\.toml"):
        load_settings(Path("nowhere.toml"), None)


def limits():
    for table in ("body", "motors", "sensors", "lamp", "arena", "floor", "track", "randomise"):
        for key, field in SimSettings.model_fields[table].annotation.model_fields.items():
            for rule in field.metadata:
                for end in ("ge", "le"):
                    if hasattr(rule, end):
                        yield f"sim.{table}.{key}", getattr(rule, end)


@contextmanager
def unless_the_start_does_not_fit():
    """The one reason to refuse values that are each within their limits."""
    try:
        yield
    except BadInput as refusal:
        assert re.search("to clear the bumper|has no room", str(refusal))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(list(limits())), max_size=10), st.sampled_from(["ambient", "reflect", "beacon"])
)
def test_settings_at_their_limits_work_or_are_refused(chosen, light):
    with unless_the_start_does_not_fit():
        robot = make_robot(
            load("\n".join(f"{key} = {value}" for key, value in dict(chosen).items()))["sim"], 0
        )
        robot.open((light, "touch", "distance"), 3)
        for _ in range(10):
            robot.pulse((100, 100, -90, 0), 400)
            assert 0 <= robot.light <= 100 and 0 <= robot.body.chassis.x <= robot.body.chassis.arena.width


def test_a_setting_alone_takes_each_of_its_limits():
    crowded = {
        ("sim.body.radius_cm", 30),
        ("sim.lamp.start_distance_cm", 7),
        ("sim.lamp.start_distance_cm", 500),
    }
    for key, value in set(limits()) - crowded:
        _, table, name = key.split(".")
        loaded = load(f"{key} = {value}")["sim"]
        assert loaded[table][name] == value
        make_robot(loaded, 0)


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.name)
def test_the_example_settings_build_a_robot(path):
    robot = make_robot(load_settings(path, None)["sim"], 0)
    robot.open(("ambient",), 2)
    assert robot.light > robot.body.sensors.room_light


def test_the_simulated_wheels_are_those_of_the_robot_unless_set_apart():
    body = load("robot.wheel_mm = 43.2\nrobot.track_mm = 104\nsim.body.wheelbase_cm = 12")["sim"]["body"]
    assert (body["wheel_diameter_cm"], body["wheelbase_cm"]) == (4.32, 12)
    assert load("")["sim"]["body"]["wheel_diameter_cm"] == 5.6
