"""How lines are read, and that no line can do harm."""

from contextlib import suppress

import pytest
from helpers import LINES, MOVES, OPENINGS, Shell
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell import DiceError
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.frontends.panel import toolbar_rows


@pytest.mark.slow
@settings(max_examples=400)
@given(OPENINGS, st.lists(MOVES | LINES, max_size=8))
def test_no_line_raises_and_a_refused_command_changes_nothing(folder, opening, lines):
    shell = Shell(confined_to=folder)
    shell(opening)
    for line in lines:
        before = shell.state
        assert "next: " in toolbar_rows(shell.context, 30, False, False)[-1]
        try:
            with suppress(Quit):
                shell(line)
        except DiceError as error:
            # A dialogue that the input leaves keeps the rolls that it has shown.
            assert shell.state == before or "the input ended" in str(error)
            assert "\n" not in str(error)


def test_input_that_ends_in_mid_dialogue_leaves_the_hand_open(shell):
    assert "input ended" in shell.attempt("rig 12346; play yahtzee")
    assert shell.state.side_game.rolls.dice == (1, 2, 3, 4, 6)


def test_a_misspelt_rig_clear_is_explained_and_keeps_the_queue(shell):
    shell("rig 123")
    shell.refuses("rig claer", "did you mean clear")


def test_limits_on_lines_and_tables(shell):
    shell.refuses("rig " + "6" * 2**20, "1 MiB")
    shell("; ".join(f"addplayer P{n} 20" for n in range(100)))
    shell.refuses("addplayer", "at most 100 players")


def test_users_text_cannot_steer_the_terminal(shell):
    assert "unknown command '\ufffd[2J'" in shell.attempt("help \x1b[2J")
    shell.refuses("addplayer A\x1b[31m 20", "printable")


@given(OPENINGS, st.lists(MOVES, max_size=6), MOVES)
def test_undo_restores_everything_and_the_same_move_brings_the_same_dice(opening, earlier, move):
    shell = Shell()
    for line in (opening, *earlier):
        shell.attempt(line)
    if move.split()[0] not in ("throw", "hold", "reroll", "score"):
        move = "reroll ace"
    before = shell.state
    result = shell.attempt(move)
    if not result.startswith("error"):
        after = shell.state
        shell("undo")
        assert (shell.state.dice, shell.state.side_results) == (
            before.dice,
            before.side_results,
        )
        assert (shell(move), shell.state) == (result, after)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("hint --for full house", "--for; write full-house"),
        ("hint yahtzee 11623 --for Three of a kind", "--for; write three-of-a-kind"),
        ("hint scorecard 11666 --open ones,large straight,chance", "--open; write large-straight"),
    ],
)
def test_a_name_split_by_a_space_is_explained(shell, line, advice):
    shell("yahtzee")
    shell.refuses(line, advice)


def test_source_nests_exactly_16_deep(shell, folder):
    for depth in range(17):
        (folder / f"{depth}.dice").write_text(f"source {depth - 1}.dice" if depth else "seed")
    assert shell("source 15.dice") == "0\n"
    shell.refuses("source 16.dice", "16 deep")
