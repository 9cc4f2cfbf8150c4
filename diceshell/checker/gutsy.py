"""Checks a Gutsy log: works out which game or block each line belongs to, and has it judged."""

from collections.abc import Callable, Iterable, Iterator

from diceshell.checker import gutsy_events as events
from diceshell.checker.findings import Findings
from diceshell.checker.gutsy_figures import Auditor
from diceshell.checker.gutsy_reader import Reader
from diceshell.checker.gutsy_referee import Referee
from diceshell.checker.gutsy_results import Results
from diceshell.checker.gutsy_survey import Setup, survey
from diceshell.checker.ledger import Ledger
from diceshell.common.names import name_key
from diceshell.gutsy.table import GOAL
from diceshell.render.gutsy import OPENING

REQUIREMENTS = {
    "faces": "Every throw is shown, and is from 1 to 6",
    "ones": "A 1 ends the turn",
    "risk": "Players stop at their risk factor",
    "sums": "Each turn's sum is right",
    "totals": "Each accumulated total is right",
    "throws": "Each count of throws is right",
    "order": "Turns go in seat order",
    "winner": "The first to reach the goal wins at once",
    "games": "Games are numbered and counted rightly",
    "shares": "P(1) to P(6) are right",
    "averages": "Each player's A figure is right",
    "to_win": "The goal's A figure is right",
    "wins": "The counts of wins are right",
    "alphabetical": "The final results are alphabetical",
    "blocks": "No part of the output is missing",
    "upper": "Names are in upper case",
    "decimals": "Statistics have four decimals",
    "wording": "Spacing, punctuation and labels are as usual",
    "die": "The die looks fair",
}
_USUAL_FORMS: dict[type, str] = {
    events.Banner: OPENING.strip(),
    events.GameHeading: "Game 1",
    events.TurnLine: "AMY's turn: 6 5 =11. Accumulated total=11. Throws=2",
    events.Winner: "***** Winner: AMY *****",
    events.StatisticsHeading: "Game 1 - Statistics, or Final Statistics for 2 Games",
    events.Share: "P(1): 0.1667",
    events.Average: "AMY - A(20) = 9.5000",
    events.TableHeading: "Final Table, then Player  Risk Factor  Times Won",
}
_GAME_PARTS = ("heading", "winner", "statistics", "table of wins")


