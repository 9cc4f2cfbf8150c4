import csv
import json
import os
import shutil
import signal
import subprocess
import time

import pytest
from helpers import DATA, DICESHELL, ROOT, run_cli

from diceshell import DiceError
from diceshell.checker.assignment import read_assignment

RIGHT = (
    (DATA / "programs" / "exercise.py")
    .read_text()
    .replace('(*sys.argv[1:], "")[:2]', '"gutsy", ""')
)


@pytest.fixture
def handins(folder):
    (folder / "in" / "ben").mkdir(parents=True)
    (folder / "in" / "amy.py").write_text("open('litter', 'w').close()\n" + RIGHT)
    (folder / "in" / "ben" / "game.py").write_text(
        RIGHT.replace('"gutsy", ""', '"gutsy", "overshoot"')
    )
    return folder / "in"


def grade_book(path):
    with path.open(newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def test_a_class_is_marked_and_its_folder_is_left_alone(folder, handins):
    (handins / "=cat.py").write_text("def broken(:")
    (handins / "dan.docx").write_text("essay")
    (handins / "eve.py").write_text("import os, signal; os.kill(os.getppid(), signal.SIGKILL)")
    (folder / "a.toml").write_text('game = "gutsy"\n[points]\nrisk = 2.5\nwording = 0\n')
    before = sorted(handins.rglob("*"))
    done = run_cli("grade", "in", "--assignment", "a.toml", "--csv", "m.csv", "--feedback", "out")
    assert (done.returncode, sorted(handins.rglob("*"))) == (0, before)
    book = grade_book(folder / "m.csv")
    assert {name: (row["result"], row["points"], row["out_of"]) for name, row in book.items()} == {
        "amy": ("pass", "23.5", "23.5"),
        "ben": ("fail", "21", "23.5"),
        "'=cat": ("fail", "0", "23.5"),
        "dan": ("not understood", "", ""),
        "eve": ("not understood", "", ""),
    }
    assert (book["amy"]["review"], book["ben"]["risk"], "wording" in book["ben"]) == (
        "",
        "not met",
        False,
    )
    assert "no C, C++, Java or Python" in book["dan"]["review"]
    report, _, screen = (folder / "out" / "ben.txt").read_text().partition("The screen:")
    assert report.split("\n")[1].partition(": ")[2] in screen and "right: " in report


def two_cores():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the cores cannot be chosen here")
def test_ctrl_c_keeps_the_finished_rows(folder, handins):
    # The class is checked in order, so once the last has started, some other is finished.
    slow = f"open({str(folder / 'started')!r}, 'w').close(); import time; time.sleep(600)"
    (handins / "zed.py").write_text(slow)
    command = [*DICESHELL, "grade", "in", "--game", "gutsy", "--csv", "m.csv", "--timeout", "500"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=two_cores
    ) as process:
        while not (folder / "started").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert set() < set(grade_book(folder / "m.csv")) <= {"amy", "ben"}


def test_results_may_not_go_into_the_folder(handins):
    assert "never changes" in run_cli("grade", "in", "--game=gutsy", "--csv", "in/m.csv").stderr


def test_gradescope(folder):
    shutil.copy(DATA / "logs" / "gutsy-wrong-throws.log", "a.log")
    run_cli("check", "a.log", "--gradescope", "results.json")
    results = json.loads((folder / "results.json").read_text())
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert (failed["name"], failed["score"], failed["max_score"]) == (
        "Each count of throws is right",
        0,
        1,
    )
    assert "right: KIM's turn" in failed["output"]
    assert results["score"] == len(results["tests"]) - 1


def test_an_assignments_goal_is_the_usual_one(shell, folder):
    (folder / "a.log").write_text(shell("new gutsy --goal 100; addplayer A 20; run"))
    shutil.copy(ROOT / "docs" / "assignments" / "gutsy.toml", folder)
    assert "1 note" in shell("check a.log")
    assert "0 faults, 0 notes" in shell("check a.log --assignment gutsy.toml")
    assert (
        read_assignment(ROOT / "docs" / "assignments" / "yahtzee.toml", None)[1].points["hands"]
        == 4
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('gmae = "gutsy"', "did you mean game"),
        ('game = "gutsy"\n[points]\ntotal = 2', "did you mean totals"),
        ('game = "gutsy"\n[points]\nsums = -1', "from 0 up"),
        ('game = "gutsy"\ngoal = "100"', 'not the text "100"; leave out the quotes'),
        ('game = "gutsy"\ngoal = 0', "whole number"),
        ('game = "gutsy"\n[points]\nsums = "2.5"', "leave out the quotes"),
        ('game = "yahtzee"\ngoal = 100', "does not go with"),
        ('game = "yahtzee"\n[hands]\nfullhouse = "Boat"', "did you mean full-house"),
        ("game = gutsy", "line 1"),
        ("goal = 100", "names no game"),
    ],
)
def test_a_wrong_assignment_is_explained(folder, text, message):
    (folder / "a.toml").write_text(text)
    with pytest.raises(DiceError, match=message):
        read_assignment(folder / "a.toml", None)
