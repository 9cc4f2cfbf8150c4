"""The evidence that the requirements examine: each printed value, paired with the right one.

layout.py builds the evidence, and checks.py decides what counts as a fault. A long log is split
into *pieces*, each one an `Evidence` object, so that it never has to be in memory all at once.
"""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from diceshell.checker.judging.gutsy import events
from diceshell.checker.judging.gutsy.counts import Span
from diceshell.checker.judging.gutsy.setup import Setup
from diceshell.checker.reporting.cases import Case, HasCases
from diceshell.dice import FACES

_POSSIBLE_FACES = frozenset(FACES)


class ScoredTurn(NamedTuple):
    """A printed turn, with what the scorekeeper knew when it was played.

    Attributes:
        printed: The turn as it appears in the log.
        risk: The player's risk factor, or None if that is unknown.
        stop: The sum at which the turn must end. This is the risk factor, or the points needed to
            win if those are fewer and the assignment says to bank a winning sum.
        points: What the printed faces score by the rules.
        totals_before: The player's possible totals before the turn. There is normally one. There
            are several after a wrong line, and none after a missing or unreadable line.
        due: For a game's first out-of-order turn, the player who should have moved. Otherwise "".
        already_won: For the first turn played after the game was won, the winning turn.
    """

    printed: events.TurnLine
    risk: int | None
    stop: int | None
    points: int
    totals_before: set[int]
    due: str = ""
    already_won: events.TurnLine | None = None

    @property
    def gains(self) -> set[int]:
        """What the program may have added to the total: the right sum, or the printed one."""
        return {self.points} if self.printed.points is None else {self.points, self.printed.points}

    @property
    def totals_after(self) -> set[int]:
        """The possible totals after this turn: each possible earlier total plus each gain."""
        gains = self.gains
        return {total + gain for total in self.totals_before for gain in gains}

    @property
    def impossible_face(self) -> int | None:
        """The first printed face that is not from 1 to 6, or None."""
        faces = self.printed.faces
        if _POSSIBLE_FACES.issuperset(faces):
            return None
        return next(face for face in faces if face not in _POSSIBLE_FACES)

    @property
    def is_misprinted(self) -> bool:
        """Whether the faces contradict the rules or the printed sum."""
        return (
            self.impossible_face is not None
            or 1 in self.printed.faces[:-1]
            or self.printed.points not in (None, self.points)
        )


class RoundRow(NamedTuple):
    """A row of the scores after a round, with the values that would be right."""

    printed: events.TableRow
    points: set[int]
    totals: set[int]


class GameEnd(NamedTuple):
    """How a game ended.

    Attributes:
        line: The line that names the winner or, if there is none, the game's last turn.
        named: The winner that the program named, or None if the game stopped with nobody winning.
        leader: The player who reached the goal first, or "" if nobody did.
        candidates: The `name_key` of each player who is acceptable as the winner. After an earlier
            fault there may be several.
    """

    line: int
    named: str | None
    leader: str = ""
    candidates: frozenset[str] = frozenset()


class Label(NamedTuple):
    """A printed number whose right value is known: a game's number, a risk factor or the goal.

    For a risk factor, `name` is the player's name.
    """

    line: int
    printed: int
    right: int
    name: str = ""


class Ratio(NamedTuple):
    """A P or an A figure, compared with its true value.

    Attributes:
        label: The figure's name, such as `P(1)`.
        printed: The number that the program printed.
        fits: Whether that number is right, at the precision it was printed with.
        right: The true value in words, for a message, such as "it is 6/28 = 0.2143".
        right_line: The line as it should have been printed.
    """

    line: int
    label: str
    printed: events.Figure
    fits: bool
    right: str
    right_line: str = ""


class WinCount(NamedTuple):
    """A row of a table of wins, with the right count.

    Attributes:
        printed: The row as it appears in the log.
        right: The range of counts that are acceptable.
        earlier_error: How far off this player's count was when it was last found wrong. A count
            that is off by the same amount is the same mistake, and is not reported again.
    """

    printed: events.TableRow
    right: Span
    earlier_error: int


