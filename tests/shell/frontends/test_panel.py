"""The board, colour and fitting, with real keys at three window sizes."""

import re

import pytest
from window import ENTER, TAB

from diceshell.transcript.replay import replay_file

pytestmark = pytest.mark.slow


def test_the_gutsy_board_follows_the_game_to_its_end(open_window):
    window = open_window(rows=24)
    window.press(f"rig 4 5 3 2 1 6 6; gutsy 20 --goal 20{ENTER}t{ENTER}", r"\[4\] \[5\]")
    window.press("", r"^> PLAYER +▒+·+\| 0 \+9\n +COMPUTER +·+\| 0\n.*\n9 at stake")
    window.press(f"bank{ENTER}", r"PLAYER +█+▒+·+\| 9 \+6(?s:.*)Last 1: COMPUTER lost 5 points")
    assert (window.colour_of("lost 5"), window.colour_of("1 =0")) == ("red", "red")
    assert window.colour_of("COMPUTER's") == "cyan"
    window.enter(
        "roll; h", r"total=21. Throws=2\nWinner: PLAYER\nScores: PLAYER 21, COMPUTER 0\nType run to"
    )
    assert "Final Table" not in window.text and window.text.count("Winner") == 1
    assert window.colour_of("^Winner") == "green"


def test_the_scorecard_board_shows_dice_boxes_bonus_and_totals(open_window):
    window = open_window(rows=24)
    window.press(f"rig 66612 55 12345; yahtzee full Amy Ben{ENTER}", "└─ a ─┘.*└─ e ─┘")
    window.press(f"keep 666{ENTER}", r"(?s)1 reroll left.*63 to go.*sixes 18.*\(fh\) 25")
    window.press(f"fh{ENTER}", r"(?s)BEN, round 1 of 13.*AMY 25  BEN 0.*\(ls\) 40")
    window.press(f"l{TAB}", r"large-straight +scores 40")


@pytest.mark.parametrize(("columns", "rows"), [(80, 24), (44, 20), (120, 50)])
def test_long_answers_fit_the_window(open_window, columns, rows):
    window = open_window(columns=columns, rows=rows)
    for setup, command, first, last in [
        ("seed 1", "help", "(First steps|Commands: new)", "help "),
        ("addplayer A 20; addplayer B 25", "best A", "0.5280 ", "Best risk"),
        ("rig 12356; yahtzee", "hint", "Best: keep", "Ends most"),
        ("reroll; reroll; rig 12356; yahtzee full", "hint", "Best: keep", "Ends most"),
    ]:
        window.press(f"{setup}; clear{ENTER}", r"\A\s*dice>$")
        window.press(f"{command}{ENTER}", rf"^{first}(?s:.*){last}(?s:.*)\ndice>\n(?s:.*)next: ")


def test_all_shows_the_rest(open_window):
    window = open_window(rows=24)
    window.enter("hint scorecard 12356", r"^Best: keep \d+, .*\n(  .*\n){4}Ends most often")
    window.enter("clear; hint scorecard 12356 --all", r"^score yahtzee(?s:.*)\d\nBest")


def test_a_tiny_window_keeps_a_working_prompt_and_toolbar(open_window):
    window = open_window(rows=6)
    window.press(f"rig 11123; yahtzee{ENTER}", r"^dice>\nYahtzee: 11123, 2 rerolls left")
    window.press(f"r{TAB}", r"^dice> r.*\n +r\w+ ")
    assert b"too small" not in window.raw and "┌".encode() not in window.raw


def test_no_color_turns_every_colour_off(open_window):
    window = open_window(NO_COLOR="1")
    window.press(f"rig 21; gutsy 20{ENTER}t{ENTER}", "Last 1")
    assert {cell.fg for row in window.screen.buffer.values() for cell in row.values()} == {
        "default"
    }


def test_a_recording_made_at_the_prompt_replays(open_window, folder):
    window = open_window(columns=60, rows=24)
    window.enter("coach on; record t.txt", "Recording")
    window.enter(
        "yahtzee full; hint; card; records; help; clear; save a; save; set dice manual", "manual."
    )
    window.press(f"chance{ENTER}", "^Faces of .*:$")
    for answer in ("card", "26345 ls", "fix 26344"):
        window.child.send(answer + ENTER)
    window.press("", r"large-straight 0(?s:.*)\nFaces of .*:$")
    window.enter("11111", "Round 3")
    window.enter("undo; record off", "fix FACES(?s:.*)Recorded")
    result = replay_file(folder / "t.txt")
    assert result.outcome == "passed", result.report


@pytest.mark.parametrize(
    ("setup", "board"),
    [
        ("addplayer Amy 20; addplayer Ben 25", "Wins in 10 games:  AMY 5  BEN 5\nLast game's"),
        ("addplayer Amy 99; addplayer Ben 25", "Wins in 10 games:  BEN 10  AMY 0\nLast game's"),
        ("new scorecard; addplayer Amy greedy", r"Last game's scores:  AMY \d+"),
    ],
)
def test_after_several_games_the_board_shows_the_wins(open_window, setup, board):
    window = open_window(rows=24)
    window.press(f"seed 0; {setup}; run 10 --show final{ENTER}", f"^dice>\n{board}")
    assert "Winner" not in window.text


def test_beside_the_board_a_roll_is_one_line(open_window):
    window = open_window(rows=24)
    window.press(f"rig 11666; yahtzee full{ENTER}", r"PLAYER: 11666. Reroll or score\?\ndice>\n┌")
    window.press("", "next: keep FACES, reroll LETTERS, score BOX")
    assert window.text.count("11666") == 2  # The other is in the command.


@pytest.mark.parametrize("names", ["Amy", "Amy Ben Cat Dan", "Amy Ben Cat Bartholomew-Fitzgerald"])
def test_the_cards_of_four_fit_24_rows_with_their_names(open_window, names):
    window = open_window(rows=24)
    window.press(f"rig 66655; yahtzee full {names}; clear{ENTER}", "└─ a")
    window.press(f"card{ENTER}", r"^dice> card\nUpper .*\nAMY .*\(18\)(?s:.*)dice>\n┌(?s:.*)next: ")
    for name in names.upper().split():
        assert len(re.findall(rf"(?m)^{name[:12]}.* 0$", window.text)) == 2


def test_erasing_the_board_never_clears_from_the_windows_corner(open_window):
    """Terminals such as tmux answer that by moving the board into the scrollback."""
    window = open_window(rows=24)
    window.press(f"yahtzee; clear{ENTER}", r"\Adice>\n┌")
    window.enter("seed", "^7$")
    assert window.raw.count(b"\x1b[J") == window.raw.count(b"\x1b[C\x1b[J") > 0
