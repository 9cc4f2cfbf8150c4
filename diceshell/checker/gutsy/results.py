"""Works out the right values for what follows the games: the figures and the tables of wins."""

from collections.abc import Sequence

from diceshell.checker.gutsy.counts import Counts, Span, spanning
from diceshell.checker.gutsy.events import MOST_KEPT, Average, Row, Share
from diceshell.checker.gutsy.evidence import Evidence, Label, Missing, Ratio, WinCount
from diceshell.checker.gutsy.rounding import Rounding, Sort
from diceshell.checker.gutsy.setup import Setup
from diceshell.common.names import name_key

_INCOMPLETE = "figures and wins that rest on turns which are missing or out of order"


class Results:
    """Holds the pooled counts of one run, and adds its printed results to the evidence."""

    def __init__(self, setup: Setup, seats: list[str], rounding: Rounding) -> None:
        self._setup, self._seats, self._rounding = setup, seats, rounding
        self.pooled = Counts(incomplete=setup.first_game > 1)
        self._win_errors: dict[str, int] = {}
        self._labels_seen: set[tuple[str, int]] = set()

    def _is_new_label(self, name: str, printed: int | None) -> bool:
        """Whether a label is printed for the first time. Its repeats would add nothing."""
        if printed is None or (name, printed) in self._labels_seen:
            return False
        if len(self._labels_seen) < MOST_KEPT:
            self._labels_seen.add((name, printed))
        return True

    def add_risk(self, evidence: Evidence, line: int, name: str, printed: int | None) -> None:
        """Add a mention of a player's risk factor."""
        risk = self._setup.risks.get(name_key(name))
        if risk is not None and self._is_new_label(name, printed):
            evidence.risk_labels.append(Label(line, printed or 0, risk, name))

    def add_table(self, evidence: Evidence, rows: Sequence[Row], final: bool) -> None:
        """Add a table of the wins so far."""
        if final:
            evidence.final_orders.append([(row.line, row.name) for row in rows])
        if not {name_key(row.name) for row in rows} >= set(self._seats):
            evidence.missing.append(
                Missing(rows[0].line, "row", "a player is missing from this table")
            )
        if self.pooled.incomplete:
            evidence.uncounted.add(_INCOMPLETE)
            return
        for row in rows:
            player, printed = name_key(row.name), row.figures[0] or 0
            right, earlier_error = self.pooled.wins[player], self._win_errors.get(player, 0)
            evidence.win_counts.append(WinCount(row, right, earlier_error))
            if not right.holds(printed) and not right.holds(printed - earlier_error):
                self._win_errors[player] = printed - right.low

    def _owner(self, average: Average, is_last: bool) -> str | None:
        """Return whose A figure this is: a player, "" for the goal's, or None if unclear."""
        risks, goal = self._setup.risks, self._setup.goal
        if average.name:
            player = name_key(average.name)
            return "" if is_last and average.label == goal != risks.get(player) else player
        owners = [player for player in self._seats if risks.get(player) == average.label]
        if average.label == goal or (is_last and not owners):
            return ""
        return owners[0] if len(owners) == 1 else None

    def add_figures(
        self, evidence: Evidence, figures: Sequence[Share | Average], game: Counts | None
    ) -> None:
        """Add the P and A figures of one game, or with no game the final ones."""
        counts = game or self.pooled
        shares = [figure for figure in figures if isinstance(figure, Share)]
        averages = [figure for figure in figures if isinstance(figure, Average)]
        owned = [(each, self._owner(each, each is averages[-1])) for each in averages]
        if len(shares) < 6 or not {"", *self._seats} <= {owner for _, owner in owned}:
            description = "these statistics lack a P or an A figure"
            evidence.missing.append(Missing(figures[0].line, "figure", description))
        if game is None:
            named = [(each.line, each.name) for each, owner in owned if owner and each.name]
            evidence.final_orders.append(named)
        if counts.incomplete:
            evidence.uncounted.add(_INCOMPLETE)
            return
        evidence.figures += figures
        evidence.shares += self._shares(shares, counts)
        for average, owner in owned:
            self._add_average(evidence, average, owner, counts)

    def _shares(self, shares: Sequence[Share], counts: Counts) -> list[Ratio]:
        """Compare a block of P figures with the counts."""
        throws, doubt = sum(counts.faces), counts.doubtful_faces
        ratios = []
        for line, _, face, figure in shares:
            count = counts.faces[face - 1] if 1 <= face <= 6 else 0
            share = f"{count / max(1, throws):.4f}"
            right = f"it is {count}/{throws} = {share}"
            ratio = Ratio(line, f"P({face})", figure, False, right, f"P({face}): {share}")
            low = max(0, count - doubt) / max(1, throws + doubt)
            high = (count + doubt) / max(1, throws - doubt)
            ratios.append(self._rounding.compare("shares", ratio, low, high))
        wrong = [ratio for ratio in ratios if not ratio.fits]
        implied = [round((share.figure.value or 0) * throws) for share in shares]
        if len(wrong) < 2 or len(shares) != 6 or sum(implied) != throws:
            return ratios
        # The block adds up in itself, so one cause is likely: a misprinted or miscounted face.
        pairs = zip(implied, counts.faces, strict=True)
        self.pooled.doubtful_faces += max(abs(printed - counted) for printed, counted in pairs)
        lines = ", ".join(str(ratio.line) for ratio in wrong[1:])
        return [
            wrong[0]._replace(right=f"{wrong[0].right} (other faces are off too: line {lines})")
        ]

    def _add_average(
        self, evidence: Evidence, average: Average, owner: str | None, counts: Counts
    ) -> None:
        """Add one A figure and its label."""
        if owner is None:
            evidence.uncounted.add("A figures that name no player")
        elif owner:
            self.add_risk(evidence, average.line, average.name or owner, average.label)
            ratio = self._average("averages", average, counts.throws[owner], counts.banked[owner])
            evidence.averages.append(ratio)
        else:
            if self._is_new_label("", average.label):
                label = Label(average.line, average.label or 0, self._setup.goal)
                evidence.goal_labels.append(label)
            games = spanning(counts.games)
            ratio = self._average("goal_averages", average, counts.winner_throws, games)
            evidence.goal_averages.append(ratio)

    def _average(self, sort: Sort, average: Average, throws: Span, count: Span) -> Ratio:
        """Compare an A figure with `throws` divided by a count of turns or of games."""
        label = f"{average.name} - A({average.label})" if average.name else f"A({average.label})"
        fits_nothing = count.low == 0 and not average.figure.value
        if fits_nothing or not count.high:
            right = "no turn was banked, so it is n/a or 0"
            return Ratio(average.line, label, average.figure, fits_nothing, right, f"{label} = n/a")
        low, high = throws.low / count.high, throws.high / max(1, count.low)
        right = f"it is {throws.low}/{count.high} = {low:.4f}"
        ratio = Ratio(average.line, label, average.figure, False, right, f"{label} = {low:.4f}")
        return self._rounding.compare(sort, ratio, low, high)
