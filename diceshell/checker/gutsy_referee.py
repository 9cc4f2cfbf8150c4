"""Judges the turns and the winner of one logged game of Gutsy."""

from functools import lru_cache
from itertools import chain, repeat

from diceshell.checker.findings import Findings
from diceshell.checker.gutsy_events import Row, TurnLine, Winner
from diceshell.checker.gutsy_survey import Setup
from diceshell.checker.ledger import Ledger, Span, spanning
from diceshell.common.limits import MAX_PLAYERS
from diceshell.common.names import name_key
from diceshell.gutsy.rules import throw_turn

Fault = tuple[str, str]


@lru_cache(maxsize=2**14)
def _dice_fault(faces: tuple[int, ...], printed: int | None, risk: int | None) -> Fault | None:
    """Play a turn's faces through the engine; return the first requirement that they break."""
    for face in faces:
        if not 1 <= face <= 6:
            return "faces", f"printed the face {face}; a die shows 1 to 6"
    if 1 in faces[:-1]:
        return "ones", f"throws on after a 1; the turn ends with throw {faces.index(1) + 1}"
    points = 0 if faces[-1] == 1 else sum(faces)
    if printed is not None and printed != points:
        right = f"the dice add up to {points}" if points else "a 1 makes it 0"
        return "sums", f"printed the sum {printed}; {right}"
    if risk is None:
        return None
    played, banked = throw_turn(chain(faces, repeat(1)), lambda points: points >= risk)
    if len(played) < len(faces):
        return "risk", f"throws on at {banked}; risk factor {risk} stops at throw {len(played)}"
    if len(played) > len(faces):
        return "risk", f"stops at {points}; risk factor {risk} throws on, even if less would win"
    return None


