"""Starting from the brick's own menu, with no laptop: the plan that was deployed last is run again."""

import os

from learner.errors import RunFailed
from learner.rng import MAX_SEED
from robot.brick.lock import HOME
from robot.log_reader import open_log
from robot.person import Person
from robot.run import LOG, PLAN, load_plan, save_plan

RUNS = os.path.join(HOME, "runs")
PREFIX = "menu-"


def choose_folder(person: Person) -> str:
    """The last run from the menu, if it is unfinished and the person wants it, or else a new one."""
    if not os.path.exists(os.path.join(HOME, PLAN)):
        raise RunFailed("There is nothing to run yet. Use `bricklearn deploy` from a laptop once.")
    os.makedirs(RUNS, exist_ok=True)
    numbers = [name[len(PREFIX) :] for name in os.listdir(RUNS) if name.startswith(PREFIX)]
    last = max((int(number) for number in numbers if number.isdecimal()), default=0)
    folder = _folder(last)
    if os.path.exists(os.path.join(folder, LOG)):
        done, total = sum(1 for _ in open_log(folder)), load_plan(folder)["actions"]
        if done < total and person.ask("Go on from step {} of {}?".format(done, total)):
            return folder
    person.request("Stand the robot at its start.")
    plan, folder = load_plan(HOME), _folder(last + 1)
    os.mkdir(folder)
    save_plan(folder, dict(plan, seed=(plan["seed"] + last + 1) % (MAX_SEED + 1)))
    return folder


def _folder(number: int) -> str:
    return os.path.join(RUNS, PREFIX + str(number))
