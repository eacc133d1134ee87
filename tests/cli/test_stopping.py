import signal
import subprocess
import sys

import pytest

SCRIPT = """
import signal, time
from contextlib import suppress
from evo.cli.stopping import stoppable

def plainly():
    signal.raise_signal({number})

def in_a_finalizer():
    type("Litter", (), {{"__del__": lambda _: plainly()}})()

def swallowed():
    with suppress(KeyboardInterrupt):
        plainly()

with stoppable("Go on later."):
    try:
        {arrival}()
        for _ in range(1000):
            time.sleep(0.01)
    finally:
        plainly()
        time.sleep(0.5)
        print("cleaned up")
"""


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("arrival", ["plainly", "in_a_finalizer", "swallowed"])
def test_a_signal_stops_wherever_it_lands_and_a_second_spares_the_clean_up(arrival, number):
    command = [sys.executable, "-c", SCRIPT.format(arrival=arrival, number=int(number))]
    ended = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (ended.stdout, ended.stderr) == ("cleaned up\n", "Stopped. Go on later.\n")
    assert ended.returncode == 128 + number
