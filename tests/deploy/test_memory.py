import json
import re
from array import array
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bricklearn.bricks import memory
from bricklearn.plans import Request, make_plan
from learner import storage
from learner.catalogue import LEARNERS

TABLES = st.lists(st.floats(allow_nan=False), max_size=9) | st.sampled_from([5, "damaged", None])


def enlarge(percepts, actions):
    with Path("spin.py").open("a") as task:
        task.write(f"PERCEPTS = [str(number) for number in range({percepts})]\n")
        task.write(f"ACTIONS = [Pulse(str(n), left=20, right=20, ms=300) for n in range({actions})]\n")


def test_a_million_rules_are_refused_before_the_upload_with_the_size_and_the_limit(brick, spin):
    enlarge(10_000, 100)
    refused = spin(brick, 3, "--learner", "ps")
    size, limit = map(int, re.findall(r"(\d+) MB", refused.err))
    assert (refused.status, limit) == (2, 32)
    assert size > 64
    assert (brick.ssh.commands, brick.ssh.written, Path("run").exists()) == ([], [], False)


@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_fits_with_forage(learner):
    memory.check_fit(make_plan(Request("forage", learner), "ev3dev"))


def test_a_starting_policy_counts(cli, brick, spin):
    enlarge(2000, 100)
    plan = make_plan(Request("spin.py"), "ev3dev")
    memory.check_fit(plan)
    assert cli("train", "spin.py", "--actions", 1, "--out", "practice", "--yes").status == 0
    refused = spin(brick, 3, "--from", "practice")
    assert (refused.status, "leave out --from" in refused.err) == (2, True)


@given(st.dictionaries(st.text(max_size=3), TABLES, max_size=3))
def test_tables_that_are_saved_in_slices_read_back_whole(tables):
    arrays = {name: array("d", table) if type(table) is list else table for name, table in tables.items()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(storage, "SLICE", 4)
        storage.save("plan.json", {"seed": 1, "start": {"tables": arrays}})
    assert json.loads(Path("plan.json").read_text()) == {"seed": 1, "start": {"tables": tables}}
