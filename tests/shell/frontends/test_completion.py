import pytest
from helpers import LINES, OPENINGS, Shell, windows_only
from hypothesis import given
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from diceshell.shell.frontends.completion import ShellCompleter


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


@windows_only("elsewhere a backslash is part of a name")
def test_a_path_goes_on_after_a_backslash(shell, folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "a.dice").touch()
    assert list(completions(shell, "source sub\\")) == [r"source sub\a.dice"]


def test_completion_offers_only_legal_boxes_with_their_points(shell):
    shell("rig 44444 44444; yahtzee full; score yahtzee")
    assert completions(shell, "score ") == {"score fours": "scores 20 + 100 Yahtzee bonus"}


@given(OPENINGS, LINES)
def test_half_typed_input_never_breaks_completion(opening, line):
    shell = Shell()
    shell(opening)
    for end in range(min(len(line), 40) + 1):
        assert all(completions(shell, line[:end]).values())


def test_an_empty_line_offers_commands_and_not_their_aliases(shell):
    offered = list(completions(shell, ""))
    assert offered[:4] == ["new", "addplayer", "run", "stats"]
    assert not {"t", "r", "h", "bank", "stop", "exit"} & set(offered)
    assert list(completions(shell, "ban")) == ["bank"]
