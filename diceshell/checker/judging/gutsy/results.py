"""Works out the right values for the statistics and the tables of wins.

A figure is compared with its true value at whatever precision it was printed. The usual way is to
round a figure that has decimals, and to round a whole number down. Any other way is called a
*habit*. It is accepted, with a note, only if the log uses it consistently.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from diceshell.checker.judging.gutsy.counts import Counts, Span, spanning
from diceshell.checker.judging.gutsy.events import MOST_KEPT, Average, Figure, Share, TableRow
from diceshell.checker.judging.gutsy.evidence import Evidence, Label, Missing, Ratio, WinCount
from diceshell.checker.judging.gutsy.setup import Setup
from diceshell.common.names import name_key

FigureKind = Literal["shares", "averages", "goal_averages"]
"""The name of the list in `Evidence` that a figure belongs in."""

# The relative error of a 32-bit float, which a student's program may use.
_FLOAT_ERROR = 1e-7
_MOST_WAITING = 1_000
_HABITS = {
    "rounded": "averages are rounded to whole numbers, where the usual form cuts them down",
    "cut": "figures are cut off at their last decimal instead of rounded",
    "padded": "averages are cut down to whole numbers, but printed with decimals",
}

_INCOMPLETE = "figures and wins that rest on turns which are missing or out of order"
# Stands in for a player's name as the owner of the goal's A figure. No real name is empty.
_THE_GOAL = ""


def _rounding_fits(figure: Figure, low: float, high: float, is_share: bool) -> dict[str, bool]:
    """Return, for each way of rounding, whether it would explain a printed figure.

    The keys are "usual" and whichever habits could apply. For a true average of 9.6667, "usual"
    explains 9.67 and 9, "cut" explains 9.66, "padded" explains 9.00, and "rounded" explains 10.

    Args:
        figure: The number as printed.
        low: The lowest that the true value can be.
        high: The highest that it can be. This equals `low` unless earlier lines were wrong.
        is_share: Whether this is a P figure, rather than an A figure.
    """
    value = figure.value or 0.0
    noise = abs(value) * _FLOAT_ERROR + 1e-12
    decimals = figure.decimals
    if is_share and decimals == 0:
        # A bare 0 for a share is integer division, not a share rounded to no decimals.
        decimals = 4
    # With two decimals the unit is 0.01, so a true 9.667 is rounded to 9.67 and cut to 9.66.
    unit = 10.0**-decimals
    rounded = low - unit / 2 - noise <= value <= high + unit / 2 + noise
    cut = low - unit + 1e-12 < value <= high + noise
    cut_to_whole = math.floor(low) <= value <= high
    if decimals == 0:
        return {"usual": cut_to_whole, "rounded": rounded}
    if is_share:
        return {"usual": rounded, "cut": cut}
    return {"usual": rounded, "cut": cut, "padded": value % 1 == 0 and cut_to_whole}


class Rounding:
    """Learns how a log rounds its figures.

    A figure that only a habit explains is accepted for the moment, and remembered. At the end of
    the log, the habit is confirmed if at least two figures needed it and no correctly rounded
    figure contradicted it. Otherwise the remembered figures are reported as wrong.
    """

    def __init__(self) -> None:
        self._waiting: defaultdict[str, list[tuple[FigureKind, Ratio]]] = defaultdict(list)
        self._ruled_out: set[str] = set()

    @property
    def rounds_decimals(self) -> bool:
        """Whether the log is already known to round its decimals, and not to cut or pad them."""
        return self._ruled_out >= {"cut", "padded"}

    def compare(self, kind: FigureKind, ratio: Ratio, low: float, high: float) -> Ratio:
        """Return `ratio` with `fits` set to whether its printed value is acceptable so far.

        Args:
            kind: The list in `Evidence` to which `finish` adds the figure if it proves wrong.
            ratio: The printed figure, with `fits` false.
            low: The lowest that the true value can be.
            high: The highest that it can be.
        """
        if ratio.printed.value is None:
            return ratio
        readings = _rounding_fits(ratio.printed, low, high, kind == "shares")
        if readings.pop("usual"):
            self._ruled_out.update(habit for habit, fits in readings.items() if not fits)
            return ratio._replace(fits=True)
        for habit, fits in readings.items():
            if fits and habit not in self._ruled_out:
                if len(self._waiting[habit]) < _MOST_WAITING:
                    self._waiting[habit].append((kind, ratio))
                return ratio._replace(fits=True)
        return ratio

    def finish(self, evidence: Evidence) -> None:
        """Add the confirmed habits to `evidence`, and add the other remembered figures as wrong."""
        for habit, waiting in self._waiting.items():
            if len(waiting) > 1 and habit not in self._ruled_out:
                _, first = waiting[0]
                evidence.rounding_habits.append((first.line, _HABITS[habit]))
            else:
                for kind, ratio in waiting:
                    getattr(evidence, kind).append(ratio)


class Results:
    """Compares the printed statistics and wins of one run of a program with the true counts.

    Attributes:
        pooled: The counts of all the run's finished games.
    """

    def __init__(self, setup: Setup, seats: list[str], rounding: Rounding) -> None:
        self._setup = setup
        self._seats = seats
        self._rounding = rounding
        self.pooled = Counts(incomplete=setup.first_game > 1)
        self._win_errors: dict[str, int] = {}
        self._labels_seen: set[tuple[str, int]] = set()

    def _is_new_label(self, name: str, printed: int | None) -> bool:
        """Whether this name and number appear for the first time. Repeats need not be checked."""
        if printed is None or (name, printed) in self._labels_seen:
            return False
        if len(self._labels_seen) < MOST_KEPT:
            self._labels_seen.add((name, printed))
        return True

    def add_risk(self, evidence: Evidence, line: int, name: str, printed: int | None) -> None:
        """Add a printed risk factor to the evidence, unless it is a repeat or cannot be checked.

        Args:
            evidence: The piece of evidence to add to.
            line: The number of the line on which it was printed.
            name: The player's name.
            printed: The risk factor as printed, or None if the line has none.
        """
        risk = self._setup.risks.get(name_key(name))
        if risk is not None and self._is_new_label(name, printed):
            evidence.risk_labels.append(Label(line, printed or 0, risk, name))

    def add_table(self, evidence: Evidence, rows: Sequence[TableRow], final: bool) -> None:
        """Add a table of wins to the evidence. A `final` table must also be alphabetical."""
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
            player = name_key(row.name)
            printed = row.figures[0] or 0
            right = self.pooled.wins[player]
            earlier_error = self._win_errors.get(player, 0)
            evidence.win_counts.append(WinCount(row, right, earlier_error))
            if not right.contains(printed) and not right.contains(printed - earlier_error):
                self._win_errors[player] = printed - right.low

    def _owner(self, average: Average, is_last: bool) -> str | None:
        """Return whose A figure this is: a player's key, `_THE_GOAL`, or None if that is unclear.

        A figure without a name is matched to a player by the risk factor in its brackets. `is_last`
        says whether it is the last A figure of its block, where the goal's usually is.
        """
        risks = self._setup.risks
        goal = self._setup.goal
        if average.name:
            player = name_key(average.name)
            # In a line such as "Winner's A(101) = 29", the leading words were parsed as a name.
            is_the_goals = is_last and average.label == goal and risks.get(player) != goal
            return _THE_GOAL if is_the_goals else player
        owners = [player for player in self._seats if risks.get(player) == average.label]
        if average.label == goal or (is_last and not owners):
            return _THE_GOAL
        return owners[0] if len(owners) == 1 else None

    def add_figures(
        self, evidence: Evidence, figures: Sequence[Share | Average], game: Counts | None
    ) -> None:
        """Add a block of P and A figures to the evidence.

        `game` has the counts of the game that they describe, or is None for the final statistics.
        """
        counts = game or self.pooled
        shares = [figure for figure in figures if isinstance(figure, Share)]
        averages = [figure for figure in figures if isinstance(figure, Average)]
        owned = [(each, self._owner(each, each is averages[-1])) for each in averages]
        left_out = {_THE_GOAL, *self._seats} - {owner for _, owner in owned}
        if len(shares) < 6 or left_out:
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
        throws = sum(counts.faces)
        doubt = counts.doubtful_faces
        ratios = []
        for line, _, face, figure in shares:
            count = counts.faces[face - 1] if 1 <= face <= 6 else 0
            share = f"{count / max(1, throws):.4f}"
            right = f"it is {count}/{throws} = {share}"
            ratio = Ratio(line, f"P({face})", figure, False, right, f"P({face}): {share}")
            low = max(0, count - doubt) / max(1, throws + doubt)
            high = (count + doubt) / max(1, throws - doubt)
            ratios.append(self._rounding.compare("shares", ratio, low, high))
        return self._merge_one_cause(ratios, counts)

    def _merge_one_cause(self, ratios: list[Ratio], counts: Counts) -> list[Ratio]:
        """Merge several wrong P figures into one, if a single mistake probably caused them all.

        If the six figures still account for every throw, the program has probably counted a face
        differently from how it printed it. Then only the first wrong figure is returned, naming the
        others, and the final statistics allow for the same difference. Otherwise `ratios` is
        returned unchanged.
        """
        throws = sum(counts.faces)
        wrong = [ratio for ratio in ratios if not ratio.fits]
        implied = [round((ratio.printed.value or 0) * throws) for ratio in ratios]
        if len(wrong) < 2 or len(ratios) != 6 or sum(implied) != throws:
            return ratios
        # The final statistics will include the same miscount, so widen their range.
        pairs = zip(implied, counts.faces, strict=True)
        self.pooled.doubtful_faces += max(abs(printed - counted) for printed, counted in pairs)
        first, *others = wrong
        labels = ", ".join(ratio.label for ratio in others)
        return [first._replace(right=f"{first.right} (these are off too: {labels})")]

    def _add_average(
        self, evidence: Evidence, average: Average, owner: str | None, counts: Counts
    ) -> None:
        """Add an A figure to the evidence, along with the risk factor or goal in its brackets.

        Args:
            evidence: The piece of evidence to add to.
            average: The figure as printed.
            owner: Whose figure it is, as returned by `_owner`.
            counts: The counts of the game or games that the figure describes.
        """
        if owner is None:
            evidence.uncounted.add("A figures that name no player")
        elif owner != _THE_GOAL:
            self.add_risk(evidence, average.line, average.name or owner, average.label)
            ratio = self._average("averages", average, counts.throws[owner], counts.banked[owner])
            evidence.averages.append(ratio)
        else:
            if self._is_new_label(_THE_GOAL, average.label):
                label = Label(average.line, average.label or 0, self._setup.goal)
                evidence.goal_labels.append(label)
            games = spanning(counts.games)
            ratio = self._average("goal_averages", average, counts.winner_throws, games)
            evidence.goal_averages.append(ratio)

    def _average(self, kind: FigureKind, average: Average, throws: Span, count: Span) -> Ratio:
        """Compare an A figure with its true value, which is `throws` divided by `count`.

        If `count` can be zero, a printed `n/a` or 0 is accepted.

        Args:
            kind: The list in `Evidence` that the figure belongs in.
            average: The figure as printed.
            throws: The range of the number of throws.
            count: The range of the number of banked turns or, for the goal's figure, of games.
        """
        label = f"{average.name} - A({average.label})" if average.name else f"A({average.label})"
        fits_nothing = count.low == 0 and not average.figure.value
        if fits_nothing or not count.high:
            right = "no turn was banked, so it is n/a or 0"
            return Ratio(
                average.line, label, average.figure, fits_nothing, right, f"{label.upper()} = n/a"
            )
        low = throws.low / count.high
        high = throws.high / max(1, count.low)
        right = f"it is {throws.low}/{count.high} = {low:.4f}"
        ratio = Ratio(
            average.line, label, average.figure, False, right, f"{label.upper()} = {low:.4f}"
        )
        return self._rounding.compare(kind, ratio, low, high)
