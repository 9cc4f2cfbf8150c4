"""Chooses what the checker types in each game of a Yahtzee program, and which dice it feeds it.

A *script* is the plan for one game. To *feed* a face is to supply it through the rig, which
replaces the program's random numbers. An answer *names* the dice whose letters it contains. A
*plain* answer has only the letters a to e, each at most once. Any other is *awkward*: it has a
stray character, a space or a repeat.
"""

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
# How many faces to feed for a reroll. It is enough even if an answer names dice twice, or the
# program throws all five.
_FACES_A_REROLL = 12
_TRIES_FOR_A_NEW_ROLL = 6


class Script(NamedTuple):
    """The plan for one game.

    Attributes:
        dice: Where the dice come from. With "chosen", the checker picks the faces. With "random",
            it feeds random draws through the rig. With "free", the rig is off.
        answers: What to type at the first questions. Any later answers aim for five of a kind.
        rolls: The chosen faces of the first rolls. After those, rerolled dice are fed faces that
            differ from their old ones.
        repeats_face: Whether to feed a rerolled die the same face again instead, to test that the
            program allows a repeat.
        stops_at_question: Whether to end the run at the first question, after one roll.
        seed: The seed for the checker's random choices in this game.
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
        """Return the faces to feed after an answer.

        Args:
            reroll: Which reroll comes next, counted from 1.
            typed: The answer, which names the dice to roll again.
            shown: The faces that the dice show before the reroll, by letter.
            coverage: The rolls seen so far. Faces that give an unseen roll are preferred.
        """
        if reroll < len(self.rolls):
            return list(self.rolls[reroll])
        old = [face for letter, face in shown.items() if letter in typed.lower()]
        if self.repeats_face and old:
            return old[:1] * _FACES_A_REROLL
        # Feed only faces that no named die shows, so that an unchanged die was surely not rolled.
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
    """Return the two answers for each of a fixed set of games that test how answers are read.

    They cover every set of letters, both forwards and backwards, as well as empty and awkward
    answers. The games with SPACED and REPEATED are included `repeats` times: once is enough with
    chosen dice, but a statistical test needs more.
    """
    sets = ["".join(letters) for size in range(1, 6) for letters in combinations(LETTERS, size)]
    backwards = [letters[::-1] for letters in shuffler.sample(sets, len(sets))]
    games = [("ace", "bd"), ("b", ""), ("", "ab"), ("", "")]
    games += [(stray, "a") for stray in STRAYS]
    games += zip(sets, backwards, strict=True)
    # SPACED and REPEATED are each a game's last answer. A program that reads one word at a time
    # would otherwise take the leftover words as its next answer.
    return games + [(LETTERS, SPACED), (LETTERS[::-1], REPEATED)] * repeats


def shuffled(rolls: Iterable[Dice], shuffler: random.Random) -> list[Dice]:
    """Return rolls in a random order, each with its dice in a random order."""
    mixed = [tuple(shuffler.sample(dice, len(dice))) for dice in rolls]
    shuffler.shuffle(mixed)
    return mixed


def chosen_probes(shuffler: random.Random) -> list[Script]:
    """Return a script on chosen dice for each probe, and one more that feeds a die its old face.

    Each starts with a different roll, so that these games also test many of the hands.
    """
    openings = iter(shuffled(ALL_ROLLS, shuffler))
    scripts = [
        Script("chosen", answers, [next(openings)], seed=shuffler.getrandbits(32))
        for answers in probes(shuffler, repeats=1)
    ]
    return [*scripts, Script("chosen", ("b", "e"), [next(openings)], repeats_face=True)]


def three_rolls_a_game(rolls: Sequence[Dice]) -> list[Script]:
    """Return scripts that show these rolls, three to a game, by rerolling all five dice twice."""
    starts = range(0, len(rolls), ROLLS)
    return [Script("chosen", (LETTERS, LETTERS), rolls[start : start + ROLLS]) for start in starts]


class Coverage:
    """Tracks which rolls and hands the program has been tested on.

    A roll counts once the program has named a hand for it, whether rightly or wrongly.
    """

    def __init__(self) -> None:
        self._rolls: set[Dice] = set()
        # The faces with which each hand has come up, such as a pair of 2s and a pair of 5s.
        self._faces: defaultdict[Hand, set[int]] = defaultdict(set)

    def add(self, dice: Dice) -> None:
        """Record a roll, and that its hand has come up with the roll's commonest face."""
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
    def seen_with_one_face(self) -> list[Hand]:
        """The hands seen with fewer than two different faces, such as a pair only ever of 3s."""
        return [hand for hand in Hand if len(self._faces[hand]) < 2]

    @property
    def is_complete(self) -> bool:
        """Whether every hand came up with every face."""
        return all(len(self._faces[hand]) == len(FACES) for hand in Hand)

    def chase(self, faces: Mapping[str, int], shuffler: random.Random) -> str:
        """Return the letters to reroll when aiming for five of a kind, the rarest hand.

        The commonest face is kept, with a preference for a face that has not made five of a kind
        yet. For the dice 4 2 2 6 1, the answer is a, d and e, in a random order.
        """
        counts = Counter(faces.values())
        made = self._faces[Hand.YAHTZEE]
        # Once two faces have made five of a kind, prefer a new face even with one die fewer. Until
        # then, being new only breaks a tie.
        bonus = 1.5 if len(made) >= 2 else 0.5
        target = max(counts, key=lambda face: counts[face] + (0 if face in made else bonus))
        letters = [letter for letter, face in faces.items() if face != target] or ["a"]
        return "".join(shuffler.sample(letters, len(letters)))
