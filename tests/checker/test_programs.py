import os
import shlex
import shutil
import subprocess
import sys
from math import comb

import pytest
from helpers import DATA, run_cli

from diceshell.checker.exercise import Given
from diceshell.checker.fairness import BEYOND_DOUBT, FEWEST_DICE, _tail, stays_too_often
from diceshell.checker.programs import check_program
from diceshell.checker.yahtzee import program
from diceshell.yahtzee import Hand

GAMES = ["gutsy", "yahtzee"]
PROGRAMS = DATA / "programs"


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"this machine has no {tool}")


@pytest.fixture(autouse=True)
def few_games_and_no_hurry(monkeypatch):
    monkeypatch.setattr(program, "MOST_GAMES", 0)
    monkeypatch.setattr(program, "_USUAL_SECONDS", 600)
    monkeypatch.setattr(program, "_MOST_SECONDS", 600)


def command(game, flaw=""):
    return shlex.join([sys.executable, "-S", str(PROGRAMS / "exercise.py"), game, flaw])


def checked(game, flaw="", timeout=60, **given):
    return check_program(command(game, flaw), game, Given(**given), timeout)


def sample(name, game, timeout=60):
    return check_program(PROGRAMS / name, game, Given(), timeout)


def states(report):
    return {row.id: row.state for row in report.checklist}


@pytest.mark.parametrize(
    ("game", "flaw"),
    [
        *(("gutsy", f) for f in ("", "pauses", "no-echo", "echo")),
        ("yahtzee", "no-echo"),
        ("yahtzee", "pauses"),
    ],
)
def test_a_right_program_passes(game, flaw):
    result = checked(game, flaw).strict()
    assert (result.status, result.faults) == (0, ())
    assert {row.id for row in result.checklist if row.state != "met"} <= {"hands"}


def test_questions_that_say_nothing_are_answered_in_the_usual_order():
    assert checked("gutsy", "bare-prompts").status == 0


@pytest.mark.parametrize(
    ("game", "flaw", "requirement", "message"),
    [
        ("gutsy", "overshoot", "risk", "throws on at"),
        ("gutsy", "unsorted", "alphabetical", "A to Z"),
        ("yahtzee", "rerolls-kept", "kept", "die (e); it was kept"),
        ("yahtzee", "four-rolls", "rolls", "4 rolls"),
        ("yahtzee", "skips-e", "rerolled", "die (e) is not rolled again"),
        ("yahtzee", "stops-at-space", "letters", "after a space"),
        ("yahtzee", "wraps", "letters", "changes die"),
        ("yahtzee", "needs-a-word", "kept", "empty answer"),
        ("yahtzee", "always-changes", "independent", "the face that it had"),
        ("yahtzee", "reseeds", "independent", "its neighbour"),
    ],
)
def test_one_mistake_is_one_fault(game, flaw, requirement, message):
    (fault,) = checked(game, flaw).faults
    assert (fault.requirement, message in fault.message) == (requirement, True), fault.message


@needs("cc")
@pytest.mark.parametrize(
    ("bug", "requirement", "message"),
    [
        (1, "rerolled", "a die that is named is not"),
        (2, "rerolled", "not named first"),
        (3, "die", "a 6 never falls"),
        (4, "varies", "every game has the same dice"),
        (5, "hands", "is 'Four of a kind.'"),
        (6, "hands", "is 'Yahtzee!'"),
        (7, "letters", "on the answer 'z', the program crashed"),
        (8, "hands", "is 'Full house.'"),
    ],
)
def test_each_planted_mistake_is_caught(folder, monkeypatch, bug, requirement, message):
    monkeypatch.setattr(program, "MOST_GAMES", 200 if bug == 6 else 80)
    subprocess.run(["cc", f"-DBUG={bug}", PROGRAMS / "yahtzee.c"], check=True)
    (fault,) = check_program("./a.out", "yahtzee", Given()).faults
    assert (fault.requirement, message in fault.message) == (requirement, True), fault.message


@needs("cc")
def test_a_right_c_source_meets_everything_with_every_hand_seen(monkeypatch):
    monkeypatch.setattr(program, "MOST_GAMES", 250)
    assert set(states(sample("yahtzee.c", "yahtzee")).values()) == {"met"}


@needs("cc")
def test_hands_that_never_came_up_are_named_and_not_met(folder, monkeypatch):
    monkeypatch.setattr(program, "probes", lambda shuffler: [("a", "b")])
    (hands,) = [row for row in sample("yahtzee.c", "yahtzee").checklist if row.id == "hands"]
    assert hands.state == "not checked" and "never came up" in hands.reason


@needs("javac")
def test_java_is_built_and_may_ask_again(monkeypatch):
    probes = [("z", "ab"), ("", "c"), ("ace", "")]
    monkeypatch.setattr(program, "probes", lambda shuffler: probes)
    result = sample("Hand.java", "yahtzee")
    assert (result.faults, states(result)["letters"]) == ((), "met")


@needs("c++")
def test_a_quiet_write_out_of_bounds_is_caught():
    (fault,) = sample("unchecked-index.cpp", "yahtzee").faults
    assert "on the answer 'z'" in fault.message


