"""Games that are printed from the bulk engine are those that the plain engine would print."""

import re

import pytest
from helpers import Shell

from diceshell.shell.games.scorecard import automatic

TABLE = "new scorecard; addplayer Zoë optimal; addplayer 李 greedy; addplayer Bea beginner"


@pytest.mark.slow
@pytest.mark.parametrize("style", ["standard", "classic"])
def test_printed_cards_are_the_same_to_the_byte(folder, monkeypatch, style):
    def printed():
        run = "run 2; run 24 --show games --csv g.csv --force; card; stats --json"
        return Shell(5)(f"set style {style}; {TABLE}; {run}"), (folder / "g.csv").read_bytes()

    monkeypatch.setattr(automatic, "_CARDS_PRINTED_AT_ONCE", 30)
    in_bulk = printed()
    monkeypatch.setattr(automatic, "_FEWEST_BULK_GAMES", 100)
    assert in_bulk == printed()
    assert re.search("Upper bonus +35", in_bulk[0]) and re.search("Yahtzee bonus .*100", in_bulk[0])


@pytest.mark.parametrize("show", ["turns", "rounds"])
def test_every_turn_of_a_long_run_is_printed(show):
    printed = Shell()(f"new scorecard; addplayer Amy greedy; run 11 --show {show}")
    assert printed.count("AMY: ") == 11 * 13


def test_ctrl_c_keeps_every_game_that_was_printed(monkeypatch):
    shell = Shell(5)
    shell("new scorecard; addplayer Amy greedy")
    shell.interrupt_after("Game 30\n")
    monkeypatch.setattr(automatic, "_CARDS_PRINTED_AT_ONCE", 20)
    with pytest.raises(KeyboardInterrupt):
        shell("run 90 --show games")
    printed = shell.out.results.getvalue().count("Final score")
    assert 30 <= printed == shell.state.session.statistics.games < 90
