"""A user's learner runs wherever ours do, and its mistakes are reported by line before anything moves."""

import json
import runpy
import shutil
from functools import partial
from pathlib import Path

import pytest

from bricklearn.comparison import compare
from bricklearn.contract import check_learner
from bricklearn.plans import Request, make_plan
from bricklearn.runs.replay import replay
from bricklearn.simulation import Simulation
from bricklearn.training import train
from learner import policy
from learner.catalogue import make_learner, resolve
from learner.contracts import GOAL
from learner.errors import BadInput
from robot.person import Person
from robot.runs.log_reader import open_log
from robot.runs.replay import starting_learner

DYNA = Path(__file__).parents[2] / "examples" / "dyna.py"
DynaQ = runpy.run_path(str(DYNA))["DynaQ"]
PLAIN = """\
from learner.contracts import Learner

class Mine(Learner):
    def __init__(self, percepts, actions, rng, Rate=0.5, depth=None):
        super().__init__(percepts, actions)
        self.rng, self.memory = rng, {}

    def act(self, percept):
        action = self.rng.below(self.actions)
        return action

    def learn(self, percept, action, reward, after, outcome):
        self.memory[percept, action] = self.strength(percept, action) + reward

    def strength(self, percept, action):
        return self.memory.get((percept, action), 0)
"""


@pytest.fixture(autouse=True)
def dyna(monkeypatch):
    shutil.copy(DYNA, "dyna.py")
    monkeypatch.setattr("bricklearn.report.write_report", lambda folders: None)


def write(old="", new=""):
    assert old in PLAIN
    Path("mine.py").write_text(PLAIN.replace(old, new))
    return "mine.py"


def tables(run):
    return json.loads(Path(run, "policy.json").read_text())["tables"]


def test_a_run_keeps_the_source_and_goes_on_as_an_unbroken_one(cli):
    for run, actions in (("whole", 600), ("broken", 250)):
        result = cli("train", "maze", "--learner", "dyna.py:planning=20", "--actions", actions, "--out", run)
        assert result.status == 0, result.err
    Path("dyna.py").unlink()
    assert cli("train", "--resume", "--out", "broken", "--actions", 600, "--json").json["successes"] > 5
    assert list(open_log("whole")) == list(open_log("broken"))
    assert tables("whole") == tables("broken") and any(tables("whole")["strengths"])
    stored = open_log("whole").header["learner"]
    assert (stored["source"], stored["options"]["planning"]) == (DYNA.read_text(), 20)
    assert cli("replay", "broken", "--json").json["matches"]
    saved = json.loads(Path("whole/policy.json").read_text())
    saved["tables"]["strengths"][3] += 0.01
    Path("whole/policy.json").write_text(json.dumps(saved))
    assert cli("replay", "whole").status == 1


def test_from_hands_on_all_that_its_dicts_held_from_run_to_run(cli):
    cli("train", "maze", "--learner", "dyna.py", "--actions", 300, "--out", "first")
    for earlier, run in (("first", "second"), ("second", "third")):
        assert cli("train", "maze", "--from", earlier, "--actions", 100, "--out", run).status == 0
        assert (
            starting_learner(open_log(run).header).memory()["strengths"].tolist()
            == tables(earlier)["strengths"]
        )
        assert replay(Path(run)).matches


def test_its_policy_alone_is_never_taken_for_all_that_it_knew(cli):
    cli("train", "maze", "--learner", "dyna.py", "--actions", 50, "--out", "run")
    shutil.copy("run/policy.json", "alone.json")
    assert "folder of its run" in cli("train", "maze", "--from", "alone.json").err
    with pytest.raises(BadInput, match="only strengths"):
        policy.restore(starting_learner(open_log("run").header), policy.load("alone.json"))


@pytest.mark.parametrize("task", ["forage", "pursuit"])
def test_it_serves_a_robot_and_a_team(cli, task):
    run = cli("train", task, "--learner", write(), "--actions", 100, "--json").json
    assert (run["learner"], run["actions"]) == ("mine.py", 100)
    assert replay(Path(run["run"])).matches


