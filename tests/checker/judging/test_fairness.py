from math import comb

import pytest

from diceshell.checker.judging.fairness import (
    BEYOND_DOUBT,
    FEWEST_DICE,
    FEWEST_THROWS,
    _tail,
    is_lopsided,
    stays_too_often,
)


def test_the_tail_is_exact():
    exact = sum(comb(60, hits) * 5 ** (60 - hits) for hits in range(30, 61)) / 6**60
    assert _tail(30, 60, 1 / 6) == pytest.approx(exact, rel=1e-9)


def test_the_fewest_dice_are_just_enough_to_fail():
    assert 3.0**-FEWEST_DICE < BEYOND_DOUBT
    assert [stays_too_often(n, n) for n in (FEWEST_DICE - 1, FEWEST_DICE)] == [False, True]


def test_the_fewest_throws_are_just_enough_to_miss_a_face():
    assert sum([23, 23, 23, 23, 22, 0]) == FEWEST_THROWS
    assert is_lopsided([23, 23, 23, 23, 22, 0])
    assert not is_lopsided([23, 23, 23, 22, 22, 0])


def test_one_face_that_falls_too_often_is_enough():
    assert is_lopsided([180, 84, 84, 84, 84, 84])
    assert not is_lopsided([140, 92, 92, 92, 92, 92])
