import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bricklearn import plans
from bricklearn.playback.run_reader import RunReader
from bricklearn.simulation import Simulation

ALL_CHANGES = 10**9


def read(folder):
    reader = RunReader(folder)
    reader.refresh()
    return reader


def rules_after(segment):
    rules = dict(segment["rules"])
    for frame in segment["frames"]:
        rules.update((rule, strength) for rule, strength, _ in frame["changes"])
    return {rule: strength for rule, strength in rules.items() if strength}


@pytest.mark.parametrize("learner", ["ps", "q:epsilon=0.4", "rpm", "planner"])
def test_reasons_are_those_that_the_learner_had_at_the_time(make_run, learner):
    folder = make_run(task="grid", learner=learner, actions=200, seed=3)
    trial, reasons = Simulation(plans.make_plan(plans.Request("grid", learner))).trial(3), []
    for _ in range(200):
        action = trial.choose()
        reasons.append((trial.learner.explain(trial.percept, action), trial.learner.explored()))
        after, reward, outcome = trial.world.step(action)
        trial.absorb(action, reward, after, outcome)
    frames = read(folder).segment(120, 80, ALL_CHANGES)["frames"]
    assert [(frame["why"], frame["explored"]) for frame in frames] == reasons[120:]


def test_no_luck_is_claimed_after_a_step_was_lost(make_run):
    folder = make_run(task="grid", learner="q:epsilon=0.5")
    (folder / "events.jsonl").write_text('{"event": "fault", "kind": "cable", "step": 100}\n')
    frames = read(folder).segment(0, 300, ALL_CHANGES)["frames"]
    assert any(frame.get("explored") for frame in frames[:100])
    assert not any(frame.get("explored") for frame in frames[100:])


def test_changes_add_up_to_the_saved_policy(make_run):
    folder = make_run(task="cliff", learner="q")
    saved = json.loads((folder / "policy.json").read_text())["tables"]["values"]
    expected = {rule: value for rule, value in enumerate(saved) if value}
    assert rules_after(read(folder).segment(0, 300, ALL_CHANGES)) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("task", ["cliff", "maze"])
def test_the_planner_shows_a_strength_for_just_the_rules_that_it_has_tried(make_run, task):
    reader = read(make_run(task=task, learner="planner", actions=40))
    frames = reader.segment(0, 40, ALL_CHANGES)["frames"]
    tried = {frame["percept"] * 4 + frame["action"] for frame in frames}
    assert {rule for frame in frames for rule, _, _ in frame["changes"]} == tried
    assert dict(reader.segment(40, 0, ALL_CHANGES)["rules"]).keys() == tried


def test_the_first_reward_shows_as_credit_gained(make_run):
    frames = read(make_run(learner="ps")).segment(0, 300, ALL_CHANGES)["frames"]
    first = next(frame for frame in frames if frame["reward"])
    gains = {rule: gain for rule, _, gain in first["changes"]}
    assert gains[first["percept"] * 3 + first["action"]] == 1
    assert min(gains.values()) >= 0


@pytest.fixture
def long_run(make_run, monkeypatch):
    """So many chunks, checkpoints and samples that each has been thinned."""
    folder = make_run(task="grid", learner="q", actions=700)
    whole = read(folder).segment(0, 700, ALL_CHANGES)
    monkeypatch.setattr("bricklearn.runs.chunks.CHUNK", 32)
    monkeypatch.setattr("bricklearn.playback.segments.CHUNK", 32)
    monkeypatch.setattr("bricklearn.playback.segments.MOST_CHECKPOINTS", 4)
    monkeypatch.setattr("bricklearn.playback.run_reader.MOST_SAMPLES", 50)
    return read(folder), whole


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(first=st.integers(0, 700), count=st.integers(0, 90))
def test_any_segment_is_a_stretch_of_the_whole(long_run, first, count):
    reader, whole = long_run
    segment = reader.segment(first, count, ALL_CHANGES)
    assert segment["frames"] == whole["frames"][first : first + count]
    assert dict(segment["rules"]) == rules_after({"rules": [], "frames": whole["frames"][:first]})


def test_samples_stay_few_and_evenly_spaced(long_run):
    reader, whole = long_run
    assert [row["step"] for row in reader.samples] == list(range(16, 701, 16))
    assert reader.samples[-1]["return"] == sum(frame["reward"] for frame in whole["frames"][:688])


def test_robot_time_goes_on_when_the_clock_starts_again(make_run, log_of):
    log = log_of(make_run(actions=4))
    for step, seconds in zip(log.steps, (10, 11, 2, 3), strict=True):
        step["t"] = seconds
    log.keep()
    assert [row["seconds"] for row in read(log.path.parent).samples] == [10, 11, 13, 14]
