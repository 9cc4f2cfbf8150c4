"""The two assignments in the docs, against right programs and planted mistakes."""

import shutil
import subprocess

import pytest
from helpers import ROOT, run_tool
from pretend import PretendProgram
from programs import PROGRAMS, command, edited, needs, runs_programs, unmet

from diceshell.checker.judging.assignment import read_assignment
from diceshell.checker.judging.programs import _judge, check_program

pytestmark = runs_programs

ASSIGNMENTS = ROOT / "docs" / "assignments"
MODEL = ASSIGNMENTS / "pig" / "model.py"


def failed(name, program):
    """Return the transcripts that a program fails."""
    assignment = read_assignment(ASSIGNMENTS / name / f"{name}.toml", None)
    report = check_program(program, assignment)
    assert len(report.checklist) == len(assignment.transcripts)
    return set(unmet(report))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("pig", MODEL),
        pytest.param("pig", PROGRAMS / "pig.c", marks=needs("cc")),
        pytest.param("pig", PROGRAMS / "pig.cpp", marks=needs("c++")),
        pytest.param("pig", PROGRAMS / "Pig.java", marks=needs("javac")),
        ("one-hand", command("yahtzee")),
        ("one-hand", command("yahtzee", "wastes-draws")),
        pytest.param("one-hand", PROGRAMS / "yahtzee.c", marks=needs("cc")),
        pytest.param("one-hand", PROGRAMS / "unchecked-index.cpp", marks=needs("c++")),
        pytest.param("one-hand", PROGRAMS / "Hand.java", marks=needs("javac")),
    ],
    ids=lambda value: str(value).rpartition("/")[2],
)
def test_a_right_program_passes(name, program):
    assert failed(name, program) == set()


@pytest.mark.parametrize(
    ("right", "wrong", "transcripts"),
    [
        (">= GOAL", "> GOAL", {"exact-goal"}),
        (">= GOAL", ">= GOAL - 1", {"one-short"}),
        ("turn < COMPUTER", "turn <= COMPUTER", {"hold"}),
        ("HOLDS_AT = 20", "HOLDS_AT = 19", {"hold"}),
        ("return 0", "return turn", {"lost-turn"}),
        ("[player] +=", "[player] =", {"lost-turn", "hold", "computer-wins"}),
        (
            "randint(1, 6)",
            "randrange(1, 6)",
            {"lost-turn", "hold", "one-short", "exact-goal", "computer-wins"},
        ),
        ('print(f"{player} won!")', 'print("You won!")', {"computer-wins"}),
    ],
)
def test_a_planted_mistake_in_pig_fails_just_its_transcripts(right, wrong, transcripts):
    assignment = read_assignment(ASSIGNMENTS / "pig" / "pig.toml", None)
    report = _judge("amy", PretendProgram(edited(MODEL, (right, wrong))), assignment)
    assert set(unmet(report)) == transcripts


@pytest.mark.slow
@needs("cc")
@pytest.mark.parametrize(
    ("bug", "games"), [(1, "1234"), (2, "1234"), (3, "1234"), (5, "2"), (8, "4"), (9, "1234")]
)
def test_a_planted_mistake_in_yahtzee_fails_just_its_games(folder, bug, games):
    subprocess.run(["cc", f"-DBUG={bug}", PROGRAMS / "yahtzee.c"], check=True)
    assert failed("one-hand", "./a.out") == {f"game-{number}" for number in games}


def test_the_transcripts_are_just_what_the_model_writes(folder):
    shutil.copytree(ASSIGNMENTS / "pig" / "transcripts", "copy")
    done = run_tool("replay", "copy", "--update", "--program", MODEL)
    assert done.stdout.endswith("5 passed, 0 failed, 0 updated\n")


@pytest.mark.parametrize("number", "1234")
def test_the_four_games_are_those_of_the_shell(number):
    def dice_and_hands(path):
        lines = path.read_text("utf-8").partition("WELCOME")[2].splitlines()
        return [line for line in lines if not line.startswith(("rig>", "type>", "exit>", "Which"))]

    shipped = ASSIGNMENTS / "one-hand" / "transcripts" / f"game-{number}.txt"
    fixed = ROOT / "transcripts" / "examples" / f"yahtzee-{number}.txt"
    assert dice_and_hands(shipped) == dice_and_hands(fixed)
