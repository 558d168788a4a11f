import math
import statistics
from pathlib import Path

import pytest
from competence import measure

EXAMPLES = Path(__file__).parents[2] / "examples"


def minutes(*args, **options):
    return [taken for taken, _ in measure(*args, **options)]


@pytest.mark.parametrize("task", ["line", "wander"])
def test_the_default_learner_becomes_competent_and_chance_does_not(task):
    assert statistics.median(minutes(task, None, 5, 1500, compiled=False)) < 4
    assert min(minutes(task, "random", 3, 1500, compiled=False)) == math.inf


def test_line_adapts_to_a_floor_of_another_shade():
    config = Path("pale.toml")
    config.write_text("[sim.track]\nline_light = 25\nfloor_light = 95")
    assert statistics.median(minutes("line", None, 3, 1500, config, compiled=False)) < 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "config", "most"),
    [
        ("line", None, 2.5),
        ("line", "own_track.toml", 5),
        ("wander", None, 1.5),
        ("wander", "cluttered.toml", 2),
    ],
)
def test_nearly_all_of_100_seeds_become_competent(task, config, most):
    taken = sorted(minutes(task, None, 100, 5000, config and EXAMPLES / config))
    assert taken[50] < most and taken[97] < math.inf
