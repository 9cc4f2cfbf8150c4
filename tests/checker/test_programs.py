import os
import shlex
import sys

import pytest
from helpers import DATA, run_cli

from diceshell.checker.programs import check_program

GAMES = ["gutsy", "yahtzee"]


def command(game, flaw=""):
    return shlex.join([sys.executable, str(DATA / "programs" / "exercise.py"), game, flaw])


def checked(game, flaw="", timeout=60):
    return check_program(command(game, flaw), game, timeout)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("flaw", ["", "pauses"])
def test_a_right_program_passes(game, flaw):
    assert checked(game, flaw).strict().faults == ()


def test_questions_that_say_nothing_are_answered_in_the_usual_order():
    assert checked("gutsy", "bare-prompts").status == 0


@pytest.mark.parametrize(
    ("game", "flaw", "message"),
    [
        ("gutsy", "overshoot", "throws on at"),
        ("gutsy", "unsorted", "A to Z"),
        ("yahtzee", "rerolls-kept", "die (e); it was kept"),
        ("yahtzee", "four-rolls", "4 rolls"),
    ],
)
def test_a_wrong_program_fails_for_its_own_reason(game, flaw, message):
    faults = checked(game, flaw).faults
    assert faults
    assert all(message in fault.message for fault in faults)


def test_accepting_no_players_is_a_note():
    result = checked("gutsy", "accepts-nobody")
    assert result.status == 0
    assert "0 players are not refused" in result.notes[0].message


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("flaw", "message"),
    [("crash", "ZeroDivisionError"), ("abort", "crashed"), ("endless", "never stops printing")],
)
def test_a_bad_ending_is_one_fault(game, flaw, message):
    (fault,) = checked(game, flaw).faults
    assert message in fault.message


def test_a_crash_is_quoted_without_its_colours():
    program = r"print('\x1b[1;35mValueError\x1b[0m: oops'); raise SystemExit(1)"
    (fault,) = check_program(shlex.join([sys.executable, "-c", program]), "gutsy", 60).faults
    assert fault.message.endswith("after 'ValueError: oops'")


def test_a_hanging_program_is_ended(folder):
    (fault,) = checked("gutsy", "hang", timeout=3).faults
    assert "hangs" in fault.message
    with pytest.raises(ProcessLookupError):
        os.kill(int((folder / "pid").read_text()), 0)


@pytest.mark.parametrize("line", ["./missing", "", "'unclosed", "true"])
def test_what_is_no_game_is_not_understood(folder, line):
    assert check_program(line, "gutsy", 60).status == 2


def test_several_programs_end_with_a_summary():
    programs = [f"--program={command('yahtzee', flaw)}" for flaw in ("", "four-rolls")]
    done = run_cli("check", "--game", "yahtzee", *programs)
    assert done.returncode == 1
    assert [row.split()[-3] for row in done.stdout.splitlines()[-2:]] == ["pass", "fail"]
