from collections import Counter
from itertools import islice, pairwise

import pytest

from diceshell import DiceError
from diceshell.common.intervals import fairness
from diceshell.dice import rigged, scripted, seeded_game, seeded_hand


def documented_die(seed, stream, game, turn, place):
    """The mapping, copied from docs/dice.md."""

    def mix(z):
        z %= 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        return (z ^ z >> 27) * 0x94D049BB133111EB % 2**64

    step = 0x9E3779B97F4A7C15
    key = mix(mix(seed + stream * step) + game * step)
    word = mix(key + (turn + place // 12 * 2**32) * step)
    return word // 8474317239 // 6 ** (11 - place % 12) % 6 + 1


def first_faces(seed, game, count=1):
    return tuple(islice(next(seeded_game(seed, game)), count))


@pytest.mark.parametrize("seed", [0, 1, 2**64 - 1])
@pytest.mark.parametrize("game", [1, 2, 10**10])
def test_dice_follow_the_documented_mapping(seed, game):
    for turn, faces in enumerate(islice(seeded_game(seed, game), 3)):
        assert list(islice(faces, 30)) == [
            documented_die(seed, 1, game, turn, n) for n in range(30)
        ]
    hand = list(islice(seeded_hand(seed, game), 15))
    assert hand == [documented_die(seed, 2, game, 0, n) for n in range(15)]


def assert_uniform(samples, cells):
    """Chi-square within four standard deviations, on either side, of its mean."""
    counts = Counter(samples)
    expected = counts.total() / cells
    chi_square = sum((n - expected) ** 2 / expected for n in counts.values())
    assert len(counts) == cells
    assert abs(chi_square - (cells - 1)) < 4 * (2 * (cells - 1)) ** 0.5


def test_every_place_in_a_turn_is_fair():
    turns = [first_faces(3, game, 26) for game in range(1, 12_001)]
    for faces in zip(*turns, strict=True):
        assert fairness([faces.count(face) for face in range(1, 7)]).p > 1e-4


def test_successive_faces_are_independent():
    assert_uniform(pairwise(first_faces(4, 1, 100_000)), 36)


@pytest.mark.parametrize(
    "neighbours",
    [
        lambda: (first_faces(5, game, 2) for game in range(1, 60_001)),
        lambda: (first_faces(seed, 1, 2) for seed in range(60_000)),
        lambda: (tuple(islice(faces, 2)) for faces in islice(seeded_game(6), 60_000)),
    ],
    ids=["games", "seeds", "turns"],
)
def test_neighbours_are_independent(neighbours):
    assert_uniform(pairwise(neighbours()), 36 * 36)


def test_rigged_faces_stand_in_for_seeded_ones():
    plain = first_faces(1, 1, 5)
    assert tuple(islice(next(rigged(iter([6, 6]), seeded_game(1))), 5)) == (6, 6, *plain[2:])


def test_scripted_dice_refuse_a_bad_face_and_running_out():
    with pytest.raises(DiceError, match="from 1 to 6"):
        next(next(scripted([7])))
    with pytest.raises(DiceError, match="ran out"):
        next(next(scripted([])))
