import signal
import subprocess
import sys

import pytest

from sim.interrupts import uninterrupted


@pytest.fixture
def usual_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    before_term = signal.signal(signal.SIGTERM, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)
    signal.signal(signal.SIGTERM, before_term)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_waits_for_the_end_of_the_block(usual_ctrl_c, number):
    done = []
    with pytest.raises(KeyboardInterrupt), uninterrupted():
        signal.raise_signal(number)
        done.append(True)
    assert done


def test_ctrl_c_that_lands_in_a_finaliser_still_stops_the_program():
    program = """
import time
from sim.interrupts import stop_as_on_ctrl_c

class Unlucky:
    def __del__(self):
        raise KeyboardInterrupt

stop_as_on_ctrl_c()
try:
    Unlucky()
    for _ in range(3000):
        time.sleep(0.01)
except KeyboardInterrupt:
    print("stopped")
"""
    finished = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (finished.stdout, finished.stderr) == ("stopped\n", "")
