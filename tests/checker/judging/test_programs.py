"""What holds for a program of either game: how it is started, how it ends, and its small talk."""

import os
import shlex
import sys
import time
from pathlib import Path

import pytest
from helpers import run_tool
from pretend import played
from programs import checked, command, runs_programs, unmet

pytestmark = runs_programs

GAMES = ["gutsy", "yahtzee"]


def judged(game, flaw, **given):
    """Only what concerns the process or its terminal needs a real one."""
    if flaw in ("pauses", "no-echo", "echo", "abort", "endless"):
        return checked(command(game, flaw), game, **given)
    return played(game, flaw, **given)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "flaw"),
    [
        *(("gutsy", flaw) for flaw in ("", "pauses", "no-echo", "echo", "menu", "greets")),
        *(("yahtzee", flaw) for flaw in ("no-echo", "pauses", "menu", "greets")),
    ],
)
def test_a_right_program_meets_everything(game, flaw):
    report = judged(game, flaw).strict()
    assert (report.status, unmet(report)) == (0, {})


@pytest.mark.parametrize("game", GAMES)
def test_a_question_that_cannot_be_answered_is_no_fault_and_shows_the_screen(game):
    done = run_tool("check", "--game", game, "--program", command(game, "asks-seed"))
    cause, _, screen = done.stdout.partition("The screen:")
    assert done.returncode == 2
    assert "'Which seed?'" in cause
    assert "Which seed?" in screen


def test_an_assignment_can_answer_such_a_question():
    report = judged("gutsy", "asks-seed", answers={"which seed": "7"})
    assert unmet(report) == {}


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("flaw", "message"),
    [("crash", "ZeroDivisionError"), ("abort", "crashed"), ("endless", "never stops printing")],
)
def test_a_bad_ending_is_one_fault(game, flaw, message):
    (fault,) = judged(game, flaw).faults
    assert message in fault.message


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_a_greedy_program_is_ended():
    assert "too much memory" in checked(command("gutsy", "greedy"), "gutsy").faults[0].message


def test_a_crash_is_quoted_without_its_colours():
    code = r"print('\x1b[1;35mValueError\x1b[0m: oops'); raise SystemExit(1)"
    (fault,) = checked(shlex.join([sys.executable, "-c", code]), "gutsy").faults
    assert fault.message.endswith("after 'ValueError: oops'")


@pytest.mark.slow
def test_a_hanging_program_is_ended(folder):
    (fault,) = checked(command("gutsy", "hang"), "gutsy", timeout=2).faults
    assert "hangs" in fault.message
    with pytest.raises(ProcessLookupError):
        os.kill(int((folder / "pid").read_text()), 0)


def is_running(pid):
    """Whether a process is there, and is not just waiting to be collected."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="strays are found through /proc")
def test_a_child_that_leaves_the_session_is_ended_too(folder):
    checked(command("gutsy", "leaves-a-child"), "gutsy")
    children = (folder / "children").read_text().split()
    deadline = time.monotonic() + 30
    while any(map(is_running, children)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert children


@pytest.mark.parametrize("name", ["hw1 (1)", "O'Brien", "my game"])
def test_the_named_file_is_the_one_that_runs(folder, name):
    for each, text in (("hw1", "exit 3"), (name, f"exec {command('gutsy')}")):
        (folder / each).write_text(f"#!/bin/sh\n{text}\n")
        (folder / each).chmod(0o755)
    assert checked(shlex.quote(f"./{name}"), "gutsy").status == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#!/bin/sh\r\necho\r\n", "CRLF"), ("echo\n", "no #! line"), ("#!/no/such\n", "/no/such")],
)
def test_a_script_that_cannot_start_gets_the_real_cause(folder, text, cause):
    (folder / "game").write_bytes(text.encode())
    (folder / "game").chmod(0o755)
    assert cause in checked("./game", "gutsy").error


@pytest.mark.parametrize("line", ["./missing", "", "''", "'unclosed", "true"])
@pytest.mark.parametrize("game", GAMES)
def test_what_is_no_game_is_not_understood(folder, line, game):
    assert checked(line, game).status == 2


@pytest.mark.slow
def test_several_programs_end_with_a_summary():
    programs = [f"--program={command('gutsy', flaw)}" for flaw in ("", "unsorted")]
    done = run_tool("check", "--game", "gutsy", *programs)
    assert done.returncode == 1
    assert [row.split()[-3] for row in done.stdout.splitlines()[-2:]] == ["pass", "fail"]