class Missing(NamedTuple):
    """A part of the output that was not printed.

    Attributes:
        line: The line at which to report it.
        part: The kind of part, such as "winner" or "final table".
        description: The message for the report.
    """

    line: int
    part: str
    description: str


class RunEnd(NamedTuple):
    """The line on which a run of the program ended, and how many games it played."""

    line: int
    games: int


class Section(NamedTuple):
    """The line on which a game, or a block of the final results, begins.

    `game` is the number of games so far in this run of the program, counted from 1.
    """

    line: int
    game: int
    is_final: bool = False


@dataclass
class Evidence(HasCases):
    """Everything that the requirements need from one piece of the log.

    Attributes:
        setup: The players, risk factors and goal of this run of the program.
        sections: The sections of the whole log so far. All the pieces share this one list.
        earlier_turns: For a game that began in an earlier piece, how many turns it had there.
        turns: The turns in this piece, in order.
        round_rows: The rows of the scores printed after each round.
        endings: How each game ended.
        game_numbers: The numbers in the headings of games and of statistics.
        risk_labels: The risk factors printed in tables and in A figures.
        goal_labels: The goals printed in the goal's A figure, such as the 101 of `A(101)`.
        shares: The P figures.
        averages: The players' A figures.
        goal_averages: The goal's A figures.
        win_counts: The rows of the tables of wins.
        final_orders: Each list of players in the final results, as (line, name) pairs.
        missing: The parts of the output that were not printed.
        unusual: The events that are not written as the shell would write them.
        figures: The P and A figures as printed, for checking their number of decimals.
        rounding_habits: The first line and a description of each unusual but consistent way of
            rounding.
        uncounted: Descriptions of results that cannot be checked, as no right value is known.
        run_end: The end of a run of the program, if that falls in this piece.
        all_faces: Only in the last piece: the last line's number, and how often each face came up
            in the whole log.
    """

    setup: Setup
    sections: list[Section] = field(default_factory=list)
    earlier_turns: dict[Section, int] = field(default_factory=dict)
    turns: list[ScoredTurn] = field(default_factory=list)
    round_rows: list[RoundRow] = field(default_factory=list)
    endings: list[GameEnd] = field(default_factory=list)
    game_numbers: list[Label] = field(default_factory=list)
    risk_labels: list[Label] = field(default_factory=list)
    goal_labels: list[Label] = field(default_factory=list)
    shares: list[Ratio] = field(default_factory=list)
    averages: list[Ratio] = field(default_factory=list)
    goal_averages: list[Ratio] = field(default_factory=list)
    win_counts: list[WinCount] = field(default_factory=list)
    final_orders: list[list[tuple[int, str]]] = field(default_factory=list)
    missing: list[Missing] = field(default_factory=list)
    unusual: list[events.Event] = field(default_factory=list)
    figures: list[events.Share | events.Average] = field(default_factory=list)
    rounding_habits: list[tuple[int, str]] = field(default_factory=list)
    uncounted: set[str] = field(default_factory=set)
    run_end: RunEnd | None = None
    all_faces: tuple[int, list[int]] | None = None

    def _turns_before(self, line: int) -> int:
        return bisect_left(self.turns, line, key=lambda turn: turn.printed.line)

    def _turns_in(self, game: Section, place: int) -> int:
        """Return how many of a game's turns come before index `place` in `turns`."""
        return self.earlier_turns.get(game, 0) + place - self._turns_before(game.line)

    def case_at(self, line: int) -> Case:
        """Return the game, and the turn if any, that a line belongs to."""
        begun = bisect_right(self.sections, line, key=lambda section: section.line)
        if not begun:
            return Case()
        section = self.sections[begun - 1]
        if section.is_final:
            return Case("the final results", game=section.game)
        place = self._turns_before(line)
        if place == len(self.turns) or self.turns[place].printed.line != line:
            return Case(f"game {section.game}", game=section.game)
        turn = self._turns_in(section, place) + 1
        faces = self.turns[place].printed.faces
        return Case(f"game {section.game}, turn {turn}", faces, section.game)

    def next_piece(self) -> "Evidence":
        """Return an empty `Evidence` for the next piece of the log."""
        turns = {game: self._turns_in(game, len(self.turns)) for game in self.sections[-1:]}
        return Evidence(self.setup, self.sections, turns)
