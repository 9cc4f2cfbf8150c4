import json

import pytest

from diceshell.dice import seeded_game
from diceshell.render.layout import Screen
from diceshell.shell.core.output import Output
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


@pytest.mark.slow
def test_estimates_say_so_and_use_none_of_the_tables_dice(shell):
    shell("new scorecard; addplayer Amy; addplayer Greg greedy; run; rig 6")
    before, odds = shell.state, shell.json("odds")
    assert not odds["exact"]
    assert shell.state == before
    assert [player["name"] for player in odds["players"]] == ["Amy", "Greg"]
    assert sum(player["win"] for player in odds["players"]) == pytest.approx(1)
    score = shell.json("odds score 300")
    assert score["mean"] == pytest.approx(shell.json("hint")["options"][0]["value"])
    assert score["at_least"] == pytest.approx(
        sum(p for n, p in score["scores"].items() if int(n) >= 300)
    )


def test_the_word_yahtzee_scores_five_alike(shell):
    assert "PLAYER: 66666, yahtzee 50" in shell("rig 66666 66666; yahtzee full; yahtzee")


def test_once_that_box_is_filled_it_deals_a_hand_and_tells_the_way_back(shell):
    assert "WELCOME" in shell("rig 66665 12345; yahtzee full; score yahtzee; yahtzee")
    assert "waits: reroll; reroll" in shell.messages
    shell("reroll; reroll")
    assert shell.state.is_playing("scorecard")


@pytest.mark.parametrize("rerolls", [1, 2])
def test_a_goal_that_scoring_makes_certain_is_scored(shell, rerolls):
    text = shell(f"hint scorecard 24556 --open chance --need 22 --rerolls {rerolls} --all")
    assert text.endswith("Best: score chance\n")
    assert "Points to come assume later play for the mean" in text


def judged(shell):
    mistakes = shell.json("review")["players"][0]["mistakes"]
    return [(mistake["played"], mistake["best"], mistake["rerolls"]) for mistake in mistakes]


@pytest.mark.parametrize(
    ("answers", "mistakes"),
    [
        (["44441 fours", "12345"], []),
        (["44441 ones", "12345"], [("score ones", "score fours", 0)]),
        (["44442 fours", "fix 44441", "12345"], []),
        (["44441 ones", "undo"], []),
        (["44441 e", "1 fours", "12345"], [("score fours", "reroll e", 1)]),
    ],
)
def test_with_real_dice_rerolls_are_judged_only_where_one_was_typed(shell, answers, mistakes):
    shell("set dice manual; yahtzee full", *answers)
    assert judged(shell) == mistakes


def test_final_dice_that_are_scored_at_the_prompt_or_corrected_cost_nothing(shell):
    shell("coach on; set dice manual; yahtzee full Amy; fours", "44441", "12345")
    assert "Coach:" not in shell.messages
    shell("fix Amy fours 44446")
    assert judged(shell) == []


@pytest.mark.parametrize("before_saving", ["", "set dice auto"])
def test_a_save_keeps_which_rolls_were_not_shown(shell, before_saving):
    shell(f"set dice manual; yahtzee full; {before_saving}; save a", "44441 fours", "12345")
    shell("load a; set dice auto")
    assert judged(shell) == []


@pytest.mark.parametrize(
    ("dice", "older_keys", "is_real"),
    [("manual", {}, True), ("auto", {"on_one_line": {"0": True}}, True), ("auto", {}, False)],
)
def test_whether_an_older_save_had_real_dice(shell, folder, dice, older_keys, is_real):
    shell(f"rig 44441 12345; yahtzee full; fours; set dice {dice}; save a")
    document = json.loads((folder / "a").read_text())
    del document["table"]["real_dice"]
    document["table"] |= older_keys
    (folder / "a").write_text(json.dumps(document | {"format": 2}))
    shell("load a")
    assert (judged(shell) == []) == is_real


def test_the_tables_of_all_fit_60_columns(shell, monkeypatch):
    shell("rig 11123 66661; yahtzee full; keep none; rig 12345; 3k")
    monkeypatch.setattr(Output, "screen", Screen(60, height=10))
    for line in ("review --all", "hint --all"):
        assert max(map(len, shell(line).splitlines())) <= 60
