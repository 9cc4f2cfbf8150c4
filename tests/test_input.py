"""How lines are read, and that no line can do harm."""

from contextlib import suppress

import pytest
from helpers import MOVES, OPENINGS, Shell
from hypothesis import given, settings
from hypothesis import strategies as st
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from diceshell import DiceError
from diceshell.common.numbers import parse_count
from diceshell.shell.command import Quit
from diceshell.shell.commands import command_table
from diceshell.shell.completion import ShellCompleter
from diceshell.shell.toolbar import toolbar_text
from diceshell.shell.words import as_typed, split_line

COMMANDS = command_table().by_name
KEYWORDS = "gutsy yahtzee scorecard full turn Amy human hold5 chance clear style"
OPTIONS = sorted({option.name for command in COMMANDS.values() for option in command.options})
WORDS = st.one_of(
    st.sampled_from(OPTIONS),
    st.sampled_from(KEYWORDS.split()),
    st.sampled_from(
        ["0", "1", "20", "-1", "1e999", "11666", "''", '"', "²", "٣", "9" * 5000, "~x", "."]
    ),
    st.text(st.characters(exclude_characters=";0123456789"), max_size=6),
)
# A recording is a service, not state, and has its own tests.
NAMES = st.sampled_from(sorted(set(COMMANDS) - {"record"}))
LINES = st.builds(
    lambda name, words: " ".join([name, *words]), NAMES | WORDS, st.lists(WORDS, max_size=4)
)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a b;c # d; e", [["a", "b"], ["c"]]),
        ("O'Brien C:\\games\\a.json x#y", [["O'Brien", "C:\\games\\a.json", "x#y"]]),
        ("\"a; #b\" “c d” ‘e f’ 'O'Neil Jr'", [["a; #b", "c d", "e f", "O'Neil Jr"]]),
        ('--csv="my file" --show=none ""', [["--csv", "my file", "--show", "none", ""]]),
    ],
)
def test_words(line, expected):
    assert [[word.text for word in words] for words in split_line(line)] == expected


@given(st.text("ab #;'’-", max_size=8))
def test_any_name_can_be_typed(name):
    assert [word.text for word in split_line(as_typed(name))[0]] == [name]


@pytest.mark.parametrize("text", ["1000000", "1,000,000", "1_000_000", "1e6", "1E+6", "10.0e5"])
def test_counts(text):
    assert parse_count(text, "it", 1, 10**9) == 10**6


@pytest.mark.parametrize("text", ["", "1,5", "1.000", "1e-1", "1.5e0", "_1", "nan", "²", "1e99999"])
def test_not_counts(text):
    with pytest.raises(DiceError):
        parse_count(text, "it", 1, 10**9)


@settings(max_examples=400)
@given(OPENINGS, st.lists(MOVES | LINES, max_size=8))
def test_no_line_raises_and_a_refused_command_changes_nothing(folder, opening, lines):
    shell = Shell(confined_to=folder)
    shell(opening)
    for line in lines:
        before = shell.state
        assert "seed" in toolbar_text(before, False, 30)
        try:
            with suppress(Quit):
                shell(line)
        except DiceError as error:
            assert shell.state == before
            assert "\n" not in str(error)


def test_input_that_ends_in_mid_dialogue_uses_no_dice(shell):
    shell("rig 123")
    shell.refuses("play yahtzee", "input ended")


def test_a_misspelt_rig_clear_is_explained_and_keeps_the_queue(shell):
    shell("rig 123")
    shell.refuses("rig claer", "did you mean clear")


def test_limits_on_lines_and_tables(shell):
    shell.refuses("rig " + "6" * 2**20, "1 MiB")
    shell("; ".join(f"addplayer P{n} 20" for n in range(100)))
    shell.refuses("addplayer", "at most 100 players")


def test_users_text_cannot_steer_the_terminal(shell):
    assert "\x1b" not in shell.attempt("help \x1b[2J")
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
        assert (shell.state.dice, shell.state.hands) == (before.dice, before.hands)
        assert (shell(move), shell.state) == (result, after)


def completions(shell, text):
    found = ShellCompleter(shell.context).get_completions(Document(text), CompleteEvent())
    return {text[: len(text) + c.start_position] + c.text: c.display_meta_text for c in found}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ADDP", ["addplayer"]),
        ("seed 1; new g", ["seed 1; new gutsy"]),
        ("run 10 --s", ["run 10 --show"]),
        ("run --show=f", ["run --show=final"]),
        ("addplayer Bob o", ["addplayer Bob optimal"]),
        ("removeplayer m", ['removeplayer "Mary Ann"']),
        ('best "Mary A', ['best "Mary Ann"']),
        ("set style ", ["set style standard", "set style classic"]),
        ("reroll ab ", ["reroll ab c", "reroll ab d", "reroll ab e"]),
        ("hint scorecard 11666 --open ones,ch", ["hint scorecard 11666 --open ones,chance"]),
        ("load my", ['load "my game.json"']),
        ("source su", ["source sub/"]),
        ("source ol", ['source "old games/']),
        ("run --csv sub/", ["run --csv sub/a.csv"]),
        ("run # --s", []),
    ],
)
def test_completion(shell, folder, text, expected):
    (folder / "sub").mkdir()
    (folder / "old games").mkdir()
    (folder / "sub" / "a.csv").touch()
    (folder / "my game.json").touch()
    shell("addplayer Mary Ann 20; yahtzee")
    found = completions(shell, text)
    assert list(found) == expected
    assert all(found.values())


def test_completion_offers_only_legal_boxes_with_their_points(shell):
    shell("rig 44444 44444; yahtzee full; score yahtzee")
    assert completions(shell, "score ") == {"score fours": "scores 20 + 100 Yahtzee bonus"}


@given(OPENINGS, LINES)
def test_half_typed_input_never_breaks_completion(opening, line):
    shell = Shell()
    shell(opening)
    for end in range(min(len(line), 40) + 1):
        assert all(completions(shell, line[:end]).values())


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
