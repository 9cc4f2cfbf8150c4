"""Reads ahead in a Gutsy log to find the seat order, the risk factors and the goal.

A turn cannot be checked without these, but a log may print them only after the turns, in its
statistics. So this module makes a separate pass over the log, ahead of the main one.

Each value is printed many times, and each printing counts as a *vote*. The value with the most
votes is taken as right, so that one misprint gives a fault on that line only.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.gutsy.events import (
    MOST_KEPT,
    Average,
    Event,
    GameHeading,
    Restart,
    Seated,
    StatisticsHeading,
    TableRow,
    TurnLine,
    Winner,
)
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key
from diceshell.gutsy.table import GOAL

_ENOUGH_GAMES = 5
_ENOUGH_VOTES = 3


class Setup(NamedTuple):
    """The players and rules of one run of a program, as far as they are known.

    Attributes:
        seats: The players in turn order, each as a `name_key`.
        risks: The known risk factors, by `name_key`.
        goal: The total that wins.
        first_game: The number of the first game in the log.
        games: How many games the checker asked for, or None if that is unknown.
        introduction: Whether this "run" is only example turns printed before the real start.
        all_seated: Whether full rounds were seen in several games, so `seats` is surely complete.
        usual_goal: The goal that the assignment expects. A different `goal` gets a note.
        stop_at_goal: Whether a player must bank as soon as that would win.
    """

    seats: tuple[str, ...]
    risks: dict[str, int]
    goal: int = GOAL
    first_game: int = 1
    games: int | None = None
    introduction: bool = False
    all_seated: bool = False
    usual_goal: int = GOAL
    stop_at_goal: bool = False

    def overruled_by(self, given: Given) -> "Setup":
        """Return this setup with the values in `given` replacing those inferred from the log."""
        usual = given.goal or GOAL
        if given.seats:
            return Setup(
                seats=given.seats,
                risks=dict(given.risks or self.risks),
                goal=usual,
                first_game=min(self.first_game, 1),
                games=given.games,
                usual_goal=usual,
                stop_at_goal=given.stop_at_goal,
            )
        risks = {**self.risks, **given.risks}
        goal = given.goal or self.goal
        return self._replace(
            risks=risks,
            goal=goal,
            games=given.games,
            usual_goal=usual,
            stop_at_goal=given.stop_at_goal,
        )


def _most_voted(votes: Counter[int], usual: int) -> int:
    """Return the value with the most votes. The usual one wins a tie, or if there is no vote."""
    return max(votes, key=lambda value: (votes[value], value == usual), default=usual)


class _Votes:
    """Collects the votes on the setup of one run of a program."""

    def __init__(self) -> None:
        self._risks: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self._goals: Counter[int] = Counter()
        self._first_games: Counter[int] = Counter()
        # For each game, the players in the order of their first turns, and how many each had.
        self._orders: list[Counter[str]] = [Counter()]
        # The players that the dialogue shows. A dict, unlike a set, keeps their order.
        self._seated: dict[str, None] = {}
        self._games = 0
        self._numbering = True
        self._last: Event | None = None
        self.has_games = False

    @property
    def decided(self) -> bool:
        """Whether enough games and votes have been seen to stop reading ahead."""
        return len(self._orders) > _ENOUGH_GAMES and all(
            self._risks[name].total() >= _ENOUGH_VOTES for name in self._orders[0]
        )

    def _vote(self, votes: Counter[int], value: int | None) -> None:
        """Count a vote for `value`. The number of different values is capped, to limit memory."""
        if value is not None and (value in votes or len(votes) < MAX_PLAYERS):
            votes[value] += 1

    def _vote_risk(self, name: str, risk: int | None) -> None:
        """Count a mention of a player's risk factor."""
        if len(self._risks) < MOST_KEPT:
            self._vote(self._risks[name_key(name)], risk)

    def add(self, event: Event | None) -> None:
        """Count the votes in an event. Pass None at the end of the run."""
        last = self._last
        self._last = event
        self.has_games |= isinstance(event, GameHeading | Winner | Average | TableRow)
        # Players' averages may be nameless too, but the goal's comes last.
        if isinstance(last, Average) and not last.name and not isinstance(event, Average):
            self._vote(self._goals, last.label)
        match event:
            case TurnLine() if len(self._orders) <= _ENOUGH_GAMES:
                if len(self._orders[-1]) < MAX_PLAYERS:
                    self._orders[-1][name_key(event.name)] += 1
            case Seated() if len(self._seated) < MAX_PLAYERS:
                self._seated[name_key(event.name)] = None
                self._vote_risk(event.name, event.risk)
            case TableRow():
                self._vote_risk(event.name, event.risk)
            case Average() if event.name and event.label != GOAL:
                self._vote_risk(event.name, event.label)
        if isinstance(event, GameHeading | Winner) and self._orders[-1]:
            self._orders.append(Counter())
        if isinstance(event, GameHeading | StatisticsHeading) and self._numbering:
            self._vote_first_game(event)

    def _vote_first_game(self, heading: GameHeading | StatisticsHeading) -> None:
        """Count what a heading's number implies for the number of the log's first game."""
        if isinstance(heading, GameHeading):
            self._games += 1
        if heading.number is not None and self._games:
            # If the third game shown is called Game 7, the first was Game 5.
            self._vote(self._first_games, heading.number - self._games + 1)
        # After final statistics, games may have been played without being shown.
        self._numbering = not (isinstance(heading, StatisticsHeading) and heading.final)

    def result(self) -> Setup:
        """Return the setup that has the most votes."""
        self.add(None)
        # A game that was won in its first round may not show every player. So prefer the orders
        # of games in which someone had a second turn.
        whole = Counter(tuple(order) for order in self._orders if order.total() > len(order))
        seats = max(map(tuple, self._orders), key=lambda order: (whole[order], len(order)))
        if set(seats) <= set(self._seated):
            seats = tuple(self._seated)
        risks = {name: votes.most_common(1)[0][0] for name, votes in self._risks.items() if votes}
        goal = _most_voted(self._goals, usual=GOAL)
        first_game = _most_voted(self._first_games, usual=1)
        return Setup(seats, risks, goal, first_game, all_seated=whole[seats] > 1)


def find_setups(events: Iterable[Event]) -> Iterator[Setup]:
    """Yield the setup of each run in a log, as soon as enough of the run has been read."""
    # This is None from when a run's setup is decided until the next run begins.
    votes: _Votes | None = _Votes()
    for event in events:
        if isinstance(event, Restart):
            if votes:
                yield votes.result()._replace(introduction=not votes.has_games)
            votes = _Votes()
        elif votes:
            votes.add(event)
            if isinstance(event, GameHeading | Winner) and votes.decided:
                yield votes.result()
                votes = None
    if votes:
        yield votes.result()