def test_a_long_run_stays_plain(cli, monkeypatch):
    monkeypatch.setattr("bricklearn.runs.simulated.WORTH_COMPILING", 0)
    monkeypatch.setattr("bricklearn.runs.replay.WORTH_COMPILING", 0)
    assert replay(Path(cli("train", "maze", "--learner", write(), "--json").json["run"])).matches


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def act(self, percept):", "def act(self, percept)", "line 8: expected ':'"),
        (
            "return action",
            "return self.actions",
            "line 10: act must return a whole number from 0 to 2, not 3",
        ),
        ("return action", "return -1", "line 10: act must return"),
        ("return action", "return 1.0", "line 10: act must return"),
        ("return action", "pass", "line 10: act must return"),
        ("return action", "raise SystemExit", "line 10: SystemExit"),
        ("return action", "while True: pass", "line 10: This was still running"),
        ("class Mine", "while True: pass\nclass Mine", "line 3: This was still running"),
        ("+ reward", "+ rewrd", "line 13: NameError"),
        (", after, outcome)", ")", "line 12: TypeError"),
        (
            ".get((percept, action), 0)",
            ".get((percept, action), float('nan'))",
            "line 16: strength must return",
        ),
        ("super().__init__(percepts, actions)", "pass", "line 4: __init__ must call super()"),
        ("self.memory = rng", "self.best = rng", "line 4: self.best hides"),
        ("Rate=0.5", "rate", "line 4: It is built with percepts"),
        ("def act(", "def choose(", "line 3: A learner needs a method act"),
        ("Mine(Learner)", "Mine", "line 1: A learner file must define"),
        ("class Mine", "class Also(Learner): pass\nclass Mine", "line 4: A learner file defines one"),
        ("action = self.rng.below(", "import random; action = random.randrange(", "Two runs with one seed"),
    ],
)
def test_a_mistake_is_reported_before_any_run_begins(cli, monkeypatch, old, new, said):
    monkeypatch.setattr("bricklearn.config.watchdog.PATIENCE_SECONDS", 0.2 if "while" in new else 5)
    finished = cli("train", "forage", "--learner", write(old, new))
    assert finished.status == 2 and "mine.py" in finished.err and said in finished.err
    assert not Path("runs").exists()


def test_a_late_action_out_of_range_never_reaches_the_world(cli):
    late = "self.n = getattr(self, 'n', 0) + 1\n        return 7 if self.n > 400 else action"
    finished = cli("train", "forage", "--learner", write("return action", late), "--out", "run")
    assert finished.status == 2 and "mine.py, line 11: act must return" in finished.err
    assert len(list(open_log("run"))) == 400
    assert replay(Path("run")).matches


def test_its_keyword_defaults_are_its_options():
    Path("My Class").mkdir()
    Path("My Class/Mine.PY").write_bytes(b"\xef\xbb\xbf" + PLAIN.replace("\n", "\r\n").encode())
    choice = resolve("My Class/Mine.PY:rate=1,depth=3")
    assert choice == {"name": "Mine.PY", "source": PLAIN, "options": {"Rate": 1.0, "depth": 3}}
    with pytest.raises(BadInput, match="Did you mean 'planning'"):
        resolve("dyna.py:planing=3")
    with pytest.raises(BadInput, match="whole number"):
        resolve("dyna.py:planning=many")


def test_only_a_brick_insists_on_its_python():
    request, told = Request("forage", write("return action", 'return int(f"{action}")')), []
    make_plan(request, "sim", told.append)
    assert "deploy will refuse" in told[0]
    with pytest.raises(BadInput, match=r"mine\.py, line 10: .*Python 3\.5"):
        make_plan(request, "ev3dev")
    with pytest.raises(BadInput, match="Only a file"):
        make_plan(Request("forage", DynaQ), "ev3dev")


def test_a_class_works_from_python():
    learner = make_learner(partial(DynaQ, planning=0), percepts=3, actions=2)
    learner.learn(0, 1, 1.0, 2, GOAL)
    assert learner.values == {(0, 1): 0.5}
    plan = make_plan(Request("maze", DynaQ, actions=300))
    trial = Simulation(plan).trial(seed=0)
    trial.run(300)
    assert isinstance(trial.learner.inner, DynaQ)
    assert train(plan, Path("run"), Person())["return"] == trial.total_reward


def test_a_sweep_scores_the_same_as_a_class_and_planning_pays():
    results = compare("maze", ["dyna.py:planning=0,20", partial(DynaQ, planning=20)], seeds=2, actions=600)
    assert [each.learner for each in results] == [
        "dyna.py:planning=0",
        "dyna.py:planning=20",
        "DynaQ:planning=20",
    ]
    none, file, given = (each.successes.tolist() for each in results)
    assert file == given and sum(file) > sum(none)


@pytest.mark.slow
def test_files_and_classes_reach_other_processes_and_a_cluster(monkeypatch):
    from distributed import LocalCluster

    class Local(DynaQ):
        pass

    monkeypatch.setattr("bricklearn.comparison.runner.WORTH_PROCESSES", 0)
    alone, shared = (compare("maze", ["dyna.py", Local, "q"], 4, 500, jobs=jobs) for jobs in (1, 2))
    assert [each.returns.tolist() for each in alone] == [each.returns.tolist() for each in shared]
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as dask:
        far = compare("maze", ["dyna.py", Local], 4, 500, scheduler=dask.scheduler_address)
    assert [each.returns.tolist() for each in far] == [each.returns.tolist() for each in alone[:2]]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            "return action",
            "self.memory[percept, action] = len(self.memory) + self.rng.random()\n        return action",
            "Only begin and learn",
        ),
        ("below(self.actions)", "below(2)", "with 1 percept"),
    ],
)
def test_the_contract_finds_what_a_rehearsal_lets_by(old, new, said):
    make_plan(Request("maze", write(old, new)))
    with pytest.raises(BadInput, match=said):
        check_learner("mine.py")
