"""The standard streams behave alike on every system, wherever they lead."""

import os
import subprocess
import sys

from helpers import DICESHELL, run_cli, windows_only

# With a console for its output, this shows some colour and reports on the console before and after.
COLOURING = """
import ctypes, msvcrt, os, sys, types
from diceshell.shell.core.output import Output

ESCAPE_CODES_ON = 4
os.dup2(os.open("CONOUT$", os.O_RDWR), 1)
console = open(1, "w", closefd=False)
handle = ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))

def obeys_escape_codes():
    mode = ctypes.c_ulong()
    assert ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(mode))
    return bool(mode.value & ESCAPE_CODES_ON)

out = Output(console, console)
out.attach_person(types.SimpleNamespace(player_names=list))
for action in (out.clear_screen, lambda: out.write("Game 1"), lambda: out.warn("careful")):
    ctypes.windll.kernel32.SetConsoleMode(handle, 3)  # The mode of a classic console.
    before = obeys_escape_codes()
    action()
    print(before, obeys_escape_codes(), file=sys.stderr)
"""


@windows_only("other terminals always obey escape codes")
def test_a_console_is_told_to_obey_escape_codes_before_it_gets_any():
    done = subprocess.run(
        [sys.executable, "-c", COLOURING],
        creationflags=subprocess.CREATE_NO_WINDOW,
        env=os.environ | {"TERM": "", "NO_COLOR": ""},
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stderr.splitlines() == ["False True"] * 3


def test_redirected_output_is_utf_8_with_plain_line_ends():
    # Left to itself, Python would now write ASCII on Linux, and a code page on Windows.
    plain = {"PYTHONUTF8": "0", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    done = run_cli(stdin="addplayer Łukasz 20; players\n".encode(), **plain)
    assert done.stderr == "Added Łukasz (20) in seat 1.\n"
    assert done.stdout == "Seat  Player  Risk Factor\n1     ŁUKASZ           20\n"


def test_the_null_device_is_an_empty_script_and_no_terminal():
    with open(os.devnull) as nothing:
        done = subprocess.run(DICESHELL, stdin=nothing, capture_output=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_the_null_device_is_not_taken_for_standard_output():
    done = run_cli("-c", f"save {os.devnull}")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"error: cannot write {os.devnull}: it is not an ordinary file\n"
