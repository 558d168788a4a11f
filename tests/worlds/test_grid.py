from pathlib import Path

import gymnasium
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bricklearn.tasks import make_world, resolve_task
from learner.contracts import FAILED, GOAL, GOING
from learner.errors import BadInput
from learner.rng import Random
from sim.worlds import cliff, grid
from sim.worlds.grid_map import MAX_BYTES, MAX_SIDE, format_map, parse_map

UP, RIGHT, DOWN, LEFT = range(4)
CLEAN = "step_cost = 0.5\nS.D\n#XG\n"


def walk(text, *actions):
    world = grid.build(Random(0), text)
    world.reset()
    return [world.step(action) for action in actions]


def test_each_kind_of_cell():
    assert walk(CLEAN, UP, DOWN, RIGHT, RIGHT, UP, DOWN) == [
        (0, -0.5, GOING),
        (0, -0.5, GOING),
        (1, -0.5, GOING),
        (2, -10, GOING),
        (2, -0.5, GOING),
        (5, 100, GOAL),
    ]
    assert walk(CLEAN, RIGHT, DOWN)[-1] == (4, -100, FAILED)


@pytest.mark.parametrize(
    ("paid", "steps"),
    [
        ("always", [(1, 10, GOING), (0, -1, GOING), (1, 10, GOING)]),
        ("once", [(7, 10, GOING), (6, -1, GOING), (7, -1, GOING)]),
        ("ends", [(1, 10, FAILED)]),
    ],
)
def test_when_a_bonus_pays(paid, steps):
    assert walk(f"bonus = {paid}\nSB.\n..G", *(RIGHT, LEFT, RIGHT)[: len(steps)]) == steps


def test_cliff_steps_as_gymnasium_does():
    ours, theirs, rng = make_world(resolve_task("cliff"), 0), gymnasium.make("CliffWalking-v1"), Random(0)
    rules, ended = set(), True
    for _ in range(30_000):
        if ended:
            percept = ours.reset()
            assert percept == theirs.reset(seed=0)[0]
        rules.add((percept, action := rng.below(4)))
        percept, reward, outcome = ours.step(action)
        ended = outcome == GOAL
        assert (percept, reward, ended) == theirs.step(action)[:3]
    assert len(rules) == 37 * 4


def test_a_slippery_cliff_has_gymnasiums_chances():
    source = grid.blueprint_of(f"slip = {2 / 3}\n{cliff.MAP}")
    table = gymnasium.make("CliffWalking-v1", is_slippery=True).unwrapped.P
    for state in source.reachable:
        for action in range(4):
            ours = [(round(p, 9), s, r, end == GOAL) for p, s, r, end in source.model.branches(state, action)]
            assert sorted(ours) == sorted((round(p, 9), *rest) for p, *rest in table[state][action])


def test_slips_are_drawn_as_often_as_asked():
    world = grid.build(Random(0), "slip = 0.3\n...\n.S.\n..G")
    cells = [world.reset() and world.step(UP)[0] for _ in range(5000)]
    assert [cells.count(cell) / 5000 for cell in (1, 3, 5)] == pytest.approx([0.7, 0.15, 0.15], abs=0.02)


