import gc
import sys

gc.disable()  # until learning begins: loading makes no garbage, and looking for it takes a brick time

from robot.brick.program import main  # noqa: E402

sys.exit(main(sys.argv[1:]))
