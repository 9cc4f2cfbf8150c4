"""What the requirements look at: printed values, each beside what it should have been."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from typing import NamedTuple

from diceshell.checker.cases import Case, HasCases
from diceshell.checker.gutsy import events
from diceshell.checker.gutsy.counts import Span
from diceshell.checker.gutsy.setup import Setup
from diceshell.dice import FACES

_POSSIBLE_FACES = frozenset(FACES)


class ScoredTurn(NamedTuple):
    """A printed turn in its place in the game.

    Attributes:
        stop: The sum at which it must end: the risk factor, or what wins if players bank that.
        points: What its faces score.
        totals_before: What the player had: several values after a fault, none after a lost line.
        due: Whose turn it really was, on a game's first turn that is out of order.
        already_won: The winning turn, on the first turn that is played after it.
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
        """The totals that follow from any reading of this line and the earlier ones."""
        gains = self.gains
        return {total + gain for total in self.totals_before for gain in gains}

    @property
    def impossible_face(self) -> int | None:
        """The first face that no die shows."""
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
    """The end of a game. `leader` reached the goal, and any of `candidates` may be named."""

    line: int
    named: str | None
    leader: str = ""
    candidates: frozenset[str] = frozenset()


class Label(NamedTuple):
    """A printed number that only repeats a known one, such as a game's number."""

    line: int
    printed: int
    right: int
    name: str = ""


class Ratio(NamedTuple):
    """A P or an A figure. `fits` allows for its precision; `right` explains the true value."""

    line: int
    label: str
    printed: events.Figure
    fits: bool
    right: str
    right_line: str = ""


class WinCount(NamedTuple):
    """A row of a table of wins. `earlier_error` is how far off it was when last reported."""

    printed: events.TableRow
    right: Span
    earlier_error: int


class Missing(NamedTuple):
    """A part of the output that was not printed."""

    line: int
    part: str
    description: str


class RunEnd(NamedTuple):
    """The line on which a run of the program ended, and how many games it played."""

    line: int
    games: int


class Section(NamedTuple):
    """The line on which a game begins, or the final results. `game` counts the games so far."""

    line: int
    game: int
    is_final: bool = False


@dataclass
class Evidence(HasCases):
    """All that one piece of the log shows.

    Attributes:
        sections: Those of the whole log so far. All its pieces share this list.
        earlier_turns: For a game that began in an earlier piece, how many turns it had there.
        final_orders: The lines and names of each list of players in the final results.
        unusual: The events that are not written as the shell would write them.
        habits: The first line and a description of each unusual way of rounding.
        uncounted: Descriptions of results for which no right value is known.
        run_end: The end of a run of the program, if that falls in this piece.
        all_faces: On the last piece, the last line and how often each face fell in the log.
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
    habits: list[tuple[int, str]] = field(default_factory=list)
    uncounted: set[str] = field(default_factory=set)
    run_end: RunEnd | None = None
    all_faces: tuple[int, list[int]] | None = None

    def _turns_before(self, line: int) -> int:
        return bisect_left(self.turns, line, key=lambda turn: turn.printed.line)

    def _turns_in(self, game: Section, place: int) -> int:
        """Return how many turns a game has before a place in `turns`."""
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
        """Return an empty piece that goes on where this one ends."""
        turns = {game: self._turns_in(game, len(self.turns)) for game in self.sections[-1:]}
        return Evidence(self.setup, self.sections, turns)