@needs("c++")
def test_a_visual_studio_project_builds_and_runs(folder):
    (folder / "hw 1").mkdir()
    source = (PROGRAMS / "visual-studio.cpp").read_text().replace("\n", "\r\n")
    (folder / "hw 1" / "main.cpp").write_text(source, "utf-16")
    (folder / "hw 1" / "stdafx.cpp").write_text('#include "stdafx.h"\n')
    result = check_program("hw 1", "gutsy", Given())
    assert (result.faults, states(result)["risk"]) == ((), "met")


@needs("cc")
def test_a_compile_error_is_the_students_and_a_missing_compiler_is_ours(folder, monkeypatch):
    (folder / "bad.c").write_text("int main(void) { return oops; }")
    (fault,) = check_program("bad.c", "gutsy", Given()).faults
    assert fault.requirement == "builds" and "oops" in fault.message
    monkeypatch.setenv("PATH", str(folder))
    assert "no C compiler" in check_program("bad.c", "gutsy", Given()).error


def test_a_slow_program_is_judged_on_what_it_printed():
    result = sample("gutsy-slow.py", "gutsy", timeout=4)
    assert (result.faults, states(result)["sums"]) == ((), "met")
    assert "slow" in result.checklist[0].reason


def test_a_missing_question_is_one_fault():
    (fault,) = sample("gutsy-fixed-risk.py", "gutsy").faults
    assert fault.message == "it never asks for a risk factor; everyone stops at 40"


def test_a_question_that_cannot_be_answered_is_quoted_and_no_fault():
    assert "'How many dice do you want" in sample("yahtzee-numbered.py", "yahtzee").error
    assert "'Which seed?'" in checked("gutsy", "asks-seed").error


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


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_a_greedy_program_is_ended():
    assert "too much memory" in checked("gutsy", "greedy").faults[0].message


def test_faults_before_a_crash_are_kept_however_the_winner_is_named():
    assert [f.requirement for f in checked("gutsy", "cheers-then-crashes").faults] == [
        "risk",
        "finishes",
    ]


def test_a_crash_is_quoted_without_its_colours():
    code = r"print('\x1b[1;35mValueError\x1b[0m: oops'); raise SystemExit(1)"
    (fault,) = check_program(shlex.join([sys.executable, "-c", code]), "gutsy", Given()).faults
    assert fault.message.endswith("after 'ValueError: oops'")


def test_a_hanging_program_is_ended(folder):
    (fault,) = checked("gutsy", "hang", timeout=4).faults
    assert "hangs" in fault.message
    with pytest.raises(ProcessLookupError):
        os.kill(int((folder / "pid").read_text()), 0)


def test_given_players_and_hand_names_are_used():
    result = checked("gutsy", risks={"ann": 9, "bo": 30, "cy": 12})
    assert result.faults == () and any("ANN's turn" in text for _, text in result.excerpt)
    renamed = checked(
        "yahtzee", "own-names", hand_names={"Twins": Hand.ONE_PAIR, "Bust": Hand.NOTHING}
    )
    assert (renamed.strict().faults, renamed.unchecked) == ((), ())


@pytest.mark.parametrize("name", ["hw1 (1)", "O'Brien", "my game"])
def test_the_named_file_is_the_one_that_runs(folder, name):
    for each, text in (("hw1", "exit 3"), (name, f"exec {command('gutsy')}")):
        (folder / each).write_text(f"#!/bin/sh\n{text}\n")
        (folder / each).chmod(0o755)
    assert check_program(shlex.quote(f"./{name}"), "gutsy", Given()).status == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [("#!/bin/sh\r\necho\r\n", "CRLF"), ("echo\n", "no #! line"), ("#!/no/such\n", "/no/such")],
)
def test_a_script_that_cannot_start_gets_the_real_cause(folder, text, cause):
    (folder / "game").write_bytes(text.encode())
    (folder / "game").chmod(0o755)
    assert cause in check_program("./game", "gutsy", Given()).error


@pytest.mark.parametrize("line", ["./missing", "", "''", "'unclosed", "true"])
@pytest.mark.parametrize("game", GAMES)
def test_what_is_no_game_is_not_understood(folder, line, game):
    assert check_program(line, game, Given()).status == 2


def test_several_programs_end_with_a_summary():
    programs = [f"--program={command('gutsy', flaw)}" for flaw in ("", "unsorted")]
    done = run_cli("check", "--game", "gutsy", *programs)
    assert done.returncode == 1
    assert [row.split()[-3] for row in done.stdout.splitlines()[-2:]] == ["pass", "fail"]


def test_the_statistical_tests_are_exact():
    exact = sum(comb(60, hits) * 5 ** (60 - hits) for hits in range(30, 61)) / 6**60
    assert _tail(30, 60, 1 / 6) == pytest.approx(exact, rel=1e-9)
    assert 3.0**-FEWEST_DICE < BEYOND_DOUBT
    assert [stays_too_often(n, n) for n in (FEWEST_DICE - 1, FEWEST_DICE)] == [False, True]
