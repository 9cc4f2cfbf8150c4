"""Chooses what to roll again, so that every hand and every kind of answer is tried."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import combinations

from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, Hand, best_hand

STRAYS = ("z", "f", "A", "1", "az", "ACE", "9", "b?")
SPACED, REPEATED = "a b c d", "eaabbcc"


def is_plain(answer: str) -> bool:
    """Whether an answer is only letters from a to e, each at most once."""
    return set(answer) <= set(LETTERS) and len(set(answer)) == len(answer)


def probes(shuffler: random.Random) -> list[tuple[str, str]]:
    """Return the fixed answers of the first games: every set of letters, and the awkward ones."""
    sets = ["".join(letters) for size in range(1, 6) for letters in combinations(LETTERS, size)]
    backwards = [letters[::-1] for letters in shuffler.sample(sets, len(sets))]
    games = [("ace", "bd"), ("b", ""), ("abcde", "d"), ("", "ab"), ("", "")]
    games += [(stray, "a") for stray in STRAYS]
    games += [("abcde", "edcba")] * 3 + list(zip(sets, backwards, strict=True))
    # These come last in their games, so a program that reads word by word is not put out of step.
    return games + [("c", SPACED), ("d", REPEATED)] * 8


class Coverage:
    """The different rolls for which a program has named each hand."""

    def __init__(self) -> None:
        self._rolls: defaultdict[Hand, set[tuple[int, ...]]] = defaultdict(set)
        self._faces: defaultdict[Hand, set[int]] = defaultdict(set)

    def add(self, dice: tuple[int, ...]) -> None:
        """Count a roll under its hand, and under its commonest face."""
        hand = best_hand(dice)
        self._rolls[hand].add(dice)
        self._faces[hand].add(Counter(dice).most_common(1)[0][0])

    @property
    def unseen(self) -> list[Hand]:
        """The hands that never came up."""
        return [hand for hand in Hand if not self._faces[hand]]

    @property
    def thin(self) -> list[Hand]:
        """The hands that did not come up with at least two faces, and so in two orders."""
        return [hand for hand in Hand if len(self._faces[hand]) < 2]

    @property
    def is_complete(self) -> bool:
        """Whether every hand came up with every face."""
        return all(len(self._faces[hand]) == len(FACES) for hand in Hand)

    def chase(self, faces: Mapping[str, int], shuffler: random.Random) -> str:
        """Return the letters that best lead to five alike, of a face that has not made it yet."""
        counts, made = Counter(faces.values()), self._faces[Hand.YAHTZEE]
        # Once the hand has been seen enough, a new face is worth giving up one more die.
        bonus = 1.5 if len(made) >= 2 else 0.5
        target = max(counts, key=lambda face: counts[face] + (0 if face in made else bonus))
        letters = [letter for letter, face in faces.items() if face != target] or ["a"]
        return "".join(shuffler.sample(letters, len(letters)))
