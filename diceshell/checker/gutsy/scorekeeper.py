"""Keeps the score of one logged game. After a wrong line it follows every possible reading."""

from diceshell.checker.gutsy.counts import Counts, Span, spanning
from diceshell.checker.gutsy.events import Row, TurnLine, Winner
from diceshell.checker.gutsy.evidence import Ending, RoundRow, Turn
from diceshell.checker.gutsy.setup import Setup
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key


class Scorekeeper:
    """Follows one game. `seats` is shared between games, and grows if a new player shows up."""

    def __init__(self, setup: Setup, seats: list[str]) -> None:
        self._setup, self._seats = setup, seats
        self.counts = Counts(games=1)
        self.last_turn: TurnLine | None = None
        self.winning_turn: TurnLine | None = None
        self.winner_named = False
        self._totals: dict[str, set[int]] = {}
        self._gains: dict[str, set[int]] = {}
        self._next_seat = 0
        self._played_on = self._out_of_order = False
        self._winners: set[str] = set()

    def _may_have_won(self, player: str) -> bool:
        """Whether a player may have reached the goal."""
        return max(self._totals.get(player, {0}), default=self._setup.goal) >= self._setup.goal

    def _player_of(self, name: str) -> str:
        """Return whose turn a line holds. At a full table, a strange name is a misprint."""
        player, seats = name_key(name), self._seats
        if player in seats:
            return player
        if self._setup.all_seated or len(seats) >= MAX_PLAYERS:
            return seats[self._next_seat]
        if self._next_seat == 0 and (self.last_turn or not seats):
            self._next_seat = len(seats)
        seats.append(player)
        return player

    def _pass_die_to(self, player: str, printed_name: str) -> tuple[str, TurnLine | None]:
        """Move on to this player's turn, and return its `due` and its `already_won`."""
        seats, expected = self._seats, self._next_seat
        seat = seats.index(player)
        self._next_seat = (seat + 1) % len(seats)
        if self.winning_turn and not self._played_on:
            self._played_on = True
            return "", self.winning_turn
        if seat == expected and player == name_key(printed_name):
            return "", None
        # A line may be missing, so nothing that depends on it can be held against the log.
        self.counts.incomplete = True
        for skipped in range(expected, expected + (seat - expected) % len(seats)):
            self._totals[seats[skipped % len(seats)]] = set()
        is_first, self._out_of_order = not self._out_of_order, True
        return seats[expected].upper() if is_first else "", None

    def add_turn(self, printed: TurnLine) -> Turn:
        """Count a turn, and return it with what was known before it."""
        player = self._player_of(printed.name)
        due, already_won = self._pass_die_to(player, printed.name)
        points = 0 if 1 in printed.faces else sum(printed.faces)
        before, risk = self._totals.get(player, {0}), self._setup.risks.get(player)
        turn = Turn(printed, risk, points, before, due, already_won)
        is_misnamed = player != name_key(printed.name)
        self.last_turn = printed._replace(name=player.upper()) if is_misnamed else printed
        if not printed.faces:
            self.counts.incomplete = True
            self._totals[player] = set() if printed.total is None else {printed.total}
            return turn
        self._gains[player], self._totals[player] = turn.gains, _possible_totals(turn)
        self._count_throws(player, turn)
        if not self.winning_turn and min(self._totals[player], default=0) >= self._setup.goal:
            self.winning_turn = self.last_turn
        return turn

    def _count_throws(self, player: str, turn: Turn) -> None:
        """Add a turn's dice to the counts, with a margin for whatever is in doubt."""
        counts, faces = self.counts, turn.printed.faces
        for face in faces:
            if 1 <= face <= 6:
                counts.faces[face - 1] += 1
        throws = len(faces) if turn.printed.throws is None else turn.printed.throws
        counts.doubtful_faces += abs(throws - len(faces))
        banked = spanning(1 if turn.points else 0)
        # The program may or may not have counted the turns that came after the win.
        if self._played_on or turn.is_misprinted:
            counts.doubtful_faces += len(faces)
            banked = Span(0, 1)
        thrown = spanning(throws, 0 if self._played_on else len(faces))
        counts.throws[player] = counts.throws[player].plus(thrown)
        counts.banked[player] = counts.banked[player].plus(banked)

    def round_row(self, row: Row) -> RoundRow:
        """Return a row of the scores after a round, with the values that it may show."""
        player = name_key(row.name)
        points = self._gains.get(player, set())
        # A player who has not moved in the winning round may be shown with 0.
        if points and self._next_seat and player in self._seats[self._next_seat :]:
            points = points | {0}
        return RoundRow(row, points, self._totals.get(player, {0}))

    def name_winner(self, named: Winner) -> Ending | None:
        """Take in the naming of the winner. None if no turn was shown."""
        self.winner_named = True
        if self.last_turn is None:
            return None
        player, last = name_key(named.name), name_key(self.last_turn.name)
        candidates = frozenset(
            seat
            for seat in self._seats
            if self._may_have_won(seat)
            and (seat == last or self._played_on or not self._totals[seat])
        )
        self._winners = {player} if player in self._seats else {last}
        if self.winning_turn or self._may_have_won(last):
            leader = (self.winning_turn or self.last_turn).name
            return Ending(named.line, named.name, leader, candidates)
        if player not in candidates:
            self._winners.add(last)
        return Ending(named.line, named.name, "", candidates)

    def finish(self) -> Ending | None:
        """Credit the win in `counts`. Return an Ending if the game stopped without any winner."""
        counts, winners = self.counts, set(self._winners)
        closing = self.winning_turn or self.last_turn
        if closing and self._may_have_won(name_key(closing.name)):
            winners.add(name_key(closing.name))
        if not winners:
            counts.incomplete = True
            return self.last_turn and Ending(self.last_turn.line, None)
        for player in winners:
            counts.wins[player] = Span(1 if len(winners) == 1 else 0, 1)
        counts.winner_throws = spanning(*(n for player in winners for n in counts.throws[player]))
        return None


def _possible_totals(turn: Turn) -> set[int]:
    """Return the totals that the program may go on from: the printed one, or a right one."""
    printed, right = turn.printed.total, turn.totals_after
    if printed is not None and (printed in right or not right):
        return {printed}
    extremes = {min(right), max(right)} if right else set()
    return extremes if printed is None else extremes | {printed}
