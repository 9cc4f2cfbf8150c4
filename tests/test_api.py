"""The Python API answers natural calls, and refuses anything else with DiceError."""

import inspect
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import pytest
from helpers import table_of

from diceshell import DiceError, dice, gutsy, yahtzee

PAIR, ROLL = table_of(20, 25), (1, 1, 6, 2, 3)
GREEDY = yahtzee.Table({"Greg": "greedy"})
COUNTS = gutsy.simulate(PAIR, 1, seed=0)
GOOD = {
    "dice": ROLL, "faces": [1, 2, 3, 4, 5], "seed": 0, "games": 1, "risk": 20, "seat": 0, "n": 2,
    "own": 0, "rival": 0, "turn": 5, "letters": "ab", "box": "chance", "second": COUNTS,
    "turns": list(gutsy.play_game(PAIR, dice.seeded_game(0))), "strategies": [20, 25],
    "standings": [yahtzee.Standing(9, ["chance"], dice=ROLL), yahtzee.Standing(30, [])],
}  # fmt: skip
JUNK = [None, "x", "12346", -1, 2.5, [], [7], [[7]], {"A": None}, object(), np.zeros((2, 2)), b"a"]
FUNCTIONS = [
    member
    for module in (dice, gutsy, yahtzee)
    for name in module.__all__
    if inspect.isfunction(member := getattr(module, name)) or name == "Table"
]


@pytest.mark.parametrize("function", FUNCTIONS, ids=lambda f: f"{f.__module__}.{f.__name__}")
def test_a_public_function_raises_only_dice_error_and_documents_itself(function):
    parameters = inspect.signature(function).parameters
    known = GOOD | {"table": PAIR if "gutsy" in function.__module__ else GREEDY, "first": COUNTS}
    good = {name: known[name] for name, p in parameters.items() if p.default is p.empty}
    if "standing" in parameters:
        good["standing"] = GOOD["standings"][0]
    for name in parameters:
        assert f"{name}:" in function.__doc__
        for junk in JUNK:
            with suppress(DiceError):
                result = function(**good | {name: junk})
                if isinstance(result, Iterator):
                    next(result)


@pytest.mark.parametrize(
    "call",
    [
        lambda: yahtzee.tally([1, 2, 3, 4, 7]),
        lambda: yahtzee.num_pairs("11223"),
        lambda: gutsy.game_statistics(PAIR, []),
        lambda: gutsy.game_statistics(PAIR, GOOD["turns"][1:]),
        lambda: gutsy.game_statistics(PAIR, GOOD["turns"] * 2),
        lambda: gutsy.pool(COUNTS, gutsy.simulate(table_of(20), 1, seed=0)),
        lambda: gutsy.pool(gutsy.pool(COUNTS, COUNTS), gutsy.simulate(table_of(9, 9), 1, seed=0)),
        lambda: list(gutsy.play_game(PAIR, [[6, 1]])),
        lambda: list(gutsy.play_game(PAIR, [[20]] * 99)),
        lambda: yahtzee.scorecard_hint(ROLL, open_boxes="12346"),
        lambda: yahtzee.Table({"A": 20}),
        lambda: gutsy.Table([20, 25]),
        lambda: yahtzee.hand_hint(ROLL, aim="flush"),
        lambda: yahtzee.hand_hint(ROLL, aim=9),
    ],
)
def test_bad_input_is_never_answered(call):
    with pytest.raises(DiceError):
        call()


def test_natural_calls():
    by_enum = yahtzee.hand_hint(ROLL, aim=yahtzee.Hand.FULL_HOUSE)
    assert yahtzee.hand_hint(np.array(ROLL), aim="full-house") == by_enum
    assert yahtzee.roll_all_dice([1, 2, 3, 4, 5]) == (1, 2, 3, 4, 5)
    assert yahtzee.roll_these_again(np.array(ROLL), "ab", [5, 4]) == (5, 4, 6, 2, 3)
    assert yahtzee.tally(np.array(ROLL)) == (2, 1, 1, 0, 0, 1)
    assert type(yahtzee.box_points("chance", np.array(ROLL))) is int
    assert next(gutsy.play_game(PAIR, np.array([6, 6, 5, 4]))).total == 21
    assert gutsy.simulate(table_of(*np.array([20, 25])), np.int64(1), seed=np.uint8(0)) == COUNTS
    assert yahtzee.play_game(GREEDY, [6] * 65)[0].boxes["yahtzee"] == 50


def test_labels_stand_for_strategies():
    result = gutsy.compare({"mine": lambda own, rival, turn: turn >= 25, "safe": 20, "twin": "20"})
    assert result.strategies == ("mine", "safe", "twin")
    assert result.wins[0] == pytest.approx((0.5, 0.5426, 0.5426), abs=1e-4)
    assert [ranked.strategy for ranked in result.ranking] == ["mine", "safe", "twin"]
    assert result.unbeaten == ("mine",)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"": 20}, "cannot be empty"),
        ({" ": 20}, "cannot be empty"),
        ({20: 20}, "a label must be of type str"),
        ({"many": "10..40"}, "'many' names one strategy, not the range '10..40'"),
        ({"me": "human"}, "human"),
        ({}, "from 2 to 100"),
    ],
)
def test_bad_labels_are_refused(entry, message):
    with pytest.raises(DiceError, match=message):
        gutsy.compare({"bold": 30} | entry)
