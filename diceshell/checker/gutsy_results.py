"""Judges what a Gutsy log prints after its games: blocks of figures and tables of wins."""

from collections.abc import Sequence
from itertools import pairwise

from diceshell.checker.findings import MOST_FAULTS, Findings
from diceshell.checker.gutsy_events import Average, Row, Share
from diceshell.checker.gutsy_figures import Auditor
from diceshell.checker.gutsy_survey import Setup
from diceshell.checker.ledger import Ledger, spanning
from diceshell.common.names import alphabetical_key, name_key

_BLIND = "figures and wins that rest on turns which are missing or out of order"


class Results:
    """Holds one run's printed results against its pooled counts."""

    def __init__(
        self, setup: Setup, seats: list[str], findings: Findings, auditor: Auditor
    ) -> None:
        """Start before any game."""
        self._setup, self._seats, self._findings, self._auditor = setup, seats, findings, auditor
        self.pooled = Ledger()
        self.pooled.blind = setup.first_game > 1
        self._win_errors: dict[str, int] = {}
        self._mislabelled: set[tuple[str, int]] = set()
        self._unsorted = False

    def check_risk(self, line: int, name: str, printed: int | None) -> None:
        """Judge a mention of a risk factor. The same misprint is reported once."""
        risk = self._setup.risks.get(name_key(name))
        if printed is not None and risk not in (None, printed):
            self._mislabel(
                line, name, printed, f"the risk factor {printed} for {name}; it is {risk}"
            )

    def _mislabel(self, line: int, name: str, printed: int, complaint: str) -> None:
        """Report a wrong label unless it has been reported."""
        if (name, printed) not in self._mislabelled and len(self._mislabelled) < MOST_FAULTS:
            self._mislabelled.add((name, printed))
            self._findings.fault("risk" if name else "to_win", line, f"printed {complaint}")

    def _check_order(self, entries: Sequence[Row | Average]) -> None:
        """Judge the order of the final results. They share one sort, so one fault is enough."""
        self._findings.checked.add("alphabetical")
        for above, entry in pairwise(entries):
            if alphabetical_key(entry.name) < alphabetical_key(above.name) and not self._unsorted:
                self._unsorted = True
                message = f"printed {entry.name} after {above.name}; final results go from A to Z"
                self._findings.fault("alphabetical", entry.line, message)

    def table(self, rows: Sequence[Row], final: bool) -> None:
        """Judge a table of the wins so far."""
        if final:
            self._check_order(rows)
        if not {name_key(row.name) for row in rows} >= set(self._seats):
            self._findings.note(
                "blocks", rows[0].line, "a player is missing from this table", "row"
            )
        if self.pooled.blind:
            self._findings.skipped(_BLIND)
            return
        self._findings.checked.add("wins")
        for line, name, _, (printed, *_) in rows:
            key, wins = name_key(name), printed or 0
            low, high = self.pooled.wins[key]
            if not low <= wins <= high and not low <= wins - self._win_errors.get(key, 0) <= high:
                self._win_errors[key] = wins - low
                self._findings.fault("wins", line, f"printed {wins} wins for {name}; it is {low}")

    def _owner(self, average: Average, is_last: bool) -> str | None:
        """Return whose A figure this is: a player's key, nothing for the goal's, or None."""
        risks, goal = self._setup.risks, self._setup.goal
        if average.name:
            key = name_key(average.name)
            return "" if is_last and average.label == goal != risks.get(key) else key
        owners = [key for key in self._seats if risks.get(key) == average.label]
        if average.label == goal or (is_last and not owners):
            return ""
        return owners[0] if len(owners) == 1 else None

    def block(self, figures: Sequence[Share | Average], game: Ledger | None) -> None:
        """Judge the P and A figures of one game, or else the final ones."""
        ledger = game or self.pooled
        shares = [figure for figure in figures if isinstance(figure, Share)]
        averages = [figure for figure in figures if isinstance(figure, Average)]
        owners = [self._owner(average, average is averages[-1]) for average in averages]
        if len(shares) < 6 or not {"", *self._seats} <= set(owners):
            message = "these statistics lack a P or an A figure"
            self._findings.note("blocks", figures[0].line, message, "figure")
        if game is None:
            self._check_order(
                [a for a, key in zip(averages, owners, strict=True) if key and a.name]
            )
        if ledger.blind:
            self._findings.skipped(_BLIND)
            return
        self.pooled.doubtful_faces += self._auditor.shares(shares, ledger)
        for average, key in zip(averages, owners, strict=True):
            self._average(average, key, ledger)

    def _average(self, average: Average, key: str | None, ledger: Ledger) -> None:
        """Judge one A figure and its label."""
        goal = self._setup.goal
        if key is None:
            self._findings.skipped("A figures that name no player")
        elif key:
            self.check_risk(average.line, average.name or key, average.label)
            self._auditor.average(average, "averages", ledger.throws[key], ledger.banked[key])
        else:
            if average.label not in (None, goal):
                self._mislabel(
                    average.line, "", average.label or 0, f"A({average.label}); the goal is {goal}"
                )
            self._auditor.average(average, "to_win", ledger.winner_throws, spanning(ledger.games))
