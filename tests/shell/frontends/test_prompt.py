"""Editing, history, signals and odd terminals at the real prompt."""

import os
import re
import shlex
import signal
import subprocess
import time

import pytest
from helpers import DICESHELL, needs_terminal, posix_only
from window import CTRL_C, CTRL_D, CTRL_R, ENTER, RIGHT, TAB, UP, on_terminal

pytestmark = pytest.mark.slow


def test_the_first_session_with_tab(open_window):
    window = open_window(fresh=True)
    window.enter(f"ne{TAB}g{TAB}", "New table")
    window.enter(f"add{TAB}Amy 40; add{TAB}Ben 45", "Added Ben")
    window.enter("run 10", "Final Statistics for 10 Games")
    window.enter(f"sta{TAB}", r"dice> stats\nFinal Table")
    window.enter(f"y{TAB}", "WELCOME")
    window.enter(f"rer{TAB}ace", r"dice> reroll ace\nDice:")
    assert window.leave(f"quit{ENTER}") == 0


def test_the_menu_describes_each_choice(open_window):
    window = open_window()
    window.press(f"new {TAB}", r"gutsy +a race to 101.*\n +yahtzee +one hand")
    window.press(TAB, r"^dice> new gutsy$")


def test_the_toolbar_follows_the_game(open_window):
    window = open_window()
    window.press("", r"^No table \| seed 7 \| next: new gutsy")
    window.press(f"addplayer Amy human; addplayer Bot 20{ENTER}", "AMY human, BOT 20 .* next: run")
    window.press(f"rig 45; run; throw{ENTER}", r"^9 at stake.*\nseed 7 \| next: throw, hold")


def test_history_lasts_and_suggests(open_window):
    first = open_window(fresh=True)
    first.enter("addplayer Zebedee 33", "Added")
    first.enter("seed", "^7$")
    assert first.leave(CTRL_D) == 0
    second = open_window()
    second.press(UP, "^dice> seed$")
    second.press(CTRL_C, r"dice> seed\ndice>$")
    second.press("addp", "^dice> addplayer Zebedee 33$")
    assert second.screen.buffer[second.screen.cursor.y][12].fg != "default"
    second.enter(RIGHT, "Added Zebedee")
    second.press(f"{CTRL_R}see", "reverse-i-search.*seed")


def test_history_that_cannot_be_written_warns_once(open_window, folder):
    (folder / "blocked").touch()
    window = open_window(DICESHELL_STATE=str(folder / "blocked"))
    window.enter("rig 1", "1 face")
    window.enter("rig 2", "2 faces")
    assert window.text.count("warning: history") == 1


def test_ctrl_c_in_a_long_run_keeps_whole_games(open_window, shell):
    window = open_window(fresh=True)
    window.press(f"addplayer Amy 20; run 1e10{ENTER}", r"[1-9][\d.]*M/10.0G, .* games/s, .* left")
    games = int(
        window.press(CTRL_C, r"Stopped after ([\d,]+) games(?s:.*)\ndice>$")[1].replace(",", "")
    )
    assert "games/s" not in window.text
    window.enter("run 5 --show final", "Final Statistics")
    assert shell(f"seed 7; addplayer Amy 20; run {games + 5}") in window.text


def test_ctrl_c_leaves_a_dialogue(open_window):
    window = open_window()
    window.press(f"addplayer{ENTER}", "^Name:$")
    window.press(CTRL_C, r"Left the dialogue.\ndice>$")
    window.enter("players", "no table")


def test_pasted_lines_run_one_by_one(open_window):
    window = open_window()
    window.enter("\x1b[200~addplayer\nAmy\n20\nplayers\n\x1b[201~", "1 +AMY +20")


@pytest.mark.parametrize(("environment", "colour"), [({}, "red"), ({"NO_COLOR": "1"}, "default")])
def test_colour(open_window, environment, colour):
    window = open_window(**environment)
    window.enter("oops", "^error: unknown command")
    row = next(n for n, line in enumerate(window.screen.display) if line.startswith("error"))
    assert window.screen.buffer[row][0].fg == colour


def test_a_dumb_terminal_gets_no_escape_codes(open_window):
    window = open_window(fresh=True, TERM="dumb")
    window.enter("odds turn 20", "####")
    window.press(f"addplayer{ENTER}", "^Name:$")
    window.press(CTRL_C, r"^Name:.*\nLeft the dialogue.\ndice>$")
    assert b"\x1b" not in window.raw


def test_ctrl_c_at_a_plain_prompt_is_quiet_when_a_collection_is_due(open_window, folder):
    (folder / "sitecustomize.py").write_text("import gc\ngc.set_threshold(1)")
    window = open_window(fresh=True, TERM="dumb", PYTHONPATH=str(folder))
    window.press(f"addplayer{ENTER}", "^Name:$")
    window.press(CTRL_C, r"Left the dialogue.\ndice>$")
    window.press(CTRL_C, r"^dice>.*\n(?s:.*)dice>.*\n(?s:.*)dice>$")
    assert window.leave(CTRL_D) == 0
    assert "Traceback" not in window.text


