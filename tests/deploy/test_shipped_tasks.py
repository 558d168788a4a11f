"""Each task that ships as a task file learns over both links to a virtual brick."""

import pytest

# Actions, and the successes that they must bring. Chance gets two at most.
LESSONS = {"line": (600, 4), "line:sensors=2": (600, 4), "wander": (400, 4), "tiles": (130, 4)}


@pytest.mark.slow
@pytest.mark.parametrize("link", ["ssh", "serial"])
@pytest.mark.parametrize("task", LESSONS)
def test_a_shipped_task_file_learns_on_the_robot_that_it_describes(cli, bricks, task, link):
    actions, successes = LESSONS[task]
    brick = bricks(task=task, speed=10_000)
    command = ("deploy", brick.address, "--task", task)
    if link == "serial":
        command = ("train", task, "--robot", f"serial:{brick.hardware.serial_port}")
    run = cli(*command, "--commands", "left=A+,right=C-", "--actions", actions, "--yes", "--json").json
    assert run["successes"] >= successes
