"""Reading a run never runs its code, and other commands run only what this computer trusts."""

import json
import os
import sys
from pathlib import Path

import pytest

from bricklearn.comparison.parallel import in_processes
from bricklearn.playback.run_reader import RunReader
from bricklearn.view.forms import NewRun
from learner.errors import BadInput

EXAMPLES = Path(__file__).parents[2] / "examples"
MARK = 'open("ran", "w").close()\n'
ENVIRONMENT = """\
import gymnasium
gymnasium.registry.pop("Theirs-v0", None)
gymnasium.register("Theirs-v0", "gymnasium.envs.toy_text:FrozenLakeEnv")
"""
RUNS = {
    "learner": ("maze", "--learner", "theirs.py"),
    "task": ("theirs.py",),
    "environment": ("gym:theirs:Theirs-v0",),
}
RESUME = ("train", "--resume", "--out", "run", "--actions", 310)


@pytest.fixture
def receive(cli, monkeypatch, tmp_path):
    """Makes ./run on one computer, and moves to another. Its code leaves ./ran whenever it is run."""
    monkeypatch.setattr("bricklearn.config.task_files.REHEARSAL_STEPS", 1)
    monkeypatch.setattr(sys, "path", [*sys.path])

    def make(kind):
        example = {"learner": "dyna.py", "task": "park.py"}.get(kind)
        Path("theirs.py").write_text(((EXAMPLES / example).read_text() if example else ENVIRONMENT) + MARK)
        made = cli("train", *RUNS[kind], "--actions", 300, "--out", "run", "--json").json
        assert cli(*RESUME[:-2]).status == 0  # where it was made, nobody is asked
        sys.modules.pop("theirs", None)
        Path("ran").unlink()
        monkeypatch.setenv("BRICKLEARN_HOME", str(tmp_path / "teacher"))
        return made

    yield make
    sys.modules.pop("theirs", None)


def test_reading_shows_what_was_saved_and_runs_nothing(cli, receive):
    receive("learner")
    saved = Path("run/policy.json").read_text()
    for command in ("report", "export", "analyse"):
        assert cli(command, "run").status == 0
    assert any(rule["chosen"] for rule in cli("analyse", "run", "--json").json["rules"])
    assert "those saved after action 300" in Path("run/report.html").read_text()
    assert Path("run/policy.json").read_text() == saved

    Path("run/policy.json").unlink()
    reader = RunReader(Path("run"))
    reader.refresh()
    segment = reader.segment(0, 300, 100)
    assert (len(segment["frames"]), segment["rules"]) == (300, [])
    assert cli("analyse", "run", "--json").json["rational"] is None
    Path("run/policy.json").write_text(saved)  # as when a run that is being watched comes to its end
    reader.refresh()
    assert (
        len(reader.segment(0, 1, 100)["rules"])
        == sum(map(bool, json.loads(saved)["tables"]["strengths"]))
        > 0
    )
    assert cli("train", "maze", "--from", "run", "--learner", "q", "--actions", 5).status == 0
    assert not Path("ran").exists()


@pytest.mark.parametrize("kind", RUNS)
def test_unknown_code_waits_for_trust_and_yes_gives_none(cli, receive, monkeypatch, kind):
    receive(kind)
    commands = [RESUME]
    if kind == "learner":
        commands += [
            ("replay", "run"),
            ("train", "maze", "--from", "run"),
            ("compare", "maze", "--from", "run"),
        ]
    refusals = [cli(*command) for command in commands]
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    for refusal in [*refusals, cli(*RESUME, "--yes")]:
        assert refusal.status == 2 and "bricklearn trust run" in refusal.err
        assert ("theirs.py" if kind == "environment" else f'"{kind}.source"') in refusal.err
    assert len(cli("trust", "run", "--json").json["trusted"]) == 1
    assert not Path("ran").exists()
    assert cli(*RESUME, "--json").json["actions"] == 310


def test_a_person_is_asked_until_they_agree(cli, receive, monkeypatch):
    receive("learner")
    answers = ["y", "n"]
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda: answers.pop())
    declined = cli("replay", "run")
    assert declined.status == 2 and "log.jsonl" in declined.err and not Path("ran").exists()
    assert cli("replay", "run").status == cli("replay", "run").status == 0


def test_naming_the_file_trusts_it_but_no_other_source_in_the_run(cli, receive):
    receive("task")
    assert cli(*RESUME, "theirs.py").status == 0
    log = Path("run/log.jsonl")
    log.write_text(
        log.read_text().replace('\\"ran\\"', '\\"other\\"').replace('"source"', '"class": "", "source"')
    )
    assert "log.jsonl" in cli(*RESUME).err and not Path("other").exists()
    assert "neither is trusted" in cli("trust", "run").err


def test_a_page_cannot_name_a_file():
    with pytest.raises(BadInput, match="runs no files"):
        NewRun.read({"task": "maze", "learner": "theirs.py:planning=3"})


def test_the_workers_of_a_comparison_run_no_file_of_the_current_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    monkeypatch.setattr(sys, "path", [place for place in sys.path if place not in ("", str(tmp_path))])
    Path("signal.py").write_text(MARK)
    assert list(in_processes(abs, [-1], 1)) == [1]
    assert not Path("ran").exists() and "PYTHONSAFEPATH" not in os.environ


def test_a_pool_says_that_it_leaves_out_the_learner_file_that_its_runs_share(cli):
    learner = EXAMPLES / "dyna.py"
    for seed in (1, 2):
        cli("train", "maze", "--learner", learner, "--seed", seed, "--actions", 5, "--out", f"class/{seed}")
    pooled = cli("train", "maze", "--from", "class", "--actions", 5)
    assert pooled.status == 0 and "--learner dyna.py" in pooled.err
