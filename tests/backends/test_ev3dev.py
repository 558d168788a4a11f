"""What is particular to an ev3dev brick."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from robot.backends.seam import DeviceLost
from robot.brick.panel import COLUMNS, ROWS, lay_out

SPIN = (40, 0, 40, 0), 300


@pytest.mark.parametrize("sense", ["ambient", "reflect"])
def test_an_nxt_light_sensor_keeps_to_its_scale(make_bench, sense):
    bench = make_bench("nxt-sensors")
    robot = bench.robot("ev3dev")
    robot.open((sense,), 0)
    for raw, read in [(-6.5, 0), (42.2, 42), (113, 100)]:
        bench.hardware.switch_on(f"nxt-light={raw}")
        robot.pulse((0, 0, 0, 0), 0)
        assert robot.light == read


def test_a_reset_by_another_program_voids_the_step_and_is_no_movement(make_bench):
    bench = make_bench()
    robot = bench.robot("ev3dev")
    robot.open(("touch",), 3)
    for _ in range(5):
        robot.pulse(*SPIN)
    before = robot.encoders[0]
    bench.hardware.reset_motors()
    with pytest.raises(DeviceLost, match="reset the motors"):
        robot.pulse(*SPIN)
    assert robot.reconnect()
    assert robot.encoders[0] == before
    robot.pulse(*SPIN)
    assert robot.encoders[0] - before == pytest.approx(before / 5, abs=10)


def test_the_screen_has_a_readable_font_and_breaks_no_word(make_bench):
    bench = make_bench()
    bench.start()
    bench.until(lambda: bench.hardware.leds() == "red")
    assert bench.hardware.machine.screen.font == (6, 12)
    assert bench.hardware.screen().splitlines() == [
        "bricklearn",
        "",
        "There is nothing to run yet.",
        "Use `bricklearn deploy` from",
        "a laptop once.",
    ]


@given(st.lists(st.text("ab.", min_size=1, max_size=40), max_size=40), st.sampled_from([" ", "  ", "\n"]))
def test_any_question_fits_the_screen_from_its_start_and_leaves_the_buttons_in_view(words, gap):
    lines = lay_out(gap.join(words), "Middle button: yes\nDown button: no")
    assert len(lines) <= ROWS and max(map(len, lines)) <= COLUMNS
    assert lines[-2:] == ["Middle button: yes", "Down button: no"]
    shown, whole = "".join("".join(lines[:-2]).split()).removeprefix("bricklearn"), "".join(words)
    assert shown == whole or (shown.endswith("...") and whole.startswith(shown[:-3]))
