"""The program that runs on an ev3dev brick: `python3 -m robot.brick`."""
