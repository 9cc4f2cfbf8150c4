import pytest

from diceshell.dice import seeded_game
from diceshell.yahtzee import (
    Table,
    optimal_mean,
    play_game,
)


@pytest.mark.parametrize(
    ("show", "turns", "cards"),
    [("rounds", 13, 13), ("turns", 13, 1), ("games", 0, 1), ("final", 0, 0)],
)
def test_show_levels(shell, show, turns, cards):
    text = shell(f"new scorecard; addplayer Greg greedy; run --show {show}")
    assert (text.count("GREG: "), text.count("Upper total")) == (turns, cards)


def test_a_tie_is_shared(shell):
    shell(f"new scorecard; addplayer A greedy; addplayer B greedy; rig {'6' * 400}")
    assert "Tie: A & B" in shell("run --csv tie.csv")
    assert [player["wins"] for player in shell.json("stats")["players"]] == [0.5, 0.5]


def test_following_the_coach_loses_nothing_and_plays_as_optimal_does(shell):
    shell("yahtzee full")
    while shell.state.session.game:
        shell(shell.json("hint")["options"][0]["action"])
    (review,) = shell.json("review")["players"]
    (card,) = play_game(Table({"Opal": "optimal"}), seeded_game(0))
    assert shell.json("card")["players"][0]["boxes"] == card.boxes
    assert (review["mistakes"], review["choices"], review["expected"]) == ([], 0, card.total)
    assert review["luck"] == pytest.approx(card.total - optimal_mean())


def test_review_values_a_reroll_by_the_faces_it_keeps(shell):
    shell("rig 66612; yahtzee full")
    values = {option["action"]: option["value"] for option in shell.json("hint")["options"]}
    shell("reroll ade")
    (mistake,) = shell.json("review")["players"][0]["mistakes"]
    assert mistake["cost"] == pytest.approx(values["reroll de"] - values["reroll cde"])


def test_estimates_say_so_and_use_none_of_the_tables_dice(shell):
    shell("new scorecard; addplayer Amy; addplayer Greg greedy; run; rig 6")
    before, odds = shell.state, shell.json("odds")
    assert (odds["exact"], shell.state) == (False, before)
    assert [player["name"] for player in odds["players"]] == ["Amy", "Greg"]
    assert sum(player["win"] for player in odds["players"]) == pytest.approx(1)
    score = shell.json("odds score 300")
    assert score["mean"] == pytest.approx(shell.json("hint")["options"][0]["value"])
    assert score["at_least"] == pytest.approx(
        sum(p for n, p in score["scores"].items() if int(n) >= 300)
    )
