"""What a student sees of a check: the first try, the line of source, and one screen."""

import json
import re

import pytest
from helpers import DATA, Shell, report, run_tool
from models import CLIMB
from pretend import Exercise, played
from programs import PROGRAMS, checked_by_transcript, edited, needs, runs_programs, write_files

from diceshell.checker.judging.gutsy import layout
from diceshell.checker.reporting.cases import Case, CommonGround
from diceshell.checker.reporting.report_text import report_text
from diceshell.common.errors import DiceError
from diceshell.shell.core.exceptions import CommandFailed

pytestmark = runs_programs

CRASHES = "import random\nprint('Hello')\nrandom.choice([])\n"
GUTSY = edited(PROGRAMS / "exercise.py", ('(*sys.argv[1:], "")[:2]', '"gutsy", "overshoot"'))


def test_a_source_without_a_game_shows_the_lines_to_type(folder):
    write_files({"my game.py": CRASHES})
    done = run_tool("check", "my game.py")
    assert done.returncode == 2
    assert re.search(r"diceshell check .my game.py. --game gutsy, or .* yahtzee", done.stderr)


def test_a_source_is_played_at_the_prompt_but_not_in_a_replay(folder):
    write_files({"src/a.py": CRASHES})
    shell = Shell()
    with pytest.raises(CommandFailed):
        shell("check src/a.py --game gutsy")
    lines = shell.out.results.getvalue().splitlines()
    assert lines[0].startswith("src/a.py:3: the program crashed")
    assert lines[1] == "    Line 3: random.choice([])"
    assert len(lines) < 10
    for name in ("src/a.py", "src"):
        with pytest.raises(DiceError, match="runs no program"):
            Shell(confined_to=folder)(f"check {name} --game gutsy")


@pytest.mark.slow
def test_file_and_line_always_name_a_real_line(folder):
    write_files({"a.py": GUTSY})
    done = run_tool("check", "a.py", "--game", "gutsy")
    assert not re.search(r"a\.py:\d", done.stdout)
    quoted = re.search(r"game \d+, turn \d+: (.*)", done.stdout)[1]
    done = run_tool("check", "a.py", "--game", "gutsy", "--output", "o.txt", "--json")
    (fault,) = json.loads(done.stdout)["files"][0]["faults"]
    saved = (folder / "o.txt").read_text().split("\n")
    assert "'s turn" in quoted
    assert saved[fault["line"] - 1] == fault["examples"][0]["printed"]


