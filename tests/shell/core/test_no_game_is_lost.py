"""However the shell ends, and at whichever question, `resume` has every move that was accepted."""

import re
import signal
from contextlib import suppress

import pytest
from helpers import ROOT, Shell, person
from window import CTRL_D, ENTER

from diceshell.shell.core.autosave import Autosave
from diceshell.shell.tables import stepwise

REAL = "set dice manual; "
SCORECARD = "rig 11123 22213; yahtzee full Ann Bob; ones"
SCORECARD_MOVES = "abcde=11123 ones abcde=22213"

# Each question: a line that leads to it, the answers before it, its text, and the moves to keep.
QUESTIONS = {
    "first roll": (
        REAL + "yahtzee full Ann Bob",
        ["11123 ones", "22213 twos"],
        "Faces of a b c d e for Ann",
        "abcde=11123 ones abcde=22213 twos",
    ),
    "very first roll": (REAL + "yahtzee full Ann", [], "Faces of a b c d e for Ann", ""),
    "reroll": (REAL + "yahtzee full Ann", ["11123 de"], "Faces of d e for Ann", "abcde=11123"),
    "after the prompt": (
        f"{REAL}{SCORECARD}; twos",
        ["33312 threes"],
        "Faces of a b c d e for Bob",
        f"{SCORECARD_MOVES} twos abcde=33312 threes",
    ),
    "after a command": (
        REAL + "yahtzee full Ann Bob",
        ["11123 ones", "fix 11124", "22213 twos", "card"],
        "Faces of a b c d e for Ann",
        "abcde=11124 ones abcde=22213 twos",
    ),
    "throw": (REAL + "gutsy Ann Bob", ["4 3 hold", "5 1"], "Face thrown for Ann", "4 3 hold 5 1"),
    "computer's throw": (
        REAL + "gutsy 20",
        ["4 hold", "5"],
        "Face thrown for Computer",
        "4 hold 5",
    ),
    "hand's faces": (
        f"{REAL}{SCORECARD}; new yahtzee",
        [],
        "Faces of a b c d e: ",
        SCORECARD_MOVES,
    ),
    "hand's reroll": (f"{SCORECARD}; play yahtzee", ["ab"], "Which to roll", SCORECARD_MOVES),
    "name": (f"{SCORECARD}; addplayer", [], "Name", SCORECARD_MOVES),
    "risk factor": ("rig 45; gutsy 20; t; addplayer Cat", [], "Minimum number", "4 5"),
    "retry": (f"{SCORECARD}; retry", ["keep 9"], "Your move", SCORECARD_MOVES),
    "discard": (f"{SCORECARD}; new gutsy", [], "Discard the game", SCORECARD_MOVES),
    "players": (f"{SCORECARD}; play gutsy", ["y"], "number of players", SCORECARD_MOVES),
    "games": (f"{SCORECARD}; play gutsy", ["y", "2"], "number of games", SCORECARD_MOVES),
    "dialogue's name": (f"{SCORECARD}; play gutsy", ["y", "1", "1"], "Name", SCORECARD_MOVES),
    "dialogue's risk": (
        f"{SCORECARD}; play gutsy",
        ["y", "1", "1", "Cat"],
        "Minimum number",
        SCORECARD_MOVES,
    ),
}


class Killed(BaseException):
    """Stands for a signal after which the shell does nothing more."""


ENDINGS = {
    "hang-up": OSError("input/output error"),
    "end of input": None,
    "fault": ZeroDivisionError(),
    "kill": Killed(),
}


def keeping_games(shell, folder):
    shell.interactive = True
    shell.context.autosave = Autosave(folder, shell.context.snapshot, shell.out.warn)
    return shell


def end(shell, line, answers, ending):
    """Run a line up to an ending, and then do what the prompt does on its way out."""
    with suppress(Exception, Killed):
        shell(line, *answers, ending)
    if not isinstance(ending, Killed):
        shell.context.save_progress()
    shell.context.autosave._description.close()


