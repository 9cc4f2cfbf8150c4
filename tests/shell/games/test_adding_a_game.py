"""The small game that docs/architecture.md describes works beside the others."""

import re
from typing import NamedTuple

import pytest
from helpers import ROOT

from diceshell.shell.commands import tables
from diceshell.shell.core.arguments import Arguments
from diceshell.shell.core.catalog import Game
from diceshell.shell.core.command import form
from diceshell.shell.core.context import Context
from diceshell.shell.games import GAMES


@pytest.fixture
def race(shell):
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    code = re.search(r"(?s)## Add a game.*?```py\n(.*?)```", page)[1]
    names = {each.__name__: each for each in (NamedTuple, form, Context, Arguments, Game)}
    exec(code, names)
    catalog = shell.context.catalog
    catalog.games["race"] = names["GAME"]
    catalog.commands["new"] = tables.new.with_form(names["GAME"].new)
    return shell


def test_new_takes_every_game():
    assert list(tables.new.form_words) == [game.name for game in GAMES]


def test_one_side_game_does_not_reset_another(race):
    race("new race; yahtzee")
    assert race.state.games_in_play == ["yahtzee", "race"]
    race("keep all; keep all")
    assert race.state.games_in_play == ["race"]
    race("yahtzee; new race")
    assert race.state.games_in_play == ["race", "yahtzee"]
    assert sum(race.state.side_results["yahtzee"]) == 1


def test_the_optional_parts_may_be_left_out(race):
    assert "Reach 20." in race("new race; rules")
    race.refuses("roll", "has no roll")