C_CRASH = """#include <stdio.h>
#include <stdlib.h>
void read_risk(int risk) {
    sscanf("20", "%d", risk);
}
int main(void) { printf("Die %d\\n", rand() % 6 + 1); read_risk(0); }
"""
CPP_CRASH = """#include <cstdlib>
#include <vector>
int face(std::vector<int> &dice) {
    return dice[std::rand() % 6];
}
int main() { std::vector<int> dice(1); face(dice); }
"""
JAVA_CRASH = """public class Game {
    public static void main(String[] words) { read(Math.random()); }
    static void read(double face) {
        Integer.parseInt("x");
    }
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "function"),
    [
        pytest.param("my hw.c", C_CRASH, "read_risk", marks=needs("cc")),
        pytest.param("a.cpp", CPP_CRASH, "face", marks=needs("c++")),
        pytest.param("upload.java", JAVA_CRASH, "read", marks=needs("javac")),
    ],
    ids=["C", "C++", "Java"],
)
def test_a_crash_shows_the_students_own_line(folder, name, source, function):
    write_files({name: source})
    found = checked_by_transcript(folder / name, wants_warnings=True)
    if name != "upload.java" and "AddressSanitizer" not in found.output:
        pytest.skip("the address sanitizer does not work on this machine")
    (fault,) = found.faults
    assert fault.source == f"{name}:4"
    assert fault.details[0] == f"Line 4, in {function}: {source.splitlines()[3].strip()}"
    if name.endswith(".c"):
        assert re.match(r"my hw.c:4: warning: format", found.warnings[0])


@pytest.mark.slow
@needs("cc")
def test_warnings_cost_nothing_and_come_only_with_a_fault(folder):
    write_files({"a.c": C_CRASH.replace(" read_risk(0);", "")})
    found = checked_by_transcript("a.c", wants_warnings=True)
    assert (found.status, found.warnings) == (0, ())


def test_many_faults_fit_on_one_screen_and_all_lists_every_row():
    changes = [("Accumulated total", "accumulated  Total"), ("P({", "P( {")]
    found = played("gutsy", "overshoot", changes=changes)
    found = found._replace(faults=tuple(found.faults[0]._replace(line=at) for at in range(6)))
    short = report_text(found, is_whole=False).splitlines()
    assert sum(1 + len(line) // 80 for line in short) <= 20
    assert sum("throws on at" in line and "also" not in line for line in short) == 6
    assert report_text(found).count("\n  met ") == found.points


def common_to(cases, right=""):
    common = CommonGround()
    for case in cases:
        common.add(case, right)
    return " ".join(common.sentences())


WITH_SIXES = [Case(dice=(6, a, a, b, b), roll=1) for a in range(1, 7) for b in range(a, 7)]


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        (WITH_SIXES, "Every failure has a 6 among its dice."),
        ([*WITH_SIXES, Case(dice=(1, 2, 3, 4, 5), roll=1)], ""),
        (WITH_SIXES[:3], ""),
        (WITH_SIXES[:1] * 100, ""),
        ([Case(game=game) for game in range(2, 51)], "It never fails in the first game"),
        ([Case(game=game) for game in range(1, 51)], ""),
        ([Case(game=game) for game in (7, 19, 33, 48)], ""),
        ([Case(roll=2), Case(roll=3)] * 10, "Every failure comes after the first roll."),
        ([Case(roll=2, earliest_roll=2), Case(roll=3, earliest_roll=2)] * 10, ""),
    ],
)
def test_only_what_every_failure_shares_is_said(cases, said):
    assert common_to(cases).startswith(said)
    assert bool(common_to(cases)) == bool(said)


@pytest.mark.parametrize("events_a_piece", [3, 10_000])
def test_a_turn_is_named_by_its_game_and_number(monkeypatch, events_a_piece):
    monkeypatch.setattr(layout, "_EVENTS_A_PIECE", events_a_piece)
    lines = (DATA / "examples" / "gutsy-standard.out").read_text().split("\n")
    turns = [at for at in range(lines.index("Game 2"), len(lines)) if "'s turn" in lines[at]]
    lines[turns[4]] = re.sub(r"Throws=\d+", "Throws=99", lines[turns[4]]).lower()
    (example,) = report("\n".join(lines)).faults[0].examples
    assert example.place == "game 2, turn 5"
    assert example.right.partition("'")[0].isupper()


@pytest.mark.parametrize(
    ("change", "match", "message"),
    [
        ((">= 12", "> 12"), "facts", "the program asks 'More?' where the model ends"),
        ((">= 12", ">= 6"), "facts", "the program ends where the model asks 'More?'"),
        (
            ("+= die", "+= die + 100"),
            "facts",
            "the model has 6 where it has 106, at 'Height 6' against 'Height 106'",
        ),
        (
            ("    die =", "    height and input('Sides? ')\n    die ="),
            "words",
            "the program asks 'Sides?' where the model throws and prints 'Rolled 6'",
        ),
    ],
)
def test_a_transcripts_fault_is_said_plainly(tmp_path, change, match, message):
    exercise = Exercise(tmp_path, CLIMB, exact="66 y", fall="1")
    (fault,) = exercise.marked(change, match=match).faults
    assert fault.message == message


def test_a_failed_build_costs_nothing_that_is_not_on_the_list(folder):
    write_files({"a.py": "def broken(:"})
    text = report_text(checked_by_transcript("a.py"))
    assert text.startswith("a.py:1: it does not compile")
    assert "builds" not in text


def test_a_librarys_file_of_the_same_name_is_not_the_students(folder):
    write_files({"decoder.py": "import json, random\nrandom.random()\njson.loads('')\n"})
    (fault,) = checked_by_transcript("decoder.py").faults
    assert fault.source == "decoder.py:3"
