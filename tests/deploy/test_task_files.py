from pathlib import Path

import pytest

PARK = Path(__file__).parents[2] / "examples" / "park.py"


@pytest.mark.slow
def test_the_recipe_s_task_file_learns_on_the_brick(cli, brick):
    Path("bricklearn.toml").write_text('[robot]\nwiring = "left=A+,right=C-"')
    run = cli("deploy", brick.address, "--task", PARK, "--actions", 800, "--yes", "--json").json
    assert run["successes"] > 30  # chance parks about 17 times
