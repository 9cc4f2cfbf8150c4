"""Groups a Gutsy log's events into games and blocks of results, and builds the evidence.

A complete game has a heading, turns, a winner, statistics and a table of wins. After the last game
come the final table and the final statistics. A student's program may leave out or reorder any of
these parts, so this module works out which part each event belongs to. It records what is missing,
but checks.py decides what is a fault.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property

from diceshell.checker.judging.exercise import Given, Log
from diceshell.checker.judging.gutsy import events
from diceshell.checker.judging.gutsy.evidence import Evidence, Label, Missing, RunEnd, Section
from diceshell.checker.judging.gutsy.flawless import FlawlessGames, Lines
from diceshell.checker.judging.gutsy.parse import Parser
from diceshell.checker.judging.gutsy.results import Results, Rounding
from diceshell.checker.judging.gutsy.scorekeeper import Scorekeeper
from diceshell.checker.judging.gutsy.setup import Setup, find_setups
from diceshell.checker.reporting.requirement import OtherGame
from diceshell.common.errors import DiceError
from diceshell.common.names import name_key

_GAME_PARTS = ("heading", "winner", "statistics", "table of wins")
_EVENTS_A_PIECE = 500
# So many games always take the usual way, which puts every requirement to the test.
_GAMES_IN_FULL = 100
# After a game that is not flawless, so many are not tried, since they are unlikely to be.
_GAMES_NOT_TRIED = 10


class _RunLayout:
    """Builds `evidence` from the events of one run of a program.

    Consecutive figures, and consecutive rows of wins, are collected into an *open* block. The block
    is added to the evidence when an event of another kind arrives.
    """

    def __init__(self, setup: Setup, rounding: Rounding, sections: list[Section]) -> None:
        self._setup = setup
        self._seats = list(setup.seats)
        self.evidence = Evidence(setup, sections)
        self.results = Results(setup, self._seats, rounding)
        self._game: Scorekeeper | None = None
        self._game_is_open = False
        self._number = setup.first_game - 1
        self._line = 0
        # The parts printed since the latest game began, and those that earlier games had.
        self._seen: set[str] = set()
        self._earlier: set[str] = set()
        self._heading: events.StatisticsHeading | None = None
        self._after_banner = False
        self._figures: list[events.Share | events.Average] = []
        self._table: events.TableHeading | None = None
        self._rows: list[events.TableRow] = []
        self._mentions: dict[str, int] = {}
        self._rounding = rounding
        self._next_try = _GAMES_IN_FULL
        self._has_rounds = False

    def add(self, event: events.Event) -> None:
        """Add the next event. Results that come before the first game are ignored as examples."""
        if self._figures and not isinstance(event, events.Share | events.Average):
            self._end_figures()
        if self._rows and not isinstance(event, events.TableRow):
            self._end_table(event)
        match event:
            case events.TurnLine():
                self._add_turn(event)
            case events.GameHeading():
                self._add_heading(event)
            case events.Banner():
                self._after_banner = True
            case events.Share() | events.Average() if self._game:
                self._add_figure(event)
            case events.TableRow() if self._game:
                self._add_row(event)
            case events.Winner() if self._game and self._awaits_winner:
                self._seen.add("winner")
                if ending := self._game.name_winner(event):
                    self.evidence.endings.append(ending)
            case events.StatisticsHeading() if self._game:
                self._add_statistics_heading(event)
            case events.TableHeading() if self._game:
                self._table = event
            case events.Mention():
                self._mentions.setdefault(event.name, event.line)
                return
            case _:
                return
        self._line = event.line
        if not isinstance(event, events.TableRow) and not event.exact:
            self.evidence.unusual.append(event)

    @cached_property
    def _flawless_games(self) -> FlawlessGames | None:
        with suppress(DiceError):
            return FlawlessGames(self._setup)
        return None

    def _has_no_doubts(self) -> bool:
        """Whether a flawless game would show nothing new, whatever went wrong earlier."""
        pooled = self.results.pooled
        return (
            not (pooled.incomplete or self._setup.stop_at_goal)
            and tuple(self._seats) == self._setup.seats
            and all(wins.low == wins.high for wins in pooled.wins.values())
            and self._earlier.issuperset(_GAME_PARTS)
            and self._rounding.rounds_decimals
        )

    def skip_flawless_games(self, lines: Lines) -> None:
        """Count any flawless games that come next, after a heading has just been added."""
        pooled = self.results.pooled
        if pooled.games < self._next_try or lines.has_any_put_back or not self._has_no_doubts():
            return
        while self._flawless_games:
            wins = [pooled.wins[player].low for player in self._seats]
            game = self._flawless_games.read(lines, self._number, wins, self._has_rounds)
            if game is None:
                break
            pooled.add_exact(game, self._seats)
            # The game that has been started, and has no turns yet, is now the next one.
            self._line = lines.drop_ahead()
            self._number += 1
            self._add_section(self._line)
        self._next_try = pooled.games + _GAMES_NOT_TRIED

    @property
    def _under_final_heading(self) -> bool:
        return self._heading is not None and self._heading.final

    @property
    def _awaits_winner(self) -> bool:
        """Whether a winner named now is the latest game's, and not the overall one."""
        return not (self._under_final_heading or self._seen & {"winner", "final table"})

    def _add_missing(self, parts: Iterable[str], whose: str) -> None:
        """Record each of `parts` that was not printed. `whose` starts the message, as in "the"."""
        for part in parts:
            if part not in self._seen:
                self.evidence.missing.append(
                    Missing(self._line, part, f"{whose} {part} is missing")
                )

    def _start_game(self, line: int) -> Scorekeeper:
        """End the previous game, start a new one at `line`, and return its scorekeeper."""
        self._end_game()
        if self.results.pooled.games:
            self._add_missing(_GAME_PARTS, "a game's")
        self._earlier |= self._seen
        self._seen = set()
        self._heading = None
        self._number += 1
        self._game = Scorekeeper(self._setup, self._seats)
        self._game_is_open = True
        self._add_section(line)
        return self._game

    def _add_section(self, line: int, is_final: bool = False) -> None:
        game = self._number + 1 - self._setup.first_game
        self.evidence.sections.append(Section(line, game, is_final))

    def _end_game(self) -> None:
        """Finish the game in progress, if there is one, and add its counts to the run's totals."""
        if self._game and self._game_is_open:
            self._game_is_open = False
            if ending := self._game.finish():
                self.evidence.endings.append(ending)
            self.results.pooled.add(self._game.counts)

    def _add_heading(self, heading: events.GameHeading) -> None:
        """Start a numbered game. A heading that is printed twice starts only one."""
        game = self._game
        if game and self._game_is_open and not game.last_turn and not game.winner_named:
            self._game_is_open = False
            self._number -= 1
        resumed = "final statistics" in self._seen or self._after_banner
        self._start_game(heading.line)
        self._seen.add("heading")
        if resumed and self.results.pooled.games and heading.number > self._number:
            # The games in between were played without being shown.
            self._number = heading.number
            self.results.pooled.incomplete = True
        self._after_banner = False
        self.evidence.game_numbers.append(Label(heading.line, heading.number, self._number))

    def _add_turn(self, turn: events.TurnLine) -> None:
        """Add a turn to the current game, first starting a new game if the turn begins one."""
        game = self._game if self._game_is_open else None
        if game is None or ("heading" not in self._seen and self._opens_next_game(game, turn)):
            game = self._start_game(turn.line)
        self.evidence.turns.append(game.add_turn(turn))

    def _opens_next_game(self, game: Scorekeeper, turn: events.TurnLine) -> bool:
        """Whether a turn begins a new game, in a log whose games have no headings.

        It does if a winner has been announced. It also does if someone has reached the goal, and
        this is the first player's turn with a total that starts from zero.
        """
        if game.winner_named:
            return True
        if not game.winning_turn:
            return False
        return name_key(turn.name) == self._seats[0] and turn.total in (None, turn.points)

    def _add_statistics_heading(self, heading: events.StatisticsHeading) -> None:
        """Remember the heading for the figures that follow, and add its number to the evidence."""
        self._heading = heading
        if "final statistics" not in self._seen and heading.number is not None:
            counts_from_zero = heading.final and self._setup.first_game == 0
            right = self._number + 1 if counts_from_zero else self._number
            self.evidence.game_numbers.append(Label(heading.line, heading.number, right))

    def _add_figure(self, figure: events.Share | events.Average) -> None:
        """Add a figure to the open block. A repeat of its first P figure starts a new block."""
        self._end_game()
        first = self._figures[0] if self._figures else None
        repeats = (
            isinstance(figure, events.Share)
            and isinstance(first, events.Share)
            and figure.face == first.face
        )
        if repeats or len(self._figures) > events.MOST_KEPT:
            self._end_figures()
        self._figures.append(figure)

    def _end_figures(self) -> None:
        """Close the open block of figures, as either one game's statistics or the final ones.

        The block is final if its heading says so, or if this game already has statistics. It is
        also final if it has no heading and the earlier games had no statistics of their own.
        """
        figures = self._figures
        self._figures = []
        if "final statistics" in self._seen:
            self.evidence.uncounted.add("results printed again after the final statistics")
            return
        is_only_block = self.results.pooled.games > 1 and "statistics" not in self._earlier
        final = (
            self._under_final_heading
            or "statistics" in self._seen
            or (is_only_block and self._heading is None)
        )
        self._seen.add("final statistics" if final else "statistics")
        if final:
            self._add_section(figures[0].line, is_final=True)
        game = None if final or self._game is None else self._game.counts
        self.results.add_figures(self.evidence, figures, game)

    def _add_row(self, row: events.TableRow) -> None:
        """Add a table row. A round's scores are added at once, but rows of wins are collected."""
        if not self._seen >= {"final statistics", "final table"}:
            self.results.add_risk(self.evidence, row.line, row.name, row.risk)
        if self._table and not self._table.of_wins:
            if self._game and self._game_is_open:
                self._has_rounds = True
                self.evidence.round_rows.append(self._game.round_row(row))
        elif len(self._rows) < events.MOST_KEPT:
            self._end_game()
            self._rows.append(row)

    def _end_table(self, following: events.Event | None) -> None:
        """Close the open table of wins, as either one game's table or the final one.

        Both are titled `Final Table`, so only the position shows which it is. `following` is the
        event after the table, or None at the end of the run.
        """
        rows = self._rows
        self._rows = []
        if "final table" in self._seen:
            return
        leads_final = isinstance(following, events.StatisticsHeading) and following.final
        several = self.results.pooled.games > 1
        is_only_table = "table of wins" not in self._earlier and (leads_final or several)
        final = "table of wins" in self._seen or self._under_final_heading or is_only_table
        self._seen.add("final table" if final else "table of wins")
        if final:
            self._add_section(rows[0].line, is_final=True)
        self.results.add_table(self.evidence, rows, final)

    def finish(self, is_cut_short: bool) -> None:
        """Close any open game or block, and record the parts that were never printed.

        If the output `is_cut_short`, for example by a crash, that is already reported. Then nothing
        is recorded as missing, and half-printed blocks are dropped.
        """
        if is_cut_short:
            self.evidence.run_end = RunEnd(self._line, self.results.pooled.games)
            if self._game and self._game_is_open:
                self.results.pooled.add(self._game.counts)
            return
        if len(self._mentions) == len(self._seats):
            self.evidence.final_orders.append(
                [(line, name) for name, line in self._mentions.items()]
            )
        if self._figures:
            self._end_figures()
        if self._rows:
            self._end_table(None)
        self._end_game()
        if self.results.pooled.games:
            self._add_missing(_GAME_PARTS, "a game's")
            self._add_missing(("final table", "final statistics"), "the")
            self.evidence.run_end = RunEnd(self._line, self.results.pooled.games)


