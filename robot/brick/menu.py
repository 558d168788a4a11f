"""Starting from the brick's own menu, with no laptop: the plan that was deployed last is run again."""

import os

from learner.errors import RunFailed
from learner.rng import MAX_SEED
from robot.backends.board import serial_number
from robot.brick.lock import HOME, LATEST
from robot.person import Person
from robot.runs.log_reader import open_log
from robot.runs.plan import LOG, PLAN, load_plan, save_plan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from robot.documents import Plan

RUNS = os.path.join(HOME, "runs")


def choose_folder(person: Person) -> str:
    """The last run, if it is unfinished and the person wants it, or else a new one."""
    if not os.path.exists(os.path.join(HOME, PLAN)):
        raise RunFailed("There is nothing to run yet. Use `bricklearn deploy` from a laptop once.")
    return _folder_to_resume(person) or _new_folder(person)


def _folder_to_resume(person: Person) -> "str | None":
    if not os.path.exists(LATEST):
        return None
    with open(LATEST, "rb") as latest:
        folder = os.path.join(RUNS, os.fsdecode(latest.read().strip()))
    if not os.path.exists(os.path.join(folder, LOG)) or not _is_ours(load_plan(folder)):
        return None
    done, total = sum(1 for _ in open_log(folder)), load_plan(folder)["budget"]
    return folder if done < total and person.ask("Go on from step {} of {}?".format(done, total)) else None


def _new_folder(person: Person) -> str:
    person.request("Stand the robot at its start.")
    os.makedirs(RUNS, exist_ok=True)
    plan, number = load_plan(HOME), len(os.listdir(RUNS)) + 1
    if not _is_ours(plan):  # a cloned card: the wiring and the calibration are another robot's
        plan["stored_calibration"] = plan["declared_wiring"] = plan["stored_wiring"] = None
    name = "menu-{}-{}".format(number, os.urandom(3).hex())
    plan["seed"] = (plan["seed"] + number) % (MAX_SEED + 1)
    plan["origin"] = {"brick": serial_number(), "run": name}
    folder = os.path.join(RUNS, name)
    os.mkdir(folder)
    save_plan(folder, plan)
    return folder


def _is_ours(plan: "Plan") -> bool:
    return "origin" in plan and plan["origin"]["brick"] == serial_number()
