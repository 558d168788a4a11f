import sys

from robot.brick.program import main

sys.exit(main(sys.argv[1:]))
