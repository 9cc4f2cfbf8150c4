from collections import Counter
from itertools import product

import pytest

from diceshell import DiceError
from diceshell.yahtzee import (
    Hand,
    best_hand,
    hand_hint,
    hand_odds,
    n_of_a_kind,
    num_pairs,
    roll_all_dice,
    roll_these_again,
    tally,
)

SHAPES = ["11111", "2111", "221", "311", "41", "32", "5"]


def test_all_7776_rolls_are_ranked_rightly():
    ranks = Counter()
    for dice in product(range(1, 7), repeat=5):
        shape = "".join(map(str, sorted(Counter(dice).values(), reverse=True)))
        assert best_hand(dice) == SHAPES.index(shape)
        ranks[best_hand(dice)] += 1
    assert [ranks[hand] for hand in Hand] == [720, 3600, 1800, 1200, 150, 300, 6]


def test_the_taught_functions():
    dice = roll_all_dice(iter([4, 4, 4, 4, 2]))
    assert tally(dice) == (0, 1, 0, 4, 0, 0)
    assert n_of_a_kind(dice, 4)
    assert not n_of_a_kind(dice, 3)
    assert num_pairs(dice) == 0
    assert roll_these_again(dice, "E, a A", iter([1, 6])) == (1, 4, 4, 4, 6)


@pytest.mark.parametrize("dice", [(1, 2, 3, 4), (1, 2, 3, 4, 7), "12345"])
def test_only_five_faces_make_a_hand(dice):
    with pytest.raises(DiceError):
        best_hand(dice)


def test_exact_figures():
    odds = hand_odds()
    assert odds.or_better[Hand.YAHTZEE] == pytest.approx(0.046029, abs=5e-7)
    assert odds.or_better[Hand.FULL_HOUSE] == pytest.approx(0.366145, abs=5e-7)
    assert odds.mean_rank == pytest.approx(3.560289, abs=5e-7)
    assert [round(p * 7776) for p in odds.first_roll.values()] == [
        720,
        3600,
        1800,
        1200,
        150,
        300,
        6,
    ]
    assert hand_hint((1, 1, 6, 2, 3)).options[0] == (
        "reroll cde",
        pytest.approx(3.312243, abs=5e-7),
    )


@pytest.mark.slow
@pytest.mark.parametrize("dice", [(1, 1, 6, 2, 3), (5, 5, 5, 5, 2), (1, 2, 3, 4, 5)])
def test_the_last_reroll_against_brute_force(dice):
    options = hand_hint(dice, rerolls=1).options
    kept = set()
    for action, value in options:
        letters = action.removeprefix("reroll").strip()
        throws = product(range(1, 7), repeat=len(letters))
        ranks = [best_hand(roll_these_again(dice, letters, iter(faces))) for faces in throws]
        assert value == pytest.approx(sum(ranks) / len(ranks))
        kept.add(tuple(sorted(d for x, d in zip("abcde", dice, strict=True) if x not in letters)))
    assert len(kept) == len(options) == {(1, 1): 24, (5, 5): 10, (1, 2): 32}[dice[:2]]


@pytest.mark.parametrize("aim", [None, Hand.FULL_HOUSE])
def test_the_final_hands_add_up_to_the_best_value(aim):
    options, chances = hand_hint((2, 2, 3, 5, 6), aim=aim)
    worth = sum(p * (hand if aim is None else hand >= aim) for hand, p in chances.items())
    assert (sum(chances.values()), worth) == pytest.approx((1, options[0].value))
