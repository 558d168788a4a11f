import contextlib
import json
from pathlib import Path

import pytest

from bricklearn.plans import Request, make_plan
from sim.virtual_brick.ev3dev import Ev3dev
from sim.virtual_brick.hardware import Hardware


@pytest.mark.slow
@pytest.mark.parametrize("backend", ["serial", "ev3dev"])
def test_the_crawler_learns_on_the_virtual_brick(cli, monkeypatch, backend):
    plan = make_plan(Request("crawl"))
    with contextlib.ExitStack() as stack:
        hardware = Hardware(plan["settings"]["sim"], speed=1000, senses=plan["robot"]["senses"])
        stack.enter_context(hardware)
        where = ("train", "crawl", "--robot", f"serial:{hardware.serial_port}")
        if backend == "ev3dev":
            brick = stack.enter_context(Ev3dev(hardware))
            monkeypatch.setenv("BRICKLEARN_PASSWORD", brick.password)
            where = ("deploy", brick.address, "--task", "crawl")
        run = cli(*where, "--actions", 500, "--out", "run", "--yes", "--json").json
    steps = [json.loads(line) for line in Path("run/log.jsonl").read_text().splitlines()[1:]]
    assert run["successes"] >= 2
    assert sum(step["reward"] for step in steps[-150:]) > 150  # centimetres; chance gains none
