"""The trial of a Yahtzee program: what the checker types, and the games that come of it.

The dice to roll again are chosen so that every hand and every kind of answer is tried.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations, pairwise
from typing import NamedTuple

from diceshell.checker.running.run import Reply, Run
from diceshell.checker.yahtzee.parse import LoggedGame, LoggedRoll
from diceshell.dice import FACES
from diceshell.yahtzee.hands import LETTERS, ROLLS, Hand, best_hand

STRAYS = ("z", "f", "A", "1", "az", "ACE", "9", "b?")
SPACED = "a b c d"
REPEATED = "eaabbcc"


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
    """The faces with which each hand has come up, such as a pair of 2s and a pair of 5s."""

    def __init__(self) -> None:
        self._faces: defaultdict[Hand, set[int]] = defaultdict(set)

    def add(self, dice: tuple[int, ...]) -> None:
        """Count a roll under its hand, and under its commonest face."""
        commonest_face, _ = Counter(dice).most_common(1)[0]
        self._faces[best_hand(dice)].add(commonest_face)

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


class Reroll(NamedTuple):
    """Two rolls in a row, and all that was typed between them. The last answer counts."""

    number: int
    before: LoggedRoll
    after: LoggedRoll
    replies: list[Reply]

    @property
    def typed(self) -> str:
        """The answer that led to the second roll."""
        return self.replies[-1].text

    @property
    def changed(self) -> list[str]:
        """The letters of the dice that show another face."""
        before, after = self.before.faces, self.after.faces
        return [letter for letter in LETTERS if before[letter] != after[letter]]


class Play(NamedTuple):
    """One run, the game in it, and that game's rerolls."""

    run: Run
    game: LoggedGame
    rerolls: list[Reroll]

    @classmethod
    def of(cls, run: Run, game: LoggedGame) -> "Play":
        """Match what was typed to the rolls, and tell the game, whose screen may not show it."""
        game.is_cut_short = run.is_cut_short
        rerolls = []
        typed = [reply for reply in run.replies if reply.topic == "reroll"]
        for number, (before, after) in enumerate(pairwise(game.rolls), 1):
            replies = [each for each in typed if before.first_line <= each.line < after.first_line]
            # What an awkward answer may change is judged by a requirement of its own.
            before.answer = replies[-1].text if replies and is_plain(replies[-1].text) else LETTERS
            if replies and before.is_whole and after.is_whole:
                rerolls.append(Reroll(number, before, after, replies))
        return cls(run, game, rerolls)

    @property
    def opening(self) -> tuple[int, ...]:
        """The first roll, if it is whole."""
        rolls = self.game.rolls
        return tuple(rolls[0].faces.values()) if rolls and rolls[0].is_whole else ()

    @property
    def last_stray(self) -> Reply | None:
        """The awkward answer after which the game stopped early, if there is one."""
        typed = [reply for reply in self.run.replies if reply.topic == "reroll"]
        is_early = self.run.trouble or (self.run.ending == "ended" and len(self.game.rolls) < ROLLS)
        return typed[-1] if typed and is_early and not is_plain(typed[-1].text) else None


@dataclass
class Trial:
    """All games so far.

    Attributes:
        distinct: Those with a new first roll. A repeated game is no new evidence about the dice.
        waits: How often the checker waited for the real clock between two games.
    """

    plays: list[Play] = field(default_factory=list)
    distinct: dict[tuple[int, ...], Play] = field(default_factory=dict)
    coverage: Coverage = field(default_factory=Coverage)
    names_hands: bool = False
    waits: int = 0

    def add(self, play: Play) -> None:
        """Add a game."""
        self.plays.append(play)
        if play.opening:
            self.distinct.setdefault(play.opening, play)
        for roll in play.game.rolls:
            if roll.is_whole and roll.hand:
                self.coverage.add(tuple(roll.faces.values()))
                self.names_hands = True

    @property
    def rerolls(self) -> list[Reroll]:
        """The rerolls of the distinct games."""
        return [reroll for play in self.distinct.values() for reroll in play.rerolls]

    @property
    def first_line(self) -> int:
        """The line of the first whole roll, where a fault of all the games together is reported."""
        first_play = next(iter(self.distinct.values()))
        return first_play.game.rolls[0].first_line

    @property
    def is_repeating(self) -> bool:
        """Whether most games so far have repeated an earlier one."""
        return len(self.distinct) * 5 < len(self.plays) and not self.opens_alike

    @property
    def opens_alike(self) -> bool:
        """Whether the games differ, but each opens with five dice that all show one face."""
        return len(self.distinct) > 3 and all(len(set(dice)) == 1 for dice in self.distinct)

    @property
    def is_surely_unseeded(self) -> bool:
        """Whether every game was the same, even in different seconds."""
        return len(self.distinct) == 1 and self.waits >= 2

    def fails_on_stray(self, play: Play) -> bool:
        """Whether an awkward answer is to blame for a game's end: plain ones get through."""
        return play.last_stray is not None and any(not each.run.is_cut_short for each in self.plays)
