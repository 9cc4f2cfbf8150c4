"""What people naturally type does what they meant, or is refused with the line to type."""

import pytest
from helpers import Shell, person
from window import ENTER

from diceshell.shell.frontends.panel import toolbar_rows


@pytest.fixture
def someone():
    shell = person()
    shell.interactive = True
    return shell


def moves(shell):
    return " ".join(shell.state.session.latest_game.moves)


@pytest.mark.parametrize("make_shell", [Shell, person])
@pytest.mark.parametrize(
    ("line", "instead", "played"),
    [
        ("yahtzee", "score yahtzee", "yahtzee abcde=12345"),
        ("6", "sixes", "sixes abcde=12345"),
        ("reroll", "keep all", "="),
        ("reroll", "reroll de", "de=12"),
    ],
)
def test_a_line_with_two_meanings_shows_what_to_write(make_shell, line, instead, played):
    shell = make_shell()
    shell("rig 66612 12345; yahtzee full")
    shell.refuses(line, instead)
    shell(instead)
    assert moves(shell) == f"abcde=66612 {played}"


def test_a_second_yahtzee_names_the_boxes_that_it_may_go_in(someone):
    someone("rig 66666 44444; yahtzee full; yahtzee")
    someone.refuses("yahtzee", "already filled; you can score fours")


@pytest.mark.parametrize("line", ["reroll all", "roll again", "roll all"])
def test_all_five_in_other_words(someone, line):
    someone(f"rig 66612 12345; yahtzee full; {line}")
    assert moves(someone) == "abcde=66612 abcde=12345"
    someone.refuses("reroll 1 2", "keep 5, reroll abcd")
    someone.refuses("roll none", "rolls no dice")


def test_keep_and_hint_work_in_the_dialogue(shell):
    assert "Best: keep 111" in shell("rig 11123 11; play yahtzee", "hint", "keep 111", "")
    assert shell.state.side_game.rolls.dice == (1, 1, 1, 1, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("play yahtzee", r"Which to roll again\?"),
        ("addplayer", "Name:"),
        ("play gutsy", "Please type in the number of players:"),
        ("rig 2; gutsy easy; seed 1", r"Discard the game in progress\? \(y/n\)"),
        ("set dice manual; gutsy easy", "Face thrown for Player:"),
    ],
)
def test_help_and_quit_work_at_any_question(open_window, line, question):
    window = open_window(rows=70, fresh=True)
    window.press(line + ENTER, f"^{question}$")
    window.press(f"Help hold{ENTER}", f"^Example: hold\\n{question}$")
    assert window.leave(f"quit{ENTER}") == 0


@pytest.mark.parametrize("word", ["y", "n", "yes", "No", "stay", "keep", "score", "4 3"])
def test_at_throw_or_hold_an_error_names_both(someone, word):
    someone("rig 2; gutsy easy")
    someone.refuses(word, "type throw or hold$")


def test_r_throws_and_an_empty_line_names_the_moves(someone):
    someone("rig 23; gutsy easy; r")
    assert moves(someone) == "2 3"
    someone("")
    assert someone.messages == "To move, type throw or hold.\n"


@pytest.mark.parametrize("word", ["6", "666", "t", "hold", "r"])
def test_in_the_scorecard_game_an_error_names_moves_for_these_dice(someone, word):
    someone("rig 66612; yahtzee full")
    someone.refuses(word, "keep 666.* reroll de")


def test_a_digit_is_a_box_once_no_roll_is_left(someone):
    assert "sixes 18" in someone("rig 66612; yahtzee full; keep all; keep all; 6")


@pytest.mark.parametrize(
    ("start", "tips"),
    [
        ("yahtzee", "keep FACES, reroll LETTERS, keep all, hint"),
        ("yahtzee full", "keep FACES, reroll LETTERS, score BOX, hint, card"),
        ("yahtzee full; keep all; keep all", "score BOX, hint, card"),
    ],
)
def test_the_toolbar_teaches_the_legal_moves_and_advises_none(start, tips):
    shell = person()
    shell(f"rig 33245; {start}")
    before = shell.state
    (row,) = toolbar_rows(shell.context, 80, at_question=False, beside_board=True)
    assert row.split("next: ")[1] == tips
    for move in tips.replace("FACES", "33").replace("LETTERS", "ace").split(", "):
        shell.context.state = before
        assert shell(move.replace("BOX", "chance"))


@pytest.mark.parametrize(
    ("line", "players"),
    [
        ("gutsy Mum", {"Mum": "human", "Computer": "optimal"}),
        ("gutsy Grace", {"Grace": "human", "Computer": "optimal"}),
        ("gutsy Easy", {"Player": "human", "Computer": "10"}),
        ("gutsy Amy --vs normal", {"Amy": "human", "Computer": "20"}),
        ("gutsy computer", {"Player": "human", "Computer": "optimal"}),
        ('strategy hard "turn > 3"; gutsy hard', {"Player": "human", "Computer": "hard"}),
        ("yahtzee full --vs easy", {"Player": "human", "Computer": "beginner"}),
        ("yahtzee full --vs hard", {"Player": "human", "Computer": "optimal"}),
    ],
)
def test_names_and_levels(shell, line, players):
    shell(f"rig 2; {line}")
    assert dict(shell.state.session.players) == players


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gutsy optmal", "did you mean optimal"),
        ("gutsy esay", "did you mean easy"),
        ("gutsy greedy", "unknown Gutsy strategy"),
        ("gutsy rules", "unknown Gutsy strategy"),
        ("gutsy hold0", "must be a whole number"),
        ("yahtzee full --vs hrad", "did you mean hard"),
    ],
)
def test_a_near_miss_is_no_name(shell, line, message):
    shell.refuses(line, message)


def test_a_level_seats_a_computer_unless_it_is_written_like_a_name(shell):
    shell("new scorecard; addplayer Bot easy")
    shell.refuses("addplayer Big Easy", 'addplayer Big easy for .* addplayer "Big Easy"')
    shell('addplayer "Big Easy"; addplayer Die Hard human')
    assert dict(shell.state.session.players) == {
        "Bot": "beginner",
        "Big Easy": "human",
        "Die Hard": "human",
    }


def test_the_start_says_who_the_opponent_is(someone):
    someone("rig 2; gutsy Mum --vs easy")
    assert "Mum against Computer, who plays 10 (easy: wins 29%" in someone.messages


def test_keep_may_follow_real_dice(someone):
    someone("set dice manual; yahtzee full", "66612 keep 666", "55")
    assert moves(someone) == "abcde=66612 de=55"
