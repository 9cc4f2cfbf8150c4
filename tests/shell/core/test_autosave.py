"""An unfinished game survives however the shell ends."""

import os
import signal
import time

import pytest
from helpers import Shell, person
from window import CTRL_D, ENTER

from diceshell.shell.core.autosave import Autosave
from diceshell.shell.core.exceptions import Declined


@pytest.mark.slow
@pytest.mark.parametrize("ending", [CTRL_D, f"quit{ENTER}", "SIGHUP", "SIGKILL"])
def test_resume_carries_on_exactly(open_window, ending):
    first = open_window(fresh=True)
    first.enter("yahtzee full; reroll ab; chance", "Round 2")
    if ending.startswith("SIG"):
        first.child.process.send_signal(signal.Signals[ending])
        first.leave("")
    else:
        assert first.leave(ending) == 0
    second = open_window(start=r"type resume .*\n.* round 2(?s:.*)dice>$")
    second.enter("resume; undo; clear; reroll ace", "roll 3")
    unbroken = person(7)
    unbroken("yahtzee full; reroll ab")
    assert unbroken("reroll ace") in second.text


def shell_in(folder, line="seed"):
    shell = Shell()
    shell.context.autosave = Autosave(folder, shell.context.snapshot, shell.out.warn)
    shell(line)
    shell.context.save_progress()
    return shell


def close(shell):
    shell.context.autosave._description.close()


def test_two_shells_keep_their_own_games(folder):
    amy, ben = (shell_in(folder, f"yahtzee full {name}; chance") for name in ("Amy", "Ben"))
    shell_in(folder).refuses("resume", "open in another shell")
    close(amy), close(ben)
    resumed = [shell_in(folder, "resume") for _ in range(2)]
    assert {shell.state.session.table.names for shell in resumed} == {("Amy",), ("Ben",)}
    for shell in resumed:
        shell("new gutsy")
        shell.context.save_progress()
    assert list(folder.iterdir()) == []


def test_untouched_games_neither_pile_up_nor_displace_played_ones(folder):
    for number in range(12):
        close(shell_in(folder, f"rig 22; gutsy P{number} --vs 20; t"))
    for _ in range(12):
        close(shell_in(folder, "rig 2; gutsy easy"))
    assert len(list(folder.glob("*.json"))) == 12 + 1
    shell = shell_in(folder, "resume")
    assert shell.state.session.table.names[0] != "Player"
    assert "11 more games waiting" in shell.messages
    close(shell)


def test_resume_names_the_other_games_and_takes_one_by_its_player(folder):
    for names in ('Cat "Mary Ann"', "Amy Ben"):
        close(shell_in(folder, f"yahtzee full {names}; chance"))
    shell = shell_in(folder)
    shell.refuses("resume Dan", "no waiting game has a player 'Dan'")
    shell("resume mary ann")
    assert shell.state.session.table.names == ("Cat", "Mary Ann")
    assert "1 more game waiting, for resume NAME:\n  Scorecard: round 1, BEN" in shell.messages
    close(shell)


def test_a_damaged_game_is_set_aside(folder):
    close(shell_in(folder, "yahtzee full"))
    next(folder.glob("*.json")).write_text("{")
    shell_in(folder).refuses("resume", "kept as .*unreadable")
    shell_in(folder).refuses("resume", "no game is waiting")


@pytest.mark.slow
def test_an_unwritable_folder_warns_once_and_then_quit_asks(open_window, folder):
    (folder / "state").mkdir(parents=True)
    (folder / "state" / "games").touch()
    window = open_window(rows=60, fresh=True)
    window.enter("rig 2222; gutsy 20; t; t", "=6")
    assert window.text.count("not saved as you play") == 1
    window.press(f"quit{ENTER}", "Discard the game")
    window.enter("n", "goes on")
    window.enter("save mine.json", "Saved")
    assert window.leave(f"quit{ENTER}") == 0


def test_resume_takes_the_newest_game_first(folder):
    for seconds, name in ((2, "Ben"), (3, "Cat"), (1, "Amy")):
        earlier = set(folder.glob("*.json"))
        close(shell_in(folder, f"yahtzee full {name}; chance"))
        (save,) = set(folder.glob("*.json")) - earlier
        os.utime(save, (seconds, seconds))
    shells = [shell_in(folder, "resume") for _ in range(3)]
    assert [shell.state.session.table.names[0] for shell in shells] == ["Cat", "Ben", "Amy"]
    for shell in shells:
        close(shell)


def test_resume_says_when_the_game_is_this_shells_own(folder):
    shell = shell_in(folder, "yahtzee full")
    shell.refuses("resume", "this shell is playing")
    close(shell)


def test_resume_keeps_own_rules_and_asks_before_it_replaces_games(folder):
    close(shell_in(folder, 'strategy both "turn > 9"; rig 2; gutsy both'))
    shell = shell_in(folder, 'strategy mine "turn > 7"; strategy both "turn > 8"')
    shell("addplayer A 20; run 500")
    shell.interactive, before = True, shell.state
    with pytest.raises(Declined):
        shell("resume", "n")
    assert shell.state is before
    shell("resume", "y")
    assert shell.state.strategies == {"mine": "turn > 7", "both": "turn > 9", "both-2": "turn > 8"}
    assert "yours is now both-2" in shell.messages
    close(shell)


def test_a_game_of_real_dice_is_played_as_soon_as_dice_are_typed(folder):
    for _ in range(2):
        shell = shell_in(folder)
        shell.attempt("set dice manual; yahtzee full", "12346")
        shell.context.save_progress()
        close(shell)
    close(shell_in(folder, "rig 2; gutsy easy"))
    assert len(list(folder.glob("*.json"))) == 3


def test_the_folder_is_made_with_its_parents(folder):
    games = folder / "state" / "games"
    close(shell_in(games, "yahtzee full Amy; chance"))
    resumed = shell_in(games, "resume")
    close(resumed)
    assert resumed.state.session.table.names == ("Amy",)


def test_only_drafts_over_an_hour_old_are_deleted(folder):
    for minutes in (0, 59, 61):
        draft = folder / f".{minutes}.part"
        draft.touch()
        written = time.time() - 60 * minutes
        os.utime(draft, (written, written))
    close(shell_in(folder, "yahtzee full"))
    assert {path.name for path in folder.glob(".*.part")} == {".0.part", ".59.part"}


@pytest.mark.parametrize("settings", [["on"], ["on", "off"]])
def test_the_coach_is_resumed_as_it_was_last_set(folder, settings):
    first = shell_in(folder, "yahtzee full; chance")
    for setting in settings:
        first(f"coach {setting}")
        first.context.save_progress()
    close(first)
    resumed = shell_in(folder, "resume")
    close(resumed)
    assert resumed.context.coaching == (settings[-1] == "on")


def test_a_save_without_its_description_is_named(folder):
    close(shell_in(folder, "yahtzee full; chance"))
    next(folder.glob("*.txt")).unlink()
    shell_in(folder).refuses("resume", r"cannot resume .*json: .*; try load")