@pytest.mark.parametrize("terminal", ["dumb", "xterm"])
def test_typed_bytes_that_are_not_utf_8_do_not_end_the_session(open_window, terminal):
    window = open_window(fresh=True, TERM=terminal, PYTHONIOENCODING="utf-8:strict")
    window.enter("addplayer Amy 20", "Added Amy")
    window.press(b"addplayer Zo\xe9 20\r", r"only printable characters\ndice>$")
    window.press(f"addplayer{ENTER}", "^Name:$")
    window.press(b"Ren\xe9e\r", "only printable characters\nName:$")
    window.press(f"Renée{ENTER}", "^Minimum number.*:$")
    window.enter("25", "Added Renée")
    window.enter("players", "1 +AMY +20")


def test_charts_fit_a_narrow_window(open_window):
    window = open_window(columns=30)
    window.enter("odds turn 20", r"^0 +0.6245  █+\n20 ")


def test_a_pasted_transcript_runs_its_commands_and_answers(open_window):
    window = open_window()
    lesson = (
        "dice> new gu<Tab>\nnew gutsy\n"
        "dice> addplayer Amy\nMinimum number to stop in a turn: 20\nAdded.\ndice> players\nSeat"
    )
    window.enter(f"\x1b[200~{lesson}\x1b[201~", "1 +AMY +20")
    assert "error" not in window.text


def test_ctrl_d_leaves_a_question_quietly(open_window):
    window = open_window()
    window.press(f"addplayer{ENTER}", "^Name:$")
    window.press(CTRL_D, r"Left the dialogue.\ndice>$")
    assert "error" not in window.text


@needs_terminal
def test_ctrl_z_suspends_and_fg_comes_back(folder):
    environment = os.environ | {"TERM": "xterm", "PS1": "ready$ "}
    with on_terminal(["bash", "--norc"], environment) as bash:
        for keys, expected in [
            (shlex.join([*DICESHELL, "--seed", "424242"]) + ENTER, "No table"),
            ("\x1a", "Stopped"),
            (f"fg{ENTER}", "No table"),
            (f"rig 66{ENTER}", "2 faces rigged"),
        ]:
            bash.send(keys)
            bash.expect_exact(expected)


def test_marks_are_sent_in_order_and_the_cursor_is_never_asked_for(open_window):
    window = open_window()
    window.enter("seed", "^7$")
    window.press("x", "^dice> x$")
    assert re.findall(rb"\x1b]133;(.)", window.raw) == [b"A", b"B", b"C", b"D", b"A", b"B"]
    assert b"\x1b[6n" not in window.raw


def test_a_console_that_would_print_marks_gets_none(open_window):
    window = open_window(TERM="linux")
    window.enter("seed", "^7$")
    assert b"133;" not in window.raw


def test_a_plain_prompt_refuses_a_cut_line_and_sees_the_saved_history(open_window):
    open_window().enter("rig 123", "3 faces")
    window = open_window(TERM="dumb")
    window.enter("rig " + "6" * 6000, "cuts lines off")
    window.enter("rig; history", r"No faces are rigged.\n +1 +rig 123")


def test_a_deleted_folder_is_named(open_window, folder, monkeypatch):
    (folder / "gone").mkdir()
    monkeypatch.chdir(folder / "gone")
    window = open_window(columns=200)
    (folder / "gone").rmdir()
    window.enter("save x.json", "folder .* has been deleted")


@pytest.mark.parametrize("terminal", ["dumb", "xterm"])
def test_holding_ctrl_c_prints_no_traceback(open_window, terminal):
    window = open_window(fresh=True, TERM=terminal)
    window.press(f"addplayer A 20; run 1e10{ENTER}", "games/s")
    for _ in range(300):
        window.child.send(CTRL_C)
        time.sleep(0.002)
    window.press("", r"dice>$")
    assert b"Traceback" not in window.raw and window.child.isalive()


@posix_only("only POSIX reports the signal that ended a process")
def test_ctrl_c_during_the_start_prints_no_traceback(folder):
    (folder / "argparse.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)")
    environment = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run([*DICESHELL, "-c", "seed"], env=environment, capture_output=True)
    assert (done.returncode, done.stderr) == (-signal.SIGINT, b"")


@pytest.mark.parametrize(
    "keys",
    ["\x0026345 ls\r", "\x1b26345 ls\r", "\x1d26345 ls\x1bOM", "\x1bOr6345\x1b[32;2uls\x1b[13;2u"],
)
def test_a_stray_key_spoils_no_digit(open_window, keys):
    window = open_window()
    window.press(f"set dice manual; yahtzee full{ENTER}", "for Player:$")
    window.press(keys, "^PLAYER: 26345, large-straight 40")


def test_the_toolbar_shows_the_mode_of_the_vi_keys(open_window):
    window = open_window()
    window.press(f"set keys vi{ENTER}", r"vi insert \|")
    window.press("\x1b", r"vi command \|")
