import json

import pytest
from helpers import Shell
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from diceshell.shell.frontends.completion import ShellCompleter

CHASE = 'strategy chase "turn >= 20 + (rival - own) / 4"'


@pytest.mark.slow
def test_a_save_with_strategies_plays_on(shell, folder):
    shell(f"addplayer Amy 20; save one; {CHASE}; addplayer Ben chase; run 3; save two")
    assert json.loads((folder / "one").read_text())["strategies"] == {}
    loaded = Shell(9)
    loaded("load two")
    assert loaded.state == shell.state
    assert loaded("run 5000; odds; best Amy") == shell("run 5000; odds; best Amy")


def test_a_seated_strategy_takes_its_new_rule(shell):
    shell('strategy v2 "turn >= 9"; addplayer Amy v2; addplayer Ben hold20; run; seed 1')
    shell('strategy v2 "turn >= 20"')
    assert shell.json("compare")["wins"][0][1] == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["pace", "hold7", "Optimal", "20", "a..b", "é"])
def test_names_that_would_be_misread_are_refused(shell, name):
    shell.refuses(f'strategy {name} "turn > 9"', "built-in|cannot name")


@pytest.mark.parametrize("start", ["addplayer Amy ch", "gutsy ch", "compare 20 ch", "strategy ch"])
def test_tab_offers_own_strategies(shell, start):
    shell(CHASE)
    found = ShellCompleter(shell.context).get_completions(Document(start), CompleteEvent())
    assert [each.text for each in found] == ["chase"]


@pytest.mark.slow
def test_best_admits_when_the_present_strategy_is_better(shell):
    text = shell("addplayer Amy hold25; addplayer Ben optimal; best Amy")
    assert text.endswith(
        "0.4876 of games.\nBut hold25, which AMY plays now, beats them all: it wins 0.5101.\n"
    )
    assert "But" not in shell("removeplayer Amy; addplayer Amy 25; best Amy")


def test_a_review_prices_each_wrong_choice(shell):
    shell("rig 66532; gutsy; t; t; t; h")
    ((mistake,),) = [player["mistakes"] for player in shell.json("review")["players"]]
    assert mistake == {
        "round": 1, "own": 0, "rival": 0, "turn": 20, "played": "hold", "best": "throw",
        "cost": pytest.approx(0.619183 - 0.618624, abs=1e-6), "kind": "held",
    }  # fmt: skip


def test_compare_names_the_strategy_that_nobody_beats(shell):
    assert shell.json("compare 10..40 --goal 100")["unbeaten"] == ["24"]
    *_, ranking, verdict = shell("compare 10..40 --goal 100").splitlines()
    assert ranking.startswith("The ranking is by mean chance against the others: 19 has")
    assert verdict == "Best head to head: 24, which nobody here beats."


def test_compare_names_every_strategy_of_an_even_pair(shell):
    text = shell('strategy mine "turn >= 25"; compare hold25 mine 20')
    assert text.endswith("Best head to head: hold25 and mine, which nobody here beats.\n")


@pytest.mark.parametrize(
    ("setup", "line", "cause"),
    [
        ("addplayer A 20; run", "review", "no human is seated"),
        ("new scorecard; addplayer A greedy", "review", "no human is seated"),
        ("addplayer A human", "review", "run starts a game"),
        (
            "strategy yes True; addplayer A yes",
            "odds",
            "lone player always wins.* yes need a rival",
        ),
        (f"{CHASE}; addplayer A 9; addplayer B chase; addplayer C 9", "odds", "own such as chase"),
    ],
)
def test_a_refusal_names_its_real_cause(shell, setup, line, cause):
    shell(setup)
    shell.refuses(line, cause)
