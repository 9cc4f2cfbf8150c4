"""Keeps the score of one game in a log, so that each printed turn can be checked.

One mistake should give one fault. Suppose that a program prints a total of 30 where 31 is right. It
may carry on from either number, so the scorekeeper keeps both, and accepts a later total that
follows from either one.
"""

from diceshell.checker.judging.gutsy.counts import Counts, Span, spanning
from diceshell.checker.judging.gutsy.events import TableRow, TurnLine, Winner
from diceshell.checker.judging.gutsy.evidence import GameEnd, RoundRow, ScoredTurn
from diceshell.checker.judging.gutsy.setup import Setup
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key


class Scorekeeper:
    """Tracks the totals, the turn order and the winner of one game.

    Players are identified by their `name_key`. A player's total is a set of possible values: one
    value normally, several after a wrong line, and none (meaning unknown) after a missing line.

    The list `seats` is shared by all the games of a run, and grows if a new player appears.

    Attributes:
        counts: The game's throws, faces and wins, for checking its statistics.
        last_turn: The most recent turn.
        winning_turn: The first turn that certainly reached the goal.
        winner_named: Whether the program has announced a winner.
    """

    def __init__(self, setup: Setup, seats: list[str]) -> None:
        self._setup = setup
        self._seats = seats
        self.counts = Counts(games=1)
        self.last_turn: TurnLine | None = None
        self.winning_turn: TurnLine | None = None
        self.winner_named = False
        self._totals: dict[str, set[int]] = {}
        self._latest_gains: dict[str, set[int]] = {}
        self._next_seat = 0
        self._played_on_after_win = False
        self._was_out_of_order = False
        # The players to whom the program may have credited the win.
        self._winners: set[str] = set()

    def _may_have_won(self, player: str) -> bool:
        """Whether a player may have reached the goal, which is true if their total is unknown."""
        totals = self._totals.get(player, {0})
        return not totals or max(totals) >= self._setup.goal

    def _seat_of(self, player: str) -> int:
        """Return a player's seat, adding a seat if the player is new.

        If all the players are already known, an unknown name is taken as a misprint, and gets the
        seat whose turn it is.
        """
        seats = self._seats
        if player in seats:
            return seats.index(player)
        if self._setup.all_seated or len(seats) >= MAX_PLAYERS:
            return self._next_seat
        new_seat = len(seats)
        # A new player right after the last known seat is not out of order. The round is just
        # longer than it seemed.
        if self._next_seat == 0 and self.last_turn:
            self._next_seat = new_seat
        seats.append(player)
        return new_seat

    def _skip_turns(self, due_seat: int, seat: int) -> str:
        """Handle a turn by `seat` when `due_seat` should have moved.

        The totals of the skipped players become unknown. Return the name of the player who was due,
        or "" if this game has already had an out-of-order turn, so that it is reported once.
        """
        # A turn may be missing from the log, so figures that depend on it cannot be checked.
        self.counts.incomplete = True
        skipped = due_seat
        while skipped != seat:
            self._totals[self._seats[skipped]] = set()
            skipped = (skipped + 1) % len(self._seats)
        if self._was_out_of_order:
            return ""
        self._was_out_of_order = True
        return self._seats[due_seat].upper()

    def add_turn(self, printed: TurnLine) -> ScoredTurn:
        """Count a turn, and return it with what was known before it."""
        named = name_key(printed.name)
        seat = self._seat_of(named)
        player = self._seats[seat]
        is_misnamed = player != named

        due = ""
        already_won = None
        if self.winning_turn and not self._played_on_after_win:
            self._played_on_after_win = True
            already_won = self.winning_turn
        elif seat != self._next_seat or is_misnamed:
            due = self._skip_turns(self._next_seat, seat)
        self._next_seat = (seat + 1) % len(self._seats)
        self.last_turn = printed._replace(name=player.upper()) if is_misnamed else printed

        risk = self._setup.risks.get(player)
        points = 0 if 1 in printed.faces else sum(printed.faces)
        totals_before = self._totals.get(player, {0})
        stop = risk
        if risk and self._setup.stop_at_goal:
            stop = min(risk, self._needed_to_win(printed, points, totals_before))
        turn = ScoredTurn(printed, risk, stop, points, totals_before, due, already_won)
        if printed.faces:
            self._score(player, turn)
            self._count_throws(player, turn)
        else:
            self.counts.incomplete = True
            self._totals[player] = set() if printed.total is None else {printed.total}
        return turn

    def _needed_to_win(self, printed: TurnLine, points: int, totals_before: set[int]) -> int:
        """Return how many points a player needed to win at the start of a turn.

        If several earlier totals are possible, the one that best fits the printed total is used.
        """
        implied = (printed.total or points) - points
        before = min(totals_before, key=lambda total: abs(total - implied), default=implied)
        # Playing on after a win is reported under `winner`, so avoid a second fault under `risk`.
        return self._setup.goal - before if before < self._setup.goal else self._setup.goal

    def _score(self, player: str, turn: ScoredTurn) -> None:
        """Update a player's total. The turn wins only if every possible total reaches the goal."""
        totals = _possible_totals(turn)
        self._totals[player] = totals
        self._latest_gains[player] = turn.gains
        if not self.winning_turn and min(totals, default=0) >= self._setup.goal:
            self.winning_turn = self.last_turn

    def _count_throws(self, player: str, turn: ScoredTurn) -> None:
        """Add a turn's dice to the counts, widening the ranges if the turn is in doubt."""
        counts = self.counts
        faces = turn.printed.faces
        for face in faces:
            if 1 <= face <= 6:
                counts.faces[face - 1] += 1
        throws = len(faces) if turn.printed.throws is None else turn.printed.throws
        counts.doubtful_faces += abs(throws - len(faces))
        banked = spanning(1 if turn.points else 0)
        # The program may or may not have counted the turns that came after the win.
        if self._played_on_after_win or turn.is_misprinted:
            counts.doubtful_faces += len(faces)
            banked = Span(0, 1)
        thrown = spanning(throws, 0 if self._played_on_after_win else len(faces))
        counts.throws[player] = counts.throws[player].plus(thrown)
        counts.banked[player] = counts.banked[player].plus(banked)

    def round_row(self, row: TableRow) -> RoundRow:
        """Return a row of the scores after a round, with the values that it may show."""
        player = name_key(row.name)
        points = self._latest_gains.get(player, set())
        # A player who has not moved in the winning round may be shown with 0.
        if points and self._next_seat and player in self._seats[self._next_seat :]:
            points = points | {0}
        return RoundRow(row, points, self._totals.get(player, {0}))

    def name_winner(self, named: Winner) -> GameEnd | None:
        """Record the announced winner, and return the game's end, or None if it had no turns."""
        self.winner_named = True
        if self.last_turn is None:
            return None
        player = name_key(named.name)
        last_player = name_key(self.last_turn.name)
        candidates = self._possible_winners(last_player)
        self._winners = {player} if player in self._seats else {last_player}
        leader = ""
        if self.winning_turn or self._may_have_won(last_player):
            leader = (self.winning_turn or self.last_turn).name
        elif player not in candidates:
            self._winners.add(last_player)
        return GameEnd(named.line, named.name, leader, candidates)

    def _possible_winners(self, last_player: str) -> frozenset[str]:
        """Return the acceptable winners. In a correct game, that is only the last to move."""
        return frozenset(
            player
            for player in self._seats
            if self._may_have_won(player)
            and (player == last_player or self._played_on_after_win or not self._totals[player])
        )

    def finish(self) -> GameEnd | None:
        """Add the win to `counts`. Return a `GameEnd` only if the game stopped without a winner.

        If the announced winner and the real one differ, each gets a range of 0 to 1 wins.
        """
        counts = self.counts
        winners = set(self._winners)
        closing = self.winning_turn or self.last_turn
        if closing and self._may_have_won(name_key(closing.name)):
            winners.add(name_key(closing.name))
        if not winners:
            counts.incomplete = True
            return GameEnd(self.last_turn.line, named=None) if self.last_turn else None
        is_certain = len(winners) == 1
        possible_throws: list[int] = []
        for player in winners:
            counts.wins[player] = Span(1, 1) if is_certain else Span(0, 1)
            possible_throws += [counts.throws[player].low, counts.throws[player].high]
        counts.winner_throws = spanning(*possible_throws)
        return None


def _possible_totals(turn: ScoredTurn) -> set[int]:
    """Return the totals from which the program may continue after a turn.

    That is just the printed total if it is right, or cannot be checked. Otherwise it is the lowest
    and highest right totals, together with the printed one if there is one.
    """
    printed = turn.printed.total
    right = turn.totals_after
    if printed is not None and (printed in right or not right):
        return {printed}
    # Keeping every possible total would let the set double in size with each wrong line.
    extremes = {min(right), max(right)} if right else set()
    return extremes if printed is None else extremes | {printed}