def saved_game(folder):
    (save,) = folder.glob("*.json")
    shell = Shell()
    shell(f"load {save}")
    return shell.state


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("question", QUESTIONS)
def test_every_question_keeps_the_accepted_moves(folder, question, ending):
    line, answers, text, moves = QUESTIONS[question]
    shell = keeping_games(person(), folder)
    end(shell, line, answers, ENDINGS[ending])
    assert text in shell.last_question
    assert " ".join(saved_game(folder).session.game.moves) == moves


def test_a_new_question_must_be_added_above():
    sources = (path.read_text("utf-8") for path in (ROOT / "diceshell").rglob("*.py"))
    calls = re.findall(r"\b(?:ask|confirm)\(\s*(?:self\._)?context,", "".join(sources))
    # The question of `resume` has its own test below. Two are asked by `grade`, which runs only
    # on the command line, where there is no game to lose.
    assert len(calls) == 13


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_resumed_game_survives_both_questions_of_resume(folder, ending):
    line, answers, _, moves = QUESTIONS["first roll"]
    end(keeping_games(person(), folder), line, answers, None)
    declining = keeping_games(person(), folder)
    with suppress(Exception, Killed):
        declining("addplayer A 20; run; resume", ENDINGS[ending])
    assert "Discard this table" in declining.last_question
    end(keeping_games(person(), folder), "resume", [], ENDINGS[ending])
    assert " ".join(saved_game(folder).session.game.moves) == moves


def test_a_fault_in_the_rivals_turn_keeps_the_move_before_it(monkeypatch):
    shell = person()
    shell("rig 45; gutsy 20; t")
    monkeypatch.setattr(stepwise, "play_on", None)
    with pytest.raises(TypeError):
        shell("hold")
    assert list(shell.state.session.game.moves) == ["4", "5", "hold"]


def test_a_kill_while_a_rule_is_being_changed_keeps_the_old_rule(folder):
    shell = keeping_games(person(), folder)
    end(shell, 'strategy my "turn > 9"; rig 2; gutsy my; strategy my "turn > 3"', [], Killed())
    assert saved_game(folder).strategies == {"my": "turn > 9"}


def test_in_a_script_too_a_failed_command_keeps_the_accepted_moves(shell):
    assert "the input ended" in shell.attempt(REAL + "yahtzee full Ann Bob", "11123 ones")
    assert list(shell.state.session.game.moves) == ["abcde=11123", "ones"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["closed window", "SIGTERM", "SIGKILL", "Ctrl-D"])
def test_a_real_terminal_that_ends_at_a_question(open_window, ending):
    first = open_window(fresh=True)
    first.press(f"coach on; {REAL}yahtzee full Ann Bob{ENTER}", "for Ann:$")
    first.press(f"11123 ones{ENTER}", "for Bob:$")
    first.press(f"22213 twos{ENTER}", r"Total 6\n.*for Ann:$")
    if ending == "closed window":
        first.child.hang_up()
    elif ending == "Ctrl-D":
        first.press(CTRL_D, r"\ndice>$")
        first.leave(CTRL_D)
    else:
        first.child.process.send_signal(signal.Signals[ending])
    first.child.process.wait()
    second = open_window(start=r"type resume .*\n.* round 2, ANN \| ANN 3, BOB 6\ndice>$")
    second.press(f"resume{ENTER}", r"The coach is on.\nFaces of .* for Ann:$")
    second.press(f"66666 twos{ENTER}", "Coach: that cost")


def test_the_coach_comes_back_only_if_it_was_on(folder):
    for last_word in ("on", "off"):
        shell = keeping_games(person(), folder)
        end(shell, f"coach on; {SCORECARD}; coach {last_word}; addplayer", [], None)
        resumed = keeping_games(person(), folder)
        assert resumed("resume; coach").endswith(f"coach {last_word}\n")
        resumed("new gutsy", "y")
        resumed.context.save_progress()
