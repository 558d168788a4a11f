"""What came of a run, in a few fields."""

from pathlib import Path
from typing import Any

from learner import policy
from learner.contracts import GOAL, GOING, NO_ACTION, Learner
from learner.loop import Trial
from robot.log_reader import Log, open_log, starting_learner
from robot.run import LOG, POLICY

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
        learner = starting_learner(header)
        policy.restore(learner, policy.load(str(folder / POLICY)))
        summary["rules"] = _rules(learner, header["world"])
    return summary


def name_of(names: list[str], number: int) -> str:
    return str(names[number]) if number < len(names) else str(number)


def _totals(trial: Trial) -> dict[str, Any]:
    return {
        "actions": trial.steps,
        "episodes": trial.episodes,
        "successes": trial.successes,
        "return": trial.total_reward,
    }


def _count(log: Log) -> dict[str, Any]:
    from bricklearn.logs import read_chunks

    totals = {"actions": 0, "episodes": 0, "successes": 0, "return": 0.0}
    for chunk in read_chunks(log):
        totals["actions"] += len(chunk["step"])
        totals["episodes"] += int((chunk["outcome"] != GOING).sum())
        totals["successes"] += int((chunk["outcome"] == GOAL).sum())
        totals["return"] += float(chunk["reward"].sum())
    return totals


def _rules(learner: Learner, world: dict[str, Any]) -> dict[str, str | None]:
    best = {
        name_of(world["percept_names"], percept): learner.best(percept) for percept in range(learner.percepts)
    }
    return {
        percept: None if action == NO_ACTION else name_of(world["action_names"], action)
        for percept, action in best.items()
    }
