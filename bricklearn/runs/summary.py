"""What came of a run, in a few fields."""

from pathlib import Path
from typing import Any

from learner import policy
from learner.contracts import GOAL, GOING, NO_ACTION, Learner
from learner.errors import BadInput
from learner.loop import Trial
from robot.runs.log_reader import Log, open_log, starting_learner
from robot.runs.run import LOG, POLICY

MOST_RULES_SHOWN = 12  # percepts; past that, a list of rules is for the report


def summarise(folder: Path, trial: Trial | None = None) -> dict[str, Any]:
    """`trial` is the one that just wrote the log, if at hand, which saves reading it."""
    summary: dict[str, Any] = {"run": str(folder), "actions": 0, "episodes": 0, "successes": 0, "return": 0.0}
    if not (folder / LOG).exists():
        return summary
    log = open_log(str(folder))
    header = log.header
    summary |= _totals(trial) if trial else _count(log)
    summary |= {
        "task": header["task"]["name"],
        "learner": header["learner"]["name"],
        "backend": header["backend"],
    }
    if header.get("commands"):
        summary["commands"] = header["commands"]
    if log.percepts <= MOST_RULES_SHOWN and (folder / POLICY).exists():
        summary["rules"] = _rules(saved_learner(log)[0], header["world"])
    return summary


def saved_learner(log: Log) -> tuple[Learner, int]:
    """The learner in the policy beside a log, and the number of steps that it had learned from."""
    path = Path(log.path).with_name(POLICY)
    if not path.exists():
        raise BadInput(f"There is no {path}. If the run was killed, --resume makes it from the log.")
    saved, learner = policy.load(str(path)), starting_learner(log.header)
    policy.restore(learner, saved)
    return learner, saved["steps"]


def name_of(names: list[str], number: int) -> str:
    return str(names[number]) if number < len(names) else str(number)


def percept_name(world: dict[str, Any], percept: int) -> str:
    agent, own = divmod(percept, world["percepts"])
    return (f"agent {agent + 1}: " if world["agents"] > 1 else "") + name_of(world["percept_names"], own)


def _totals(trial: Trial) -> dict[str, Any]:
    return {
        "actions": trial.steps,
        "episodes": trial.episodes,
        "successes": trial.successes,
        "return": trial.total_reward,
    }


def _count(log: Log) -> dict[str, Any]:
    from bricklearn.runs.chunks import read_chunks

    totals = {"actions": 0, "episodes": 0, "successes": 0, "return": 0.0}
    for chunk in read_chunks(log, details=()):
        totals["actions"] += len(chunk["step"])
        totals["episodes"] += int((chunk["outcome"] != GOING).sum())
        totals["successes"] += int((chunk["outcome"] == GOAL).sum())
        totals["return"] += float(chunk["reward"].sum())
    return totals


def _rules(learner: Learner, world: dict[str, Any]) -> dict[str, str | None]:
    best = {percept_name(world, percept): learner.best(percept) for percept in range(learner.percepts)}
    return {
        percept: None if action == NO_ACTION else name_of(world["action_names"], action)
        for percept, action in best.items()
    }
