"""What the checker types in each game of a Yahtzee program, and which dice it feeds it."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, combinations_with_replacement
from typing import Literal, NamedTuple

from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, ROLLS, Hand, best_hand

Dice = tuple[int, ...]

STRAYS = ("z", "f", "A", "1", "az", "ACE", "9", "b?")
SPACED = "a b c d"
REPEATED = "eaabbcc"
ALL_ROLLS = list(combinations_with_replacement(FACES, len(LETTERS)))
"""The 252 different rolls, each sorted."""
# This is more than any answer needs, even if it names dice twice, or all five are thrown for it.
_FACES_A_REROLL = 12
_TRIES_FOR_A_NEW_ROLL = 6


class Script(NamedTuple):
    """One game.

    Attributes:
        dice: Whether the checker chooses the faces, feeds random draws, or leaves the rig off.
        answers: What to type at the first questions. Later ones chase five alike.
        rolls: The chosen faces of the first rolls. Later dice are fed faces that they do not show.
        repeats_face: Whether a die that is named is fed the very face that it shows.
        stops_at_question: Whether the game is left after its first roll.
        seed: Makes the game's own choices.
    """

    dice: Literal["chosen", "random", "free"]
    answers: Sequence[str] = ()
    rolls: Sequence[Dice] = ()
    repeats_face: bool = False
    stops_at_question: bool = False
    seed: int = 0

    def faces_for(
        self, reroll: int, typed: str, shown: Mapping[str, int], coverage: "Coverage"
    ) -> list[int]:
        """Return the faces to feed after an answer. The first reroll is number 1."""
        if reroll < len(self.rolls):
            return list(self.rolls[reroll])
        old = [face for letter, face in shown.items() if letter in typed.lower()]
        if self.repeats_face and old:
            return old[:1] * _FACES_A_REROLL
        # A die that still shows its old face after these has surely not been rolled.
        new = [face for face in FACES if face not in old]
        kept = [face for letter, face in shown.items() if letter not in typed.lower()]
        shuffler = random.Random(self.seed + reroll)
        tries = [shuffler.choices(new, k=_FACES_A_REROLL) for _ in range(_TRIES_FOR_A_NEW_ROLL)]
        # Every roll that comes up here saves a later game from having to show it.
        return min(tries, key=lambda faces: coverage.has_seen([*kept, *faces[: len(old)]]))


def is_plain(answer: str) -> bool:
    """Whether an answer is only letters from a to e, each at most once."""
    return set(answer) <= set(LETTERS) and len(set(answer)) == len(answer)


def probes(shuffler: random.Random, repeats: int) -> list[tuple[str, str]]:
    """Return fixed answers: every set of letters in both orders, and the awkward ones.

    Statistics need some of them `repeats` times, where chosen dice need them once.
    """
    sets = ["".join(letters) for size in range(1, 6) for letters in combinations(LETTERS, size)]
    backwards = [letters[::-1] for letters in shuffler.sample(sets, len(sets))]
    games = [("ace", "bd"), ("b", ""), ("", "ab"), ("", "")]
    games += [(stray, "a") for stray in STRAYS]
    games += zip(sets, backwards, strict=True)
    # These come last in their games, so a program that reads word by word is not put out of step.
    return games + [(LETTERS, SPACED), (LETTERS[::-1], REPEATED)] * repeats


def shuffled(rolls: Iterable[Dice], shuffler: random.Random) -> list[Dice]:
    """Return rolls in a random order, each with its dice in a random order."""
    mixed = [tuple(shuffler.sample(dice, len(dice))) for dice in rolls]
    shuffler.shuffle(mixed)
    return mixed


def chosen_probes(shuffler: random.Random) -> list[Script]:
    """Return games that try every kind of answer on chosen dice, each with another first roll."""
    openings = iter(shuffled(ALL_ROLLS, shuffler))
    scripts = [
        Script("chosen", answers, [next(openings)], seed=shuffler.getrandbits(32))
        for answers in probes(shuffler, repeats=1)
    ]
    return [*scripts, Script("chosen", ("b", "e"), [next(openings)], repeats_face=True)]


def three_rolls_a_game(rolls: Sequence[Dice]) -> list[Script]:
    """Return the games that show these rolls, by rolling all five dice again twice."""
    starts = range(0, len(rolls), ROLLS)
    return [Script("chosen", (LETTERS, LETTERS), rolls[start : start + ROLLS]) for start in starts]


class Coverage:
    """The rolls for which a hand was named."""

    def __init__(self) -> None:
        self._rolls: set[Dice] = set()
        # The faces with which each hand has come up, such as a pair of 2s and a pair of 5s.
        self._faces: defaultdict[Hand, set[int]] = defaultdict(set)

    def add(self, dice: Dice) -> None:
        """Count a roll, also under its hand and its commonest face."""
        self._rolls.add(tuple(sorted(dice)))
        commonest_face, _ = Counter(dice).most_common(1)[0]
        self._faces[best_hand(dice)].add(commonest_face)

    def has_seen(self, dice: Iterable[int]) -> bool:
        """Whether a roll has come up, in any order."""
        return tuple(sorted(dice)) in self._rolls

    @property
    def unseen_rolls(self) -> list[Dice]:
        """The rolls that never came up."""
        return [dice for dice in ALL_ROLLS if dice not in self._rolls]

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
        counts = Counter(faces.values())
        made = self._faces[Hand.YAHTZEE]
        # Once the hand has been seen enough, a new face is worth giving up one more die.
        bonus = 1.5 if len(made) >= 2 else 0.5
        target = max(counts, key=lambda face: counts[face] + (0 if face in made else bonus))
        letters = [letter for letter, face in faces.items() if face != target] or ["a"]
        return "".join(shuffler.sample(letters, len(letters)))
