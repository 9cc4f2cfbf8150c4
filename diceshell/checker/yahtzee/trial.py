"""The games that the checker played with a program, and what it typed in them."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from diceshell.checker.running.run import Answer, Run
from diceshell.checker.yahtzee.events import Game, Roll
from diceshell.checker.yahtzee.steering import Coverage, is_plain
from diceshell.yahtzee.hands import LETTERS, ROLLS


class Reroll(NamedTuple):
    """Two rolls in a row, and all that was typed between them. The last answer counts."""

    number: int
    before: Roll
    after: Roll
    answers: list[Answer]

    @property
    def typed(self) -> str:
        """The answer that led to the second roll."""
        return self.answers[-1].text

    @property
    def changed(self) -> list[str]:
        """The letters of the dice that show another face."""
        return [x for x in LETTERS if self.before.faces[x] != self.after.faces[x]]


class Play(NamedTuple):
    """One run, the game in it, and that game's rerolls."""

    run: Run
    game: Game
    rerolls: list[Reroll]

    @classmethod
    def of(cls, run: Run, game: Game) -> "Play":
        """Match what was typed to the rolls, and tell the game, whose screen may not show it."""
        game.is_cut_short, rerolls = run.is_cut_short, []
        typed = [answer for answer in run.answers if answer.topic == "reroll"]
        for number, (before, after) in enumerate(pairwise(game.rolls), 1):
            answers = [each for each in typed if before.first_line <= each.line < after.first_line]
            # What an awkward answer may change is judged by a requirement of its own.
            before.answer = answers[-1].text if answers and is_plain(answers[-1].text) else LETTERS
            if answers and before.is_whole and after.is_whole:
                rerolls.append(Reroll(number, before, after, answers))
        return cls(run, game, rerolls)

    @property
    def opening(self) -> tuple[int, ...]:
        """The first roll, if it is whole."""
        rolls = self.game.rolls
        return tuple(rolls[0].faces.values()) if rolls and rolls[0].is_whole else ()

    @property
    def last_stray(self) -> Answer | None:
        """The awkward answer after which the game stopped early, if there is one."""
        typed = [answer for answer in self.run.answers if answer.topic == "reroll"]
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
