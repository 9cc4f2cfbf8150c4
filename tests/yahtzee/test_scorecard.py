from functools import cache, reduce
from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell import DiceError
from diceshell.dice import seeded_game
from diceshell.yahtzee import (
    BOXES,
    Table,
    box_points,
    optimal_mean,
    play_game,
    scorecard_hint,
    simulate,
)
from diceshell.yahtzee.boxes import parse_box
from diceshell.yahtzee.bulk import blocks
from diceshell.yahtzee.card import Position
from diceshell.yahtzee.solver import turn_values
from diceshell.yahtzee.solver.for_mean import reachable_states
from diceshell.yahtzee.solver.keeps import ALL_ROLLS
from diceshell.yahtzee.statistics import game_statistics, pool

HANDS = list(combinations_with_replacement(range(1, 7), 5))
RULES = ["forced", "free"]


def test_all_252_hands_in_every_box():
    assert len(HANDS) == 252
    for a, b, c, d, e in HANDS:
        dice, total = (c, a, e, b, d), a + b + c + d + e
        run = "".join(map(str, sorted(set(dice))))
        expected = [
            *(sum(die for die in dice if die == face) for face in range(1, 7)),
            total * (a == c or b == d or c == e),
            total * (a == d or b == e),
            25 * (a == b and d == e and a != e and c in (a, e)),
            30 * any(four in run for four in ("1234", "2345", "3456")),
            40 * (run in ("12345", "23456")),
            50 * (a == e),
            total,
        ]
        assert [box_points(box, dice) for box in BOXES] == expected


@pytest.mark.parametrize(
    ("typed", "box"),
    [
        ("Aces", "ones"),
        ("3k", "three-of-a-kind"),
        ("FULL HOUSE", "full-house"),
        ("y", "yahtzee"),
        ("three of", "three-of-a-kind"),
        ("threes", "threes"),
        ("4 of a kind", "four-of-a-kind"),
    ],
)
def test_box_names(typed, box):
    assert parse_box(typed) == box


@pytest.mark.parametrize(
    ("joker", "open_boxes", "expected"),
    [
        ("forced", ("ones", "fours", "full-house"), {"fours": 20}),
        ("forced", ("ones", "full-house", "chance"), {"full-house": 25, "chance": 20}),
        ("forced", ("ones", "twos"), {"ones": 0, "twos": 0}),
        (
            "free",
            ("ones", "fours", "large-straight"),
            {"ones": 0, "fours": 20, "large-straight": 0},
        ),
        ("free", ("ones", "large-straight"), {"ones": 0, "large-straight": 40}),
    ],
)
@pytest.mark.parametrize("bonus", [False, True])
def test_jokers(joker, open_boxes, expected, bonus):
    scores = Position(open_boxes, 0, bonus).scores((4,) * 5, joker)
    assert {score.box: score.points for score in scores} == expected
    assert {score.yahtzee_bonus for score in scores} == {100 * bonus}


def test_five_alike_is_no_joker_while_the_yahtzee_box_is_open():
    scores = Position(("full-house", "yahtzee")).scores((4,) * 5, "forced")
    assert [score.gain for score in scores] == [0, 50]


@pytest.mark.slow
@settings(max_examples=40)
@given(
    st.sets(st.sampled_from(BOXES), min_size=1),
    st.integers(0, 63),
    st.booleans(),
    st.sampled_from(RULES),
)
def test_the_solver_scores_as_the_card_does(boxes, upper, bonus, joker):
    position = Position(
        tuple(b for b in BOXES if b in boxes), upper, bonus and "yahtzee" not in boxes
    )
    future = np.random.default_rng(0).random(turn_values.STATES) * 60
    expected = [
        max(
            s.gain + future[turn_values.state_of(position.after(s))]
            for s in position.scores(roll, joker)
        )
        for roll in ALL_ROLLS
    ]
    values = turn_values.final_values(np.array([turn_values.state_of(position)]), future, joker)
    assert values[:, 0].tolist() == pytest.approx(expected)


def test_published_figures():
    assert optimal_mean() == pytest.approx(254.587729, abs=5e-7)
    assert optimal_mean(joker="free") == pytest.approx(254.589609, abs=5e-7)
    assert len(reachable_states()[0]) == 536_448
    opening = scorecard_hint((1, 1, 6, 6, 6), joker="free")[0]
    assert opening == ("reroll ab", pytest.approx(265.1155, abs=5e-5))
    second = scorecard_hint((1, 1, 3, 4, 6), rerolls=1, joker="free")[0]
    assert second == ("reroll abe", pytest.approx(245.1650, abs=5e-5))


@cache
def roll_value(position, joker, dice, rerolls):
    if not rerolls:
        scores = position.scores(dice, joker)
        return max(s.gain + keep_value(position.after(s), joker, (), 3) for s in scores)
    keeps = {keep for size in range(6) for keep in combinations(dice, size)}
    return max(keep_value(position, joker, keep, rerolls) for keep in keeps)


@cache
def throws(count):
    return [tuple(sorted(faces)) for faces in product(range(1, 7), repeat=count)]


@cache
def keep_value(position, joker, keep, rolls):
    """Brute force: try every way in which the other dice can fall."""
    if not position.open:
        return 0
    falls = throws(5 - len(keep))
    return sum(
        roll_value(position, joker, tuple(sorted(keep + f)), rolls - 1) for f in falls
    ) / len(falls)


@pytest.mark.parametrize("joker", RULES)
@pytest.mark.parametrize(
    "position",
    [
        Position(("fours", "large-straight"), 51, True),
        Position(("ones", "yahtzee"), 60),
        Position(("twos", "full-house"), 20),
    ],
)
def test_endgames_against_brute_force(position, joker):
    for dice, rerolls in [((4, 4, 4, 4, 4), 0), ((1, 2, 4, 4, 5), 1), ((1, 1, 2, 2, 6), 2)]:
        boxes, upper, bonus = position
        best, *_ = scorecard_hint(
            dice, rerolls=rerolls, open_boxes=boxes, upper=upper, bonus=bonus, joker=joker
        )
        assert best.value == pytest.approx(roll_value(position, joker, dice, rerolls), abs=1e-9)


@pytest.mark.parametrize(
    "position",
    [{"upper": 1}, {"bonus": True}, {"open_boxes": []}, {"open_boxes": BOXES[:5], "upper": 7}],
)
def test_impossible_positions_are_refused(position):
    with pytest.raises(DiceError):
        scorecard_hint((1, 1, 6, 6, 6), **position)


@pytest.mark.slow
@pytest.mark.parametrize("joker", RULES)
def test_bulk_plays_the_same_games(joker, monkeypatch):
    monkeypatch.setattr(blocks, "BATCH", 16)
    table = Table({"Opal": "optimal", "Greg": "greedy", "Otto": "optimal", "B": "beginner"}, joker)
    plain = reduce(
        pool, (game_statistics(play_game(table, seeded_game(9, n))) for n in range(5, 105))
    )
    assert all(record.yahtzee_bonuses for record in plain.players)
    assert simulate(table, 100, seed=9, first=5) == plain


@pytest.mark.slow
def test_optimal_play_lands_around_the_published_figures():
    games = 20_000
    (record,) = simulate(Table({"Opal": "optimal"}, "free"), games, seed=1).players
    assert abs(record.mean - 254.589609) < 1.96 * 59.61 / games**0.5
    assert record.sd == pytest.approx(59.61, abs=1.5)
    assert sorted(record.scores.elements())[games // 2] == pytest.approx(248, abs=1)
    assert record.upper_bonuses / games == pytest.approx(0.6812, abs=0.0065)
