"""No line is silently taken for something else."""

import pytest
from helpers import DATA, run_cli, run_tool
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from window import CTRL_C, ENTER

from diceshell import DiceError
from diceshell.shell.frontends.completion import ShellCompleter, complete_word
from diceshell.shell.frontends.prompt import _BANNER
from diceshell.transcript.replay import replay_file

REAL = "set dice manual\n"


@pytest.mark.parametrize(
    ("script", "number"),
    [
        (f"{REAL}yahtzee full Amy Ben\nls 35\nchance 22\nquit\n", 3),
        (f"{REAL}yahtzee full Amy Ben\nls\nfix Amy ls 35\nchance 22\nquit\n", 4),
        (f"{REAL}yahtzee full Amy Ben\nls\nfix ss\nfours 13\nchance 22\nquit\n", 5),
        (f"{REAL}gutsy Amy Ben\n4 3 hold\n7\n5 hold\nquit\n", 4),
        (f"{REAL}play yahtzee\n1234\n12345\nquit\n", 3),
        ("addplayer\nAmy\ntwenty\n20\n", 3),
        ("rig 66612\nyahtzee full\nones\nretry\nkeep 9\nkeep 666\n", 5),
        ("addplayer Amy; rnu\n20\n", 1),
    ],
)
def test_a_refused_answer_stops_a_script_and_names_its_line(folder, script, number):
    (folder / "a.dice").write_text(script)
    done = run_tool("-f", "a.dice")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith(f"error: line {number} of a.dice: ")


@pytest.mark.parametrize(
    "script",
    ["play gutsy\nx\n1\n0\n1\n\nAmy\n0\n20\n", "play yahtzee\nxyz\nab\nkeep 9\nnone\n"],
)
def test_the_dialogues_ask_again_in_a_script(folder, script):
    (folder / "a.dice").write_text(script)
    done = run_tool("-f", "a.dice")
    assert done.returncode == 0 and done.stderr.count("error: ") >= 2


@pytest.mark.slow
def test_a_refused_answer_from_a_pipe_fails_and_its_recording_replays(folder):
    line = "set dice manual; yahtzee full Amy Ben"
    done = run_cli("--record", "t.txt", "-c", line, stdin=b"ls 35\nchance 22\nquit\n")
    assert done.returncode == 1 and "chance" not in done.stdout
    assert replay_file(folder / "t.txt").outcome == "passed"


def test_a_refused_answer_drops_the_rest_of_a_paste(open_window):
    window = open_window()
    paste = "\x1b[200~set dice manual\nyahtzee full Amy Ben\nls 35\nchance 22\n\x1b[201~"
    window.press(paste + ENTER, r"error: .*\nFaces of a b c d e for Amy:$")
    assert "chance 22" not in window.text.partition("error")[2]


@pytest.mark.parametrize(
    ("words", "players"),
    [
        ("Amy 20 Ben 25", {"Amy": "20", "Ben": "25"}),
        ("Amy 20, Ben 25 and Mary Ann pace", {"Amy": "20", "Ben": "25", "Mary Ann": "pace"}),
        ("Amy hold 20 Bot easy Cy human", {"Amy": "hold20", "Bot": "10", "Cy": "human"}),
        ("Player 1 20 Player 2 25", {"Player 1": "20", "Player 2": "25"}),
        ("Mary Ann 20", {"Mary Ann": "20"}),
        ("Player 2 20", {"Player 2": "20"}),
        ("50 Cent 20", {"50 Cent": "20"}),
        ("Mary Pace 20", {"Mary Pace": "20"}),
        ("Tom and Harold 20", {"Tom and Harold": "20"}),
        ('"Amy 20 Ben" 25', {"Amy 20 Ben": "25"}),
        ('Amy 20 "7" 25 "20 Tom" "30"', {"Amy": "20", "7": "25", "20 Tom": "30"}),
    ],
)
def test_addplayer_seats_everyone_on_its_line(shell, words, players):
    shell(f"addplayer {words}")
    assert dict(shell.state.session.players) == players


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("Amy 20 Ben 0", "risk factor must be"),
        ("Amy 20 amy 25", "already at the table"),
        ("Amy 20 Ben", "'Ben' has no strategy"),
        ("Amy optimul Ben 25", "did you mean optimal"),
        ("Amy Hard Ben 25", "could be a level"),
        ("20 Tom", "type addplayer Tom 20,"),
        ("easy Mary Ann", "type addplayer Mary Ann easy,"),
        ("20 Tom 25 Ben", "type addplayer Tom 20,"),
    ],
)
def test_addplayer_seats_nobody_if_anyone_is_refused(shell, words, message):
    shell.refuses(f"addplayer {words}", message)


