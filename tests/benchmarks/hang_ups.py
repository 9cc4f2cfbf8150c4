"""Closes the window of an idle shell many times: python tests/benchmarks/hang_ups.py [TIMES]

Every shell must end by itself within a few seconds, while the processors are kept busy.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

PATIENCE = 8


def wait_for(terminal, text):
    printed = b""
    while text not in printed:
        printed += os.read(terminal, 4096)


def lives_on(seed):
    """Start a game, close the window, and return whether the shell is still there."""
    chance = random.Random(seed)
    ours, theirs = os.openpty()
    with tempfile.TemporaryDirectory() as state:
        shell = subprocess.Popen(
            [sys.executable, "-m", "diceshell"],
            env=os.environ | {"TERM": "xterm", "DICESHELL_STATE": state},
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
        )
        os.close(theirs)
        wait_for(ours, b"\x1b[?2004h")
        os.write(ours, b"rig 2; gutsy 20 --goal 300\r")
        wait_for(ours, b"next: throw")
        time.sleep(chance.choice([0, 0.01, 0.1]))
        os.close(ours)
        # The input ends first. Then the system shell passes its hang-up on, and the kernel repeats
        # it, so either signal may arrive while the prompt is closing.
        for _ in range(2):
            time.sleep(chance.uniform(0, 0.002))
            shell.send_signal(signal.SIGHUP)
        try:
            shell.wait(PATIENCE)
        except subprocess.TimeoutExpired:
            shell.kill()
            shell.wait()
            return True
        return False


if __name__ == "__main__":
    times = int(sys.argv[1]) if len(sys.argv) > 1 else 500
    load = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    try:
        with ThreadPoolExecutor(3) as pool:
            survivors = sum(pool.map(lives_on, range(times)))
    finally:
        load.kill()
    print(f"{survivors} of {times} shells lived on")
    sys.exit(bool(survivors))