def test_worlds_share_their_tables_but_not_their_place():
    first, second = (make_world(resolve_task("cliff"), seed) for seed in range(2))
    assert first.reward is second.reward
    assert [world.reset() and world.step(UP)[0] for world in (first, second)] == [24, 24]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.swapcase(),
        CLEAN.replace("\n", "  \n\n\t"),
        CLEAN.rstrip(),
        "; a comment, with = in it\nS . D ; another\n#\tX\tG\nStep cost=.5",
    ],
)
def test_a_map_as_people_save_it(text):
    Path("map.txt").write_bytes(text.encode())
    assert resolve_task("grid:map=map.txt")["attachments"] == {"text": CLEAN}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("SFF\nfhf\nFFG", "S.. .X. ..G"),
        ('[\n  "SF",\n  "HG",\n]', "S. XG"),
        ("S,.,#,,\n,,,,\n.,.,G,,", "S.# ..G"),
        ("#####\n#S  #\n# # #\n#G#  \n#####", "##### #S..# #.#.# #G#.. #####"),
        ("  ####\n  S  #\n  ## G", "#### S..# ##.G"),
        ("S;.;.;\n.;#;.;\nG;.;.;", "S.. .#. G.."),
        ("# S\n# G", "#S #G"),
        ("o---o---o\n| G     |\no---o   o\n| S     |\no---o---o", "##### #G..# ###.# #S..# #####"),
        ("+--+  +\n|s |G\n+  +  +\n|     |\n+-----+", "###.# #S#G. #.#.# #...# #####"),
    ],
)
def test_a_map_as_others_publish_it(text, rows):
    assert parse_map(text).rows == tuple(rows.split())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n\n .?G", r"line 3, column 3: '\?' is not a cell"),
        ("S. .G", "line 1, column 3: ' ' is not a cell"),
        ("#####\n#S G#\n#  #\n#####", "line 3, column 5: this row has 4 cells"),
        ("S,,G\n.,,.", "line 1, column 2: ',' is not a cell"),
        ("o---o---o\n| S  | G|\no---o---o", "line 2, column 6: expected one letter or none"),
        ("o---o---o\n| S | G |\no---o---o", "line 2, column 6: the goal cannot be reached"),
        ("o---o---o\n| S   G |\n|       |", "line 3, column 1: expected a post"),
        ("S..\n.G", "line 2, column 3: this row has 2 cells"),
        ("S..\n..G.", "line 2, column 4: this row is longer"),
        ("S.G\n.S.", "line 2, column 2: a second start; the first is on line 1"),
        ("", "line 1, column 1: the map ends without a start"),
        ("S.\n..", "line 2, column 1: the map ends without a goal"),
        ("SX.\n#.G", "line 2, column 3: the goal cannot be reached"),
        ("SCG", "line 1, column 3: the goal cannot be reached"),
        ("bonus = ends\nSBG", "line 2, column 3: the goal cannot be reached"),
        ("stepcost = 1\nSG", "line 1, column 1: .*Did you mean 'step_cost'"),
        ("step_cost = -1\nSG", "line 1, column 13: step_cost must be a number from 0"),
        ("SG\nslip = nan", "line 2, column 8: slip must be"),
        ("slip=0\nslip=0\nSG", "line 2, column 1: slip is set twice"),
        ("SG" + "." * MAX_SIDE, f"line 1, column {MAX_SIDE + 1}: a map may have at most"),
        ("SG" + "\n.." * MAX_SIDE, f"line {MAX_SIDE + 1}, column 1: a map may have at most"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_map_gets_its_line_and_column(text, message):
    with pytest.raises(BadInput, match=f"^m.txt, {message}"):
        parse_map(text, "m.txt")


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "Cannot read"), (b"." * (MAX_BYTES + 1), "at most"), ("SG".encode("utf-16"), "UTF-8")],
    ids=["missing", "huge", "utf-16"],
)
def test_a_file_that_is_no_map_starts_no_run(cli, content, message):
    if content:
        Path("map.txt").write_bytes(content)
    refusal = cli("train", "grid:map=map.txt")
    assert (refusal.status, Path("runs").exists()) == (2, False)
    assert message in refusal.err


@given(st.text("SG..#XDCBFH o-|, \n", max_size=12), st.floats(0, 1e6))
def test_any_text_is_refused_or_survives_formatting(rows, cost):
    try:
        parsed = parse_map(f"damage_cost = {cost}\nS{rows}G")
    except BadInput as refusal:
        assert ", column " in str(refusal)
    else:
        assert parse_map(format_map(parsed)) == parsed


def test_a_run_outlives_its_map(cli):
    Path("map.txt").write_text(CLEAN)
    whole = cli("train", "grid:map=map.txt", "--actions", 400, "--out", "whole", "--json").json
    assert cli("train", "grid:map=map.txt", "--actions", 150, "--out", "split").status == 0
    Path("map.txt").unlink()
    split = cli("train", "--actions", 400, "--out", "split", "--resume", "--json").json
    assert split["return"] == whole["return"]
    assert cli("analyse", "split", "--json").json["rational"]
