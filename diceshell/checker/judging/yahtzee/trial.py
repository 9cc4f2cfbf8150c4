"""Collects the games that a Yahtzee program played, as evidence for program_checks.py.

A `Trial` is all the games, a `Play` is one of them, and a `Reroll` is the step from one roll to the
next. scripts.py explains plain and awkward answers, and chosen, random and free dice.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from diceshell.checker.judging.yahtzee.parse import LoggedGame, LoggedRoll
from diceshell.checker.judging.yahtzee.scripts import Coverage, Dice, Script, is_plain
from diceshell.checker.reporting.cases import Case, HasCases
from diceshell.checker.running.run import Reply, Run
from diceshell.yahtzee.hands import LETTERS, ROLLS


class Reroll(NamedTuple):
    """Two consecutive rolls, and everything that was typed between them.

    Attributes:
        number: Which reroll of the game this is, from 1.
        before: The roll before the question.
        after: The roll after the answer.
        replies: The answers typed. There are several if the program asked again; the last counts.
        drawn: The faces that the program took from the rig between the two rolls.
    """

    number: int
    before: LoggedRoll
    after: LoggedRoll
    replies: list[Reply]
    drawn: bytes

    @property
    def typed(self) -> str:
        """The answer that led to the second roll."""
        return self.replies[-1].text

    def kept_face(self, letter: str) -> bool:
        """Whether a die shows the same face in both rolls."""
        return self.before.faces[letter] == self.after.faces[letter]

    @property
    def changed(self) -> list[str]:
        """The letters of the dice whose faces differ between the two rolls."""
        return [letter for letter in LETTERS if not self.kept_face(letter)]

    @property
    def new_faces(self) -> Counter[int]:
        """A count of each new face among the dice that the answer named and that changed."""
        return Counter(self.after.faces[letter] for letter in self.changed if letter in self.typed)


class Play(NamedTuple):
    """One game that was played: its script, its run, the parsed game and its rerolls."""

    script: Script
    run: Run
    game: LoggedGame
    rerolls: list[Reroll]

    @classmethod
    def of(cls, script: Script, run: Run, game: LoggedGame) -> "Play":
        """Store each typed answer on its roll in `game`, and return the play with its rerolls."""
        game.is_cut_short = run.is_cut_short or script.stops_at_question
        rerolls = []
        typed = [reply for reply in run.replies if reply.topic == "reroll"]
        for number, (before, after) in enumerate(pairwise(game.rolls), 1):
            replies = [each for each in typed if before.first_line <= each.line < after.first_line]
            # Treat an awkward answer as naming all five dice, so that the requirement `kept`
            # ignores it. The requirement `letters` judges those answers.
            before.answer = replies[-1].text if replies and is_plain(replies[-1].text) else LETTERS
            if replies and before.is_whole and after.is_whole:
                later = (each.drawn for each in run.replies if each.line >= after.first_line)
                drawn = run.faces[replies[0].drawn : next(later, None)]
                rerolls.append(Reroll(number, before, after, replies, drawn))
        return cls(script, run, game, rerolls)

    @property
    def opening(self) -> Dice:
        """The faces of the first roll, or () if it does not have five valid dice."""
        rolls = self.game.rolls
        return tuple(rolls[0].faces.values()) if rolls and rolls[0].is_whole else ()

    @property
    def opens_as_chosen(self) -> bool:
        """Whether the first roll has the chosen faces, in any order."""
        return sorted(self.opening) == sorted(self.script.rolls[0])

    @property
    def shows_what_was_fed(self) -> bool:
        """Whether the first roll was the chosen one, and each rerolled face came from the rig."""
        if self.game.rolls and not self.game.is_cut_short and not self.opens_as_chosen:
            return False
        plain = [reroll for reroll in self.rerolls if is_plain(reroll.typed)]
        return all(face in reroll.drawn for reroll in plain for face in reroll.new_faces)

    @property
    def last_stray(self) -> Reply | None:
        """The last answer, if it was awkward and the program then failed or ended early."""
        typed = [reply for reply in self.run.replies if reply.topic == "reroll"]
        is_early = self.run.trouble or (self.run.ending == "ended" and len(self.game.rolls) < ROLLS)
        return typed[-1] if typed and is_early and not is_plain(typed[-1].text) else None


def distinct(plays: Iterable[Play]) -> list[Play]:
    """Keep one game for each different first roll. A repeated game would skew the statistics."""
    by_opening: dict[Dice, Play] = {}
    for play in plays:
        if play.opening:
            by_opening.setdefault(play.opening, play)
    return list(by_opening.values())


@dataclass
class Trial(HasCases):
    """All the games that a program has played so far.

    Attributes:
        plays: The games, in order.
        coverage: The rolls and hands that have come up.
        names_hands: Whether a hand was recognised after any roll.
        opens_as_chosen: Whether the checker can choose the program's first roll.
        waits: How many times the checker waited between games for the real clock to move on.
    """

    plays: list[Play] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    names_hands: bool = False
    opens_as_chosen: bool = False
    waits: int = 0

    def add(self, play: Play) -> None:
        """Add a game."""
        self.plays.append(play)
        for roll in play.game.rolls:
            if roll.is_whole and roll.hand:
                self.coverage.add(tuple(roll.faces.values()))
                self.names_hands = True

    def with_dice(self, *kinds: str) -> list[Play]:
        """Return the games whose `Script.dice` is one of `kinds`: "chosen", "random" or "free"."""
        return [play for play in self.plays if play.script.dice in kinds]

    @property
    def is_rigged(self) -> bool:
        """Whether the rig controls the dice: the program showed only the faces that it was fed."""
        chosen = self.with_dice("chosen")
        return self.opens_as_chosen and all(play.shows_what_was_fed for play in chosen)

    @property
    def samples(self) -> list[Play]:
        """The games for judging the dice: the chosen ones if the rig works, or distinct others."""
        if self.is_rigged:
            return self.with_dice("chosen")
        return distinct(self.with_dice("random", "free"))

    @property
    def rerolls(self) -> list[Reroll]:
        """All the rerolls of the games in `samples`."""
        return [reroll for play in self.samples for reroll in play.rerolls]

    @property
    def is_surely_unseeded(self) -> bool:
        """Whether every game without the rig was the same, even in different seconds."""
        return len(distinct(self.with_dice("free"))) == 1 and self.waits >= 2

    def case_at(self, line: int) -> Case:
        """Return the game and the roll that a line belongs to.

        The dice are left out. Faults found across games are about rerolling rather than particular
        faces, so a remark such as "Every failure has a 6" would mislead.
        """
        for play in reversed(self.plays):
            if play.run.first_line <= line:
                return Case(play.game.case_at(line).place)
        return Case()

    def fails_on_stray(self, play: Play) -> bool:
        """Whether an awkward answer is to blame for a game's early end, since some games finish."""
        return play.last_stray is not None and any(
            not each.game.is_cut_short for each in self.plays
        )