def _shows_gutsy(event: events.Event) -> bool:
    """Whether an event is a turn that shows the log to be of Gutsy.

    A line with one face may be from a Pig program that prints each roll separately, and a line with
    five may be from Yahtzee. Those count only if they also give a number of throws.
    """
    if not isinstance(event, events.TurnLine) or (event.points is None and event.total is None):
        return False
    return event.throws is not None or len(event.faces) not in (0, 1, 5)


def read_evidence(log: Log, given: Given) -> Iterator[Evidence]:
    """Yield a log's evidence in pieces, so that a log of any size can be checked.

    Two passes read the log side by side. One runs ahead to find each run's setup, and the other
    uses that setup to build the evidence. The last piece has what is known only at the end: the
    rounding habits and the counts of all faces.

    Raises:
        OtherGame: If the log has no recognisable Gutsy turn.
    """
    rounding = Rounding()
    lines = Lines(log())
    stream = Parser().events(lines)
    sections: list[Section] = []
    faces = [0] * 6
    line = 1
    has_turn = False
    # `find_setups` has its own parser, so that it can read ahead of `stream`.
    for found in find_setups(Parser().events(log())):
        run = _RunLayout(found.overruled_by(given), rounding, sections)
        is_last_run = True
        for count, event in enumerate(stream, 1):
            if isinstance(event, events.Restart):
                is_last_run = False
                break
            line = event.line
            if not found.introduction:
                run.add(event)
                has_turn = has_turn or _shows_gutsy(event)
                if isinstance(event, events.GameHeading):
                    run.skip_flawless_games(lines)
            if count % _EVENTS_A_PIECE == 0:
                yield run.evidence
                run.evidence = run.evidence.next_piece()
        run.finish(given.is_cut_short)
        yield run.evidence
        faces = [sum(pair) for pair in zip(faces, run.results.pooled.faces, strict=True)]
        if is_last_run:
            # Otherwise `find_setups` would parse the rest of the log in search of another run.
            break
    if not has_turn:
        raise OtherGame(
            "no Gutsy turn recognised; turns look like: AMY's turn: 6 5 =11. Accumulated total=11"
        )
    last = Evidence(run.evidence.setup, sections, all_faces=(line, faces))
    rounding.finish(last)
    yield last
