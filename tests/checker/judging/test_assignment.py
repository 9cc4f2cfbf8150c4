import shutil

import pytest
from helpers import ROOT
from programs import write_files

from diceshell import DiceError
from diceshell.checker.judging.assignment import read_assignment

ASSIGNMENTS = ROOT / "docs" / "assignments"


def test_an_assignments_goal_is_the_usual_one(shell, folder):
    (folder / "a.log").write_text(shell("new gutsy --goal 100; addplayer A 20; run"))
    shutil.copy(ASSIGNMENTS / "gutsy.toml", folder)
    assert "1 note" in shell("check a.log")
    assert "0 faults, 0 notes" in shell("check a.log --assignment gutsy.toml")


@pytest.mark.parametrize(
    ("game", "core", "out_of"),
    [("gutsy", "ones risk sums totals winner", 50), ("yahtzee", "hands kept rerolled", 30)],
)
def test_the_core_of_each_shipped_exercise_carries_most_points(game, core, out_of):
    assignment = read_assignment(ASSIGNMENTS / f"{game}.toml", None)
    points = {id: assignment.given.points.get(id, 1) for id in assignment.marked_ids()}
    assert sum(points.values()) == out_of
    assert sum(points[id] for id in core.split()) > out_of / 2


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
        ('game = "gutsy"\nstop_at_goal = "yes"', "true or false"),
        ('game = "gutsy"\n[points]\nsums = inf', "from 0 up"),
        ('game = "gutsy"\n[points]\nsums = 1e308\nrisk = 1e308', "too large"),
        ('game = "gutsy"\n[points]\nvisibility = "hidden"', "belongs above"),
        ('game = "gutsy"\nvisibility = "hiden"', "did you mean hidden"),
        ('game = "gutsy"\nmatch = "exact"', "only with transcripts"),
        ('game = "gutsy"\n[answers]\nseed = [1]', "must be text"),
        ('transcripts = "missing"', "no such file"),
        ('transcripts = "points.txt"', "needs another name"),
        ('transcripts = "draft.txt"', "expects no output yet"),
    ],
)
def test_a_wrong_assignment_is_explained(folder, text, message):
    write_files({"a.toml": text, "points.txt": "Hello\nexit>", "draft.txt": "rig> 1"})
    with pytest.raises(DiceError, match=message):
        read_assignment(folder / "a.toml", None)
