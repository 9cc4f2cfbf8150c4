"""Answers that a student could misread, and their tables."""

import csv

import pytest

from diceshell import gutsy
from diceshell.shell.games.gutsy.best_risk import good_turns_to_goal


def test_a_bare_best_needs_no_table_and_gives_both_answers(shell):
    text = " ".join(shell("best").split())
    assert "Most points a turn: 20 and 21, with 8.14" in text
    assert "game to 101: 25, which no risk factor" in text
    assert "25 needs 4.0 good turns on average, and 20 needs 5.0" in text
    assert "25 beats 20 in 51.2%" in text
    assert shell.state.session is None


@pytest.mark.slow
def test_a_bare_best_follows_the_tables_goal(shell):
    shell("new gutsy --goal 50")
    answer = shell.json("best")
    assert answer["unbeaten"] == list(map(int, gutsy.compare(["1..100"], goal=50).unbeaten))
    assert answer["risks"][19]["win"] == pytest.approx(gutsy.compare([20, 25], goal=50).wins[0][1])
    assert "differ" not in shell("best --goal 20")


def test_good_turns_by_hand():
    # One throw banks 2 to 6. Only a 2 falls short of 3, and any second turn makes up for it.
    assert good_turns_to_goal(1, 3) == pytest.approx(1 + 1 / 5)


@pytest.mark.slow
def test_the_picture_of_compare_marks_both_winners(shell, folder):
    shell("compare 10..40 --plot a.svg")
    picture = (folder / "a.svg").read_text("utf-8")
    assert "Best mean: 19" in picture
    assert "Unbeaten head to head: 25" in picture


@pytest.mark.parametrize(
    ("setup", "command", "key"),
    [
        ("", "best", "risks"),
        ("addplayer A 20; addplayer B 25", "best A", "risks"),
        ("addplayer A 20; addplayer B 25", "odds", "players"),
        ("", "odds turn 10..30", "risks"),
        ("", "odds yahtzee", "hands"),
        ("new scorecard; addplayer A greedy", "odds", "players"),
    ],
)
def test_csv_holds_the_rows_of_the_json(shell, folder, setup, command, key):
    shell(setup)
    rows = shell.json(f"{command} --csv a.csv")[key]
    written = list(csv.DictReader((folder / "a.csv").read_text().splitlines()))
    assert written == [{name: str(value) for name, value in row.items()} for row in rows]
    shell.refuses(f"{command} --csv a.csv", "exists")


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("odds turn 20", "points,chance"),
        ("new scorecard; addplayer A greedy; odds score", "score,chance"),
        ("rig 2; gutsy =Amy --vs 20; odds", "name,win,throws_to_risk"),
    ],
)
def test_the_chances_in_a_csv_add_up(shell, folder, line, heading):
    shell(f"{line} --csv a.csv")
    first, *rows = (folder / "a.csv").read_text().splitlines()
    assert first == heading
    assert sum(float(row.split(",")[1]) for row in rows) == pytest.approx(1)
    assert not any(row.startswith("=") for row in rows)


def test_the_a_figures_are_explained_but_not_after_json(shell):
    assert "A(101) is the winner's own" in " ".join(shell("help stats").split())
    shell("addplayer A 20; addplayer B 25; odds")
    assert "A(101) is the winner's own throws" in shell.messages
    assert "equal players, an earlier seat" in shell.messages
    shell("odds --json")
    assert shell.messages == ""
