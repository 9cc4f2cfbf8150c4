"""Passes quickly over the games of a long log that are just what the shell would print.

A game is played again by the rules, with its printed faces, and narrated as the shell would. If
every line is the same, there is nothing to find in it. Otherwise its lines are put back, and take
the usual, slower way through `parse.py`.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from diceshell.checker.judging.gutsy.setup import Setup
from diceshell.common.errors import DiceError
from diceshell.dice import FACES
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.rules import Turn, throw_turn
from diceshell.gutsy.statistics import Statistics, no_statistics, summarise
from diceshell.gutsy.table import Table

_FACE_OF = {str(face): face for face in FACES}
# A longer game is left to the usual way, which does not keep its lines in memory.
_MOST_TURNS = 2_000


class Lines:
    """A log's numbered lines, with a way to read ahead and then put lines back."""

    def __init__(self, source: Iterable[tuple[int, str]]) -> None:
        self._source = iter(source)
        self._ahead: deque[tuple[int, str]] = deque()

    def __iter__(self) -> Iterator[tuple[int, str]]:
        for line in self._source:
            yield line
            while self._ahead:
                yield self._ahead.popleft()

    @property
    def has_any_put_back(self) -> bool:
        """Whether lines that were read ahead are still waiting."""
        return bool(self._ahead)

    def read_ahead(self) -> str:
        """Return the text of a further line, or "" at the end. It counts as put back."""
        line = next(self._source, None)
        if line is None:
            return ""
        self._ahead.append(line)
        return line[1]

    def continue_with(self, text: str) -> bool:
        """Read ahead, and return whether the next lines are those of `text` that are not blank."""
        return all(self.read_ahead() == line for line in text.split("\n") if line)

    def drop_ahead(self) -> int:
        """Forget the lines that were read ahead, and return the number of the last."""
        number, _ = self._ahead[-1]
        self._ahead.clear()
        return number


@lru_cache(maxsize=2**16)
def _turn_with(text: str, risk: int) -> tuple[tuple[int, ...], int] | None:
    """Return the faces and points of a turn such as "6 5 1", or None if it breaks a rule."""
    try:
        printed = tuple([_FACE_OF[face] for face in text.split(" ")])
        faces, points = throw_turn(printed, lambda points: points >= risk)
    except (KeyError, DiceError):
        return None
    return (faces, points) if faces == printed else None


class FlawlessGames:
    """Recognises the flawless games of one table."""

    def __init__(self, setup: Setup) -> None:
        """Raise DiceError if the shell could not seat this table."""
        # Only a long log needs the shell's text, and importing it would slow every other check.
        from diceshell.shell.games.gutsy.text import GutsyNarrator

        self._risks = [setup.risks.get(player, 0) for player in setup.seats]
        self._table = Table(zip(setup.seats, self._risks, strict=True), setup.goal)
        start = GameInProgress.start(self._table)
        self._narrator = GutsyNarrator(start, no_statistics(self._table), "standard", "turns")
        self._starts = [f"{self._narrator.turn_start(seat)} " for seat in range(len(self._risks))]

    def _turns(self, lines: Lines, has_rounds: bool) -> list[Turn] | None:
        """Read a game's turns ahead. Return None at the first line that is not as it should be."""
        totals = [0] * len(self._risks)
        turns = []
        for number in range(_MOST_TURNS):
            seat = number % len(totals)
            start = self._starts[seat]
            line = lines.read_ahead()
            text = line[len(start) : line.find(" =", len(start))]
            played = _turn_with(text, self._risks[seat])
            if played is None:
                return None
            faces, points = played
            total = totals[seat] = totals[seat] + points
            if f"{line}\n" != start + text + self._narrator.turn_end(points, total, len(faces)):
                return None
            turns.append(Turn(seat, faces, points, total))
            if has_rounds:
                scores = self._narrator.round_table(turns[-len(totals) :])
                if scores and not lines.continue_with(scores):
                    return None
            if total >= self._table.goal:
                return turns
        return None

    def read(
        self, lines: Lines, number: int, wins: Sequence[int], has_rounds: bool
    ) -> Statistics | None:
        """Read a game ahead, and return its counts if it is flawless and another follows it.

        Args:
            lines: The log, just after the game's heading. The next game's heading is read too.
            number: The game's number.
            wins: Each seat's wins before the game.
            has_rounds: Whether to expect the scores after each round.
        """
        turns = self._turns(lines, has_rounds)
        if turns is None:
            return None
        game = summarise(self._table, turns).statistics
        wins_after = tuple(map(sum, zip(wins, game.wins, strict=True)))
        pooled = game._replace(games=number, wins=wins_after)
        text = self._narrator.result(game, pooled) + self._narrator.report_heading(number + 1)
        return game if lines.continue_with(text) else None
