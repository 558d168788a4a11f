import pytest

from robot.wheeled.commands import STANDARD_WIRING, parse_wheeled_wiring
from sim.robot import make_robot
from sim.settings import SimSettings


@pytest.fixture(scope="session")
def build():
    """An open simulated robot: `build(preset="ideal", lamp={"on": False})`."""

    def build(seed=0, senses=("ambient", "touch"), wiring=STANDARD_WIRING, motors=2, **tables):
        settings = SimSettings(**tables).model_dump(mode="json") | {
            "wiring": parse_wheeled_wiring(wiring, "wiring")
        }
        robot = make_robot(settings, seed)
        robot.open(senses, motors)
        return robot

    return build
