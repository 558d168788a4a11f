"""One run is interrupted 200 times, at random moments from the login to the middle of a step."""

import random
import signal
import threading
import time
from pathlib import Path

import pytest

INTERRUPTIONS = 200
ENDLESS = 10**6
STILL_WITHIN_SECONDS = 0.5
BLOWS = {"back button": 8, "KILL": 4, "TERM": 2, "link cut": 14, "link silent": 0.5}


def strike(brick, blow, pulses, seconds, until):
    """After that many pulses in all, and then that many real seconds."""
    brick.await_pulses(pulses)
    time.sleep(seconds)
    if blow == "link cut":
        until(lambda: brick.link.ends)
        brick.hardware.switch_on("ssh-drop")
    elif blow == "link silent":
        until(lambda: brick.console.busy)
        brick.hardware.switch_on("ssh-silent")
    else:
        number = signal.SIGTERM if blow == "TERM" else signal.SIGKILL
        until(lambda: brick.console.signal(number, group=blow == "back button"))


@pytest.mark.slow
def test_kills_and_link_cuts_leave_no_motor_running_and_lose_no_step(bricks, spin, cli, until, monkeypatch):
    monkeypatch.setattr("bricklearn.config.task_files.REHEARSAL_STEPS", 1)
    brick, rng = bricks(speed=30), random.Random(1)
    hardware, steps = brick.hardware, 1
    spin(brick, steps)
    for blow in rng.choices(list(BLOWS), list(BLOWS.values()), k=INTERRUPTIONS):
        before, moving = brick.steps_begun(), rng.random() < 0.75
        moment = (
            (hardware.pulses() + rng.randint(1, 6), rng.uniform(0, 0.02))
            if moving
            else (0, rng.uniform(0, 0.4))
        )
        striker = threading.Thread(target=strike, args=(brick, blow, *moment, until), daemon=True)
        striker.start()
        ended = spin(brick, ENDLESS, "--resume")
        striker.join()
        assert ended.status in (1, 130), (blow, ended.err)
        brick.assert_at_rest()
        hardware.switch_off("ssh-silent")
        until(lambda: not brick.link.silent)

        gained = len(brick.steps("run")) - steps
        assert 0 <= brick.steps_begun() - before - gained <= 1, blow  # at most the step that was under way
        steps += gained

    assert max(move.end - move.start for move in hardware.moves()) < STILL_WITHIN_SECONDS
    assert spin(brick, steps + 5, "--resume").json["actions"] == steps + 5
    brick.assert_mirrored("run")
    assert not list(Path("run").glob("*.1.jsonl"))
    assert cli("replay", "run", "--json").json["matches"]
