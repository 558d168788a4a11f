"""Runs on the virtual brick, under Python 3.5 too: calls the ev3dev backend's methods for the tests."""

import json
import sys

from learner.errors import RunFailed
from robot.backends.ev3dev import Ev3devRobot

robot = Ev3devRobot()
for line in sys.stdin:
    method, arguments = json.loads(line)
    try:
        reply = {"result": getattr(robot, method)(*arguments)}
    except RunFailed as error:
        reply = {"error": type(error).__name__, "message": str(error)}
    readings = {each.name: robot.reading(each.name) for each in robot.sensors}
    readings.update(battery=robot.battery, rechargeable=robot.rechargeable, seconds=robot.seconds)
    print(json.dumps(dict(reply, readings=dict(readings, encoders=list(robot.encoders)))), flush=True)