class _Run:
    """One run of a program: its games, what follows each, and the final results."""

    def __init__(self, setup: Setup, findings: Findings, auditor: Auditor) -> None:
        """Start before the first game."""
        self._setup, self._findings = setup, findings
        self._seats = list(setup.seats)
        self.results = Results(setup, self._seats, findings, auditor)
        # The referee of the game being played, and of the latest one even after it has ended.
        self._referee: Referee | None = None
        self._latest: Referee | None = None
        self._last_game: Ledger | None = None
        self._number = setup.first_game - 1
        self._line = 0
        # The parts printed since the latest game began, and those that earlier games had.
        self._seen: set[str] = set()
        self._earlier: set[str] = set()
        self._final_heading = self._game_heading = self._after_banner = False
        self._figures: list[events.Share | events.Average] = []
        self._table: events.TableHeading | None = None
        self._rows: list[events.Row] = []

    def take(self, event: events.Event) -> None:
        """Judge an event."""
        if self._figures and not isinstance(event, events.Share | events.Average):
            self._end_block()
        if self._rows and not isinstance(event, events.Row):
            self._end_table(event)
        match event:
            case events.TurnLine():
                self._turn(event)
            case events.Share() | events.Average() if self._started:
                self._figure(event)
            case events.Row() if self._started:
                self._row(event)
            case events.GameHeading():
                self._heading(event)
            case events.Winner() if self._latest and self._awaits_winner:
                self._seen.add("winner")
                self._latest.winner(event)
            case events.StatisticsHeading() if self._started:
                self._statistics_heading(event)
            case events.TableHeading() if self._started:
                self._table = event
            case events.Banner():
                self._after_banner = True
            case _:
                return
        self._line = event.line
        if not isinstance(event, events.Row) and not event.exact:
            self._findings.unusual(event.line, _USUAL_FORMS[type(event)], type(event).__name__)

    @property
    def _started(self) -> bool:
        """Whether a game has begun; before that, everything is introduction."""
        return self._latest is not None

    @property
    def _awaits_winner(self) -> bool:
        """Whether a winner named now is the latest game's, and not the overall one."""
        return not (self._final_heading or self._seen & {"winner", "final table"})

    def _miss(self, parts: Iterable[str], whose: str) -> None:
        """Note the parts that were not printed."""
        for part in parts:
            if part not in self._seen:
                self._findings.note("blocks", self._line, f"{whose} {part} is missing", part)

    def _start_game(self) -> Referee:
        """Close the books on the last game, and open the next."""
        self._end_game()
        if self._last_game:
            self._miss(_GAME_PARTS, "a game's")
        self._earlier |= self._seen
        self._seen, self._final_heading, self._game_heading = set(), False, False
        self._number += 1
        self._referee = self._latest = Referee(self._setup, self._seats, self._findings)
        return self._referee

    def _end_game(self) -> None:
        """Pool the game that is being played, if there is one."""
        if self._referee:
            self._last_game, self._referee = self._referee.finish(), None
            self.results.pooled.add(self._last_game)

    def _check_number(self, line: int, printed: int | None, right: int) -> None:
        """Judge the number of a game, or the count of games."""
        self._findings.checked.add("games")
        if printed not in (None, right):
            self._findings.fault(
                "games", line, f"printed {printed} as the game count; it is {right}"
            )

    def _heading(self, heading: events.GameHeading) -> None:
        """Start a numbered game."""
        if self._referee and not self._referee.last_turn and not self._referee.winner_named:
            self._referee, self._number = None, self._number - 1
        resumed = "final statistics" in self._seen or self._after_banner
        self._start_game()
        self._seen.add("heading")
        if resumed and self._last_game and heading.number > self._number:
            # The games in between were played without being shown.
            self._number, self.results.pooled.blind = heading.number, True
        self._after_banner = False
        self._check_number(heading.line, heading.number, self._number)

    def _turn(self, turn: events.TurnLine) -> None:
        """Pass a turn to its game. Where games have no headings, a fresh total starts one."""
        referee = self._referee
        if referee and "heading" not in self._seen and (referee.is_won or referee.winner_named):
            opens = name_key(turn.name) == self._seats[0] and turn.total in (None, turn.points)
            referee = None if opens or referee.winner_named else referee
        (referee or self._start_game()).turn(turn)
        findings = self._findings
        if None in turn:
            findings.note("blocks", turn.line, "this turn lacks its sum, total or throws", "turn")
        if turn.name != turn.name.upper():
            findings.note("upper", turn.line, f"the name {turn.name} is not in upper case")
        if name_key(turn.name) in self._setup.risks:
            findings.checked.add("risk")
        else:
            findings.skipped(f"where {turn.name} stops; give --player NAME=RISK")
        for requirement, figure in (
            ("sums", turn.points),
            ("totals", turn.total),
            ("throws", turn.throws),
        ):
            if figure is not None:
                findings.checked.add(requirement)

    def _statistics_heading(self, heading: events.StatisticsHeading) -> None:
        """Learn whose figures come next."""
        self._final_heading, self._game_heading = heading.final, not heading.final
        if "final statistics" not in self._seen:
            count = self._number + (heading.final and self._setup.first_game == 0)
            self._check_number(heading.line, heading.number, count)

    def _figure(self, figure: events.Share | events.Average) -> None:
        """Add to the open block of figures; a label that comes again opens the next block."""
        self._end_game()
        first = self._figures[0] if self._figures else None
        repeats = (
            isinstance(figure, events.Share)
            and isinstance(first, events.Share)
            and figure.face == first.face
        )
        if repeats or len(self._figures) > events.MOST_KEPT:
            self._end_block()
        self._figures.append(figure)

    def _end_block(self) -> None:
        """Judge the open block of figures, as the game's or as the final one."""
        figures, self._figures = self._figures, []
        alone = self.results.pooled.games > 1 and "statistics" not in self._earlier
        if "final statistics" in self._seen:
            self._findings.skipped("results printed again after the final statistics")
        elif (
            self._final_heading or "statistics" in self._seen or (alone and not self._game_heading)
        ):
            self._seen.add("final statistics")
            self.results.block(figures, None)
        else:
            self._seen.add("statistics")
            self.results.block(figures, self._last_game)

    def _row(self, row: events.Row) -> None:
        """Judge a row of a round's scores at once; keep a row of wins for the whole table."""
        if "final statistics" not in self._seen or "final table" not in self._seen:
            self.results.check_risk(row.line, row.name, row.risk)
        if self._table and not self._table.of_wins:
            if self._referee:
                self._referee.round_row(row)
        elif len(self._rows) < events.MOST_KEPT:
            self._end_game()
            self._rows.append(row)

    def _end_table(self, following: events.Event | None) -> None:
        """Judge the open table of wins. Both kinds have one title, so its place tells which."""
        rows, self._rows = self._rows, []
        if "final table" in self._seen:
            return
        leads_final = isinstance(following, events.StatisticsHeading) and following.final
        several = self.results.pooled.games > 1
        alone = "table of wins" not in self._earlier and (leads_final or several)
        final = "table of wins" in self._seen or self._final_heading or alone
        self._seen.add("final table" if final else "table of wins")
        self.results.table(rows, final)

    def finish(self) -> None:
        """Judge whatever is still open, and note what never came."""
        if self._figures:
            self._end_block()
        if self._rows:
            self._end_table(None)
        self._end_game()
        if not self._last_game:
            return
        self._miss(_GAME_PARTS, "a game's")
        self._miss(("final table", "final statistics"), "the")
        games, asked = self.results.pooled.games, self._setup.games
        if asked not in (None, games):
            self._findings.fault(
                "games", self._line, f"played {games} games; {asked} were asked for"
            )
        if self._setup.goal != GOAL:
            message = f"the goal is {self._setup.goal}, where the usual one is {GOAL}"
            self._findings.note("wording", self._line, message, "goal")
        if self._setup.first_game == 0:
            self._findings.note("wording", self._line, "games are numbered from 0", "zero")


def _with_given(found: Setup, given: Setup) -> Setup:
    """Let what the user knows override what the log says."""
    if given.seats:
        return given._replace(first_game=found.first_game)
    return found._replace(risks=found.risks | given.risks)


def check(log: Callable[[], Iterator[tuple[int, str]]], given: Setup) -> Findings | None:
    """Judge a log, which is read twice side by side. None if it has no turn to judge."""
    findings = Findings(REQUIREMENTS)
    auditor = Auditor(findings)
    stream = Reader().events(log())
    faces, line = [0] * 6, 1
    setups, restarted = survey(Reader().events(log())), True
    while restarted:
        found, restarted = next(setups), False
        run = _Run(_with_given(found, given), findings, auditor)
        for event in stream:
            if restarted := isinstance(event, events.Restart):
                break
            if not found.introduction:
                run.take(event)
            line = event.line
        run.finish()
        faces = [a + b for a, b in zip(faces, run.results.pooled.faces, strict=True)]
    if not any(faces):
        return None
    auditor.finish()
    findings.test_die(faces, line)
    findings.checked |= {"faces", "ones", "order", "blocks", "upper", "wording"}
    return findings