def test_medium_is_a_level_and_a_count_of_players_is_no_name(shell):
    shell.refuses("yahtzee full 2 players", "as in yahtzee full Amy Ben")
    shell("gutsy medium")
    assert shell.state.session.players == [("Player", "human"), ("Computer", "20")]


def test_commands_and_scripts_run_in_the_order_given(folder):
    (folder / "a.dice").write_text("rig 2\n")
    done = run_tool("-c", "rig 1", "-f", "a.dice", "-c", "rig 3", "-f", "a.dice", "-c", "rig")
    assert (done.returncode, done.stdout) == (0, "1 2 3 2\n")
    done = run_tool("-c", "rnu", "-c", "rig")
    assert (done.returncode, done.stdout) == (1, "")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--seed", "1", "--seed", "2", "-c", "seed"],
        ["--record", "a.txt", "--record", "b.txt", "-c", "seed"],
        ["check", DATA / "logs" / "gutsy-tabbed.log", "--player", "Amy=20", "--player", "amy=25"],
        ["replay", ".", "-q", "--quiet"],
    ],
)
def test_no_repeated_option_drops_a_value(folder, arguments):
    done = run_tool(*arguments)
    assert done.returncode == 2 and "twice" in done.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("source -z", "unknown option '-z'"),
        ("gutsy Amy -vs easy", "did you mean --vs"),
        ('source "-z"', "cannot read -z"),
        ("rig 55126; yahtzee; keep 2 5s", "names no dice"),
        ("rig 55126; yahtzee; keep two fives", "names no dice"),
    ],
)
def test_what_could_be_misread_is_refused(shell, line, message):
    with pytest.raises(DiceError, match=message):
        shell(line)


@pytest.mark.parametrize(
    ("kept", "dice"),
    [("5s", "55444"), ("Fives", "55444"), ("the 5's and aces", "55144"), ("all sixes", "44446")],
)
def test_a_plural_keeps_every_such_die(shell, kept, dice):
    shell(f"rig 55126 4444; yahtzee; keep {kept}")
    assert "".join(map(str, shell.state.side_game.rolls.dice)) == dice


def test_a_name_that_is_like_a_command_is_no_typo(shell):
    shell("set dice manual; yahtzee full Amy Ron", "Ron 55512", "55512")
    assert "it is Amy's turn, and not Ron's" in shell.messages


def test_a_total_corrects_a_turn_that_was_typed_throw_by_throw(shell):
    shell("set dice manual; gutsy Amy Ben", "4")
    shell("throw", "3")
    shell("hold", "fix Amy bank 24", "5")
    assert list(shell.state.session.game.moves) == ["bank:24", "5"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('load "club n|"', 'load "club night.json" |'),
        ('load "cl|ub n" --force', 'load "club night.json" |--force'),
        ("new gu|ts", "new gutsy |"),
        ("ne| gutsy; run", "new |gutsy; run"),
        ("coach of|; run", "coach off |; run"),
        ("yahtzee |--vs easy", "yahtzee full |--vs easy"),
    ],
)
def test_tab_works_wherever_the_cursor_is(shell, folder, before, after):
    (folder / "club night.json").touch()
    document = Document(before.replace("|", ""), before.index("|"))
    buffer = Buffer(completer=ShellCompleter(shell.context), document=document)
    complete_word(buffer)
    assert f"{buffer.document.text_before_cursor}|{buffer.document.text_after_cursor}" == after


def test_a_pasted_tab_is_drawn_as_a_space(open_window):
    open_window().press("\x1b[200~addplayer\tAmy\x1b[201~", "^dice> addplayer Amy$")


def test_at_60_columns_the_banner_fits_and_a_question_says_how_to_leave(open_window):
    window = open_window(columns=60)
    assert "Try these in turn:" in window.text
    assert max(map(len, _BANNER.splitlines())) < 60
    for line in ("addplayer", "set dice manual; yahtzee full"):
        window.press(line + ENTER, "^Ctrl-C goes back")
        window.press(CTRL_C, r"^dice>$(?![\s\S]*Ctrl-C)")