class Referee:
    """Follows one game. A line gets at most one fault, and play is then picked up from it."""

    def __init__(self, setup: Setup, seats: list[str], findings: Findings) -> None:
        """Start a game. `seats` is shared between games, and grows if a new player shows up."""
        self._setup, self._seats, self._findings = setup, seats, findings
        self.ledger = Ledger()
        self.last_turn: TurnLine | None = None
        self.winner_named = False
        # The totals that each player may have: several after a fault, none after a lost line.
        self._totals: dict[str, set[int]] = {}
        self._points: dict[str, set[int]] = {}
        self._next_seat = 0
        self._first_home: TurnLine | None = None
        self._late = self._disordered = False
        self._winners: set[str] = set()

    @property
    def is_won(self) -> bool:
        """Whether somebody has surely reached the goal."""
        return self._first_home is not None

    def _may_have_won(self, key: str) -> bool:
        """Whether a player may have reached the goal."""
        return max(self._totals.get(key, {0}), default=self._setup.goal) >= self._setup.goal

    def _mover(self, name: str) -> str:
        """Return whose turn a line holds. At a full table, a strange name is a misprint."""
        key, seats = name_key(name), self._seats
        if key in seats:
            return key
        if self._setup.all_seated or len(seats) >= MAX_PLAYERS:
            return seats[self._next_seat]
        if self._next_seat == 0 and (self.last_turn or not seats):
            self._next_seat = len(seats)
        seats.append(key)
        return key

    def _order_fault(self, turn: TurnLine, key: str) -> Fault | None:
        """Check that it is this player's turn, and that the game is still on."""
        seats, expected = self._seats, self._next_seat
        seat = seats.index(key)
        self._next_seat = (seat + 1) % len(seats)
        if self._first_home and not self._late:
            self._late = True
            home = self._first_home
            return "winner", f"play goes on; {home.name} had already won on line {home.line}"
        if seat == expected and key == name_key(turn.name):
            return None
        # A line may be missing, so nothing that depends on it can be held against the log.
        self.ledger.blind = True
        for skipped in range(expected, expected + (seat - expected) % len(seats)):
            self._totals[seats[skipped % len(seats)]] = set()
        if self._disordered:
            return None
        self._disordered = True
        return "order", f"printed a turn for {turn.name}; it is {seats[expected].upper()}'s turn"

    def _total_fault(self, turn: TurnLine, key: str, points: int) -> Fault | None:
        """Check the accumulated total against any reading of the earlier lines."""
        before = self._totals.get(key, {0})
        gains = self._points[key] = {points} if turn.points is None else {points, turn.points}
        totals = {total + gain for total in before for gain in gains}
        if turn.total is None:
            self._totals[key] = {min(totals), max(totals)} if totals else totals
            return None
        if turn.total in totals or not totals:
            self._totals[key] = {turn.total}
            return None
        self._totals[key] = {turn.total, min(totals), max(totals)}
        previous = min(before, key=lambda total: abs(total + points - (turn.total or 0)))
        return (
            "totals",
            f"printed the total {turn.total}; {previous} + {points} is {previous + points}",
        )

    def turn(self, turn: TurnLine) -> None:
        """Judge a turn, and count it."""
        key, faces, ledger = self._mover(turn.name), turn.faces, self.ledger
        order = self._order_fault(turn, key)
        if key != name_key(turn.name):
            turn = turn._replace(name=key.upper())
        self.last_turn = turn
        if not faces:
            ledger.blind = True
            self._totals[key] = set()
            self._findings.fault("faces", turn.line, "this turn cannot be read; list its throws")
            return
        risk = self._setup.risks.get(key)
        dice = _dice_fault(faces, turn.points, risk)
        points = 0 if 1 in faces else sum(faces)
        total = self._total_fault(turn, key, points)
        throws = len(faces) if turn.throws is None else turn.throws
        miscount = None
        if throws != len(faces):
            miscount = "throws", f"printed {throws} throws; the turn has {len(faces)}"
        if fault := order or dice or total or miscount:
            self._findings.fault(fault[0], turn.line, fault[1])
        for face in faces:
            if 1 <= face <= 6:
                ledger.faces[face - 1] += 1
        misprinted = dice is not None and dice[0] != "risk"
        # Turns after the win may or may not have been counted.
        doubtful = misprinted or self._late
        ledger.doubtful_faces += abs(throws - len(faces)) + doubtful * len(faces)
        ledger.throws[key] = ledger.throws[key].plus(
            spanning(throws, 0 if self._late else len(faces))
        )
        banked = Span(0, 1) if doubtful else spanning(points > 0)
        ledger.banked[key] = ledger.banked[key].plus(banked)
        if not self._first_home and min(self._totals[key], default=0) >= self._setup.goal:
            self._first_home = turn

    def round_row(self, row: Row) -> None:
        """Judge a row of the scores after a round."""
        key = name_key(row.name)
        known = (self._points.get(key, set()), self._totals.get(key, {0}))
        for what, printed, right in zip(("sums", "totals"), row.figures, known, strict=True):
            # A player who has not moved in the winning round may be shown with 0.
            idle = (
                what == "sums"
                and printed == 0
                and key in self._seats[self._next_seat or MAX_PLAYERS :]
            )
            if printed is not None and right and printed not in right and not idle:
                message = f"printed {printed} for {row.name}; it is {min(right)}"
                self._findings.fault(what, row.line, message)
                return

    def winner(self, named: Winner) -> None:
        """Judge the naming of the winner."""
        self.winner_named = True
        if self.last_turn is None:
            return
        key, last = name_key(named.name), name_key(self.last_turn.name)
        self._findings.checked.add("winner")
        self._winners = {key} if key in self._seats else {last}
        if self._may_have_won(key) and (key == last or self._late or not self._totals[key]):
            return
        if self._first_home or self._may_have_won(last):
            right = f"{(self._first_home or self.last_turn).name} reached {self._setup.goal} first"
        else:
            right = f"nobody has reached {self._setup.goal} yet"
            self._winners.add(last)
        self._findings.fault("winner", named.line, f"printed the winner {named.name}; {right}")

    def finish(self) -> Ledger:
        """Close the game, and return its counts."""
        ledger, turn = self.ledger, self.last_turn
        ledger.games = 1
        home, winners = self._first_home or turn, set(self._winners)
        if home and self._may_have_won(name_key(home.name)):
            winners.add(name_key(home.name))
        if turn and not winners:
            message = f"the game ends here; nobody has reached {self._setup.goal} yet"
            self._findings.fault("winner", turn.line, message)
        if not winners:
            ledger.blind = True
            return ledger
        for key in winners:
            ledger.wins[key] = Span(len(winners) == 1, 1)
        ledger.winner_throws = spanning(*(n for key in winners for n in ledger.throws[key]))
        return ledger
