"""The command `records`, which shows each person's games so far, and whether they are improving.

A career is all of one person's results in one kind of game. A game's cost is what the person's
mistakes lost, in points or in chance to win. A game is assisted if they used `hint` or `undo`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from diceshell.common.errors import DiceError, unknown_word_error
from diceshell.common.names import alphabetical_key, name_key
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.fitting import fitted_columns, rows_that_fit
from diceshell.render.layout import Screen, columns, wrap_paragraphs
from diceshell.render.plots import Plot
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import ALL, Arguments, Choices, screen_for
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.lessons import CostUnit
from diceshell.shell.core.session import Session
from diceshell.shell.core.words import as_typed
from diceshell.shell.tables.recorded_games import with_judgements
from diceshell.shell.tables.records import PlayerResult, read_records, records_path

_LATELY = 10
_GAMES_LISTED = 20
_MOST_POINTS_DRAWN = 100
_NO_RECORDS = "No records yet. A table game that you finish at the prompt is remembered here.\n"


def _mean_cost(results: Sequence[PlayerResult]) -> float | None:
    """Return the mean cost of the games whose cost is known, or None if there are none."""
    costs = [result.cost for result in results if result.cost is not None]
    return fmean(costs) if costs else None


class _Summary(NamedTuple):
    """The statistics of a career. The field names are the keys that `--json` prints.

    `games` and `wins` count every game. The scores and costs leave out assisted games, and are None
    if no game is left to work them out from.

    Attributes:
        best: The highest score.
        mean: The mean score.
        cost: The mean cost of a game.
        cost_lately: The mean cost of the recent games (see `_Career.lately_and_earlier`).
        cost_earlier: The mean cost of the games before those.
        assisted: The number of assisted games.
        habit: The kind of mistake that has cost most in the recent games.
    """

    name: str
    game: str
    games: int
    wins: float
    best: int | None
    mean: float | None
    cost: float | None
    cost_lately: float | None
    cost_earlier: float | None
    assisted: int
    habit: str | None


class _Career(NamedTuple):
    """One person's results in one kind of game.

    Attributes:
        results: The results, the oldest first.
        table: An empty session of that game, which supplies its cost unit and habits. It is None
            for an unknown game, recorded by a newer release.
    """

    results: list[PlayerResult]
    table: Session | None

    @property
    def name(self) -> str:
        """The person's name, as it was spelt in their latest game."""
        return printable(self.results[-1].name)

    @property
    def game(self) -> str:
        """The kind of game."""
        return printable(self.results[-1].game)

    @property
    def wins(self) -> float:
        """The games won against a rival. A tie splits one win."""
        return sum(result.win or 0 for result in self.results)

    @property
    def unassisted(self) -> list[PlayerResult]:
        """The games without `hint` or `undo`. Only they show how well the person plays."""
        return [result for result in self.results if not result.is_assisted]

    def lately_and_earlier(self) -> tuple[list[PlayerResult], list[PlayerResult]]:
        """Split the unassisted games into the recent ones and the earlier ones.

        The recent games are the last ten, or the later half if there are fewer than twenty. So 30
        games split into 10 recent and 20 earlier, and 7 games into 4 and 3.
        """
        games = self.unassisted
        earlier = max(len(games) - _LATELY, len(games) // 2)
        return games[earlier:], games[:earlier]

    def habit(self) -> tuple[str, float] | None:
        """Return the costliest kind of mistake in recent games, and its mean cost per game."""
        lately, _ = self.lately_and_earlier()
        judged = [result for result in lately if "habits" in result.player]
        costs: defaultdict[str, float] = defaultdict(float)
        for result in judged:
            for kind, cost in result.habits.items():
                costs[kind] += cost / len(judged)
        return max(costs.items(), key=lambda pair: pair[1], default=None)

    def summary(self) -> _Summary:
        """Work out the career's statistics."""
        games = self.unassisted
        scores = [result.score for result in games]
        lately, earlier = self.lately_and_earlier()
        habit = self.habit()
        return _Summary(
            name=self.name,
            game=self.game,
            games=len(self.results),
            wins=self.wins,
            best=max(scores, default=None),
            mean=fmean(scores) if scores else None,
            cost=_mean_cost(games),
            cost_lately=_mean_cost(lately),
            cost_earlier=_mean_cost(earlier),
            assisted=len(self.results) - len(games),
            habit=habit[0] if habit else None,
        )


def _careers(results: Sequence[PlayerResult], tables: Mapping[str, Session]) -> list[_Career]:
    """Group results into careers, sorted by the person's name and then by game."""
    by_key: dict[tuple[str, str], list[PlayerResult]] = {}
    for result in results:
        by_key.setdefault((name_key(result.name), result.game), []).append(result)
    careers = (_Career(own, tables.get(game)) for (_, game), own in by_key.items())
    return sorted(careers, key=lambda career: (alphabetical_key(career.name), career.game))


def _unit_of(table: Session | None) -> CostUnit:
    return table.cost_unit if table else CostUnit("Cost")


def _cost_text(cost: float | None, table: Session | None) -> str:
    """Format a cost in its game's unit, or return "-" if it is unknown."""
    unit = _unit_of(table)
    return "-" if cost is None else f"{cost * unit.scale:.1f}{unit.sign}"


def _summary_text(
    summaries: Sequence[_Summary], tables: Mapping[str, Session], screen: Screen
) -> str:
    """Return a table with a row for each career. The Assisted column appears only if needed."""
    rows: list[Sequence[object]] = [
        ("Player", "Game", "Games", "Wins", "Best", "Mean", "Cost lately", "Earlier", "Assisted")
    ]
    for each in summaries:
        counts = each.games, round(each.wins, 2)
        scores = ("-", "-") if each.mean is None else (each.best, f"{each.mean:.1f}")
        table = tables.get(each.game)
        costs = _cost_text(each.cost_lately, table), _cost_text(each.cost_earlier, table)
        rows.append((each.name, each.game, *counts, *scores, *costs, each.assisted))
    explanation = "Cost is what your choices lost a game, in points or in chance to win."
    if any(each.assisted for each in summaries):
        explanation += " Games that were assisted, by hint or undo, count only in Games and Wins."
    else:
        rows = [row[:-1] for row in rows]
    below = wrap_paragraphs(explanation, screen)
    shown, more = rows_that_fit(len(summaries), screen, other_lines=1 + below.count("\n"))
    return fitted_columns(rows[: shown + 1], screen, left=2, spare_columns=[5, 4, 7]) + more + below


def _habit_text(career: _Career, screen: Screen) -> str:
    """Return a sentence that names the costliest recent habit, or "" if none is known."""
    kind, cost = career.habit() or ("", 0)
    if not career.table or kind not in career.table.habits:
        return ""
    habit = f"{career.table.habits[kind]} ({career.table.cost_unit.text(cost)} a game)"
    return wrap_paragraphs(f"Costliest habit lately at {career.game}: {habit}.", screen)


def _outcome(result: PlayerResult) -> str:
    """Return one word for how a game ended: won, tied, lost, or alone if it had no rival."""
    if result.win is None:
        return "alone"
    if result.win == 0:
        return "lost"
    return "won" if result.win == 1 else "tied"


def _games_text(
    latest: Sequence[PlayerResult], tables: Mapping[str, Session], screen: Screen, other_lines: int
) -> str:
    """Return a table of one person's latest games, cut short to fit the screen.

    Args:
        latest: The games to list, the newest first.
        tables: An empty session for each game, which supplies its cost unit.
        screen: The space available for the whole output.
        other_lines: How many lines of that space the rest of the output takes.
    """
    shown, more = rows_that_fit(len(latest), screen, other_lines + 2)
    rows: list[Sequence[object]] = [("When", "Game", "Result", "Score", "Cost")]
    for result in latest[:shown]:
        when = printable(result.time[: len("2000-01-01T12:00")].replace("T", " "))
        cost = _cost_text(result.cost, tables.get(result.game))
        outcome = _outcome(result) + (", assisted" if result.is_assisted else "")
        rows.append((when, printable(result.game), outcome, result.score, cost))
    return f"\n{columns(rows, left=3)}{more}"


def _trend(title: str, y_label: str, values: Sequence[tuple[int, float]]) -> Plot:
    """Return a line plot of (game number, value) pairs.

    If there are too many pairs to draw, each point is the mean of several games in a row.
    """
    size = math.ceil(len(values) / _MOST_POINTS_DRAWN)
    groups = [values[start : start + size] for start in range(0, len(values), size)]
    places = [group[-1][0] for group in groups]
    means = [fmean(value for _, value in group) for group in groups]
    x_label = "Game" if size == 1 else f"Game (each point is the mean of {size:,})"
    return Plot(title, x_label, y_label, places, {"": means}, as_lines=True)


def _trend_plots(career: _Career) -> list[Plot]:
    """Return a plot of a career's scores, and one of its costs if any are known."""
    whose = f"{career.name} at {career.game}"
    numbered = list(enumerate(career.unassisted, 1))
    scores = [(number, result.score) for number, result in numbered]
    plots = [_trend(f"Scores of {whose}", "Score", scores)]
    costs = [(number, result.cost) for number, result in numbered if result.cost is not None]
    if costs:
        unit = _unit_of(career.table).name
        plots.append(_trend(f"Cost of the choices of {whose}", f"{unit} lost", costs))
    return plots


def recorded_results(context: Context) -> list[PlayerResult]:
    """Read the user's records, warning about unreadable lines. A replay gets an empty list."""
    if context.files.confined:
        return []
    if context.recorder:
        context.recorder.cannot_replay("it reads records from outside the recording")
    results, unreadable = read_records()
    if unreadable:
        context.out.warn(
            f"{pluralize(len(unreadable), 'line')} of {records_path()} left out, from line "
            f"{unreadable[0]}: damaged, or from a newer release"
        )
    return results


def results_of(name: str, results: Sequence[PlayerResult]) -> list[PlayerResult]:
    """Return the named person's results, or raise DiceError if there are none."""
    own = [result for result in results if name_key(result.name) == name_key(name)]
    if not own:
        names = {result.name for result in results}
        raise unknown_word_error("player", name, names, "records alone lists those who have games")
    return own


def recorded_names(context: Context, words: Sequence[str]) -> Choices:
    """Complete the names of the people who have records."""
    if words or context.files.confined:
        return {}
    try:
        careers = _careers(read_records().results, context.catalog.empty_tables)
    except DiceError:
        return {}
    return {career.name: "list their latest games" for career in careers}


@command(
    name="records",
    group="More for players",
    syntax="[NAME]",
    summary="see your games so far, and whether you are improving",
    details="It remembers the table games that people finished at the prompt, without rigged "
    f"dice. Cost is what their choices lost a game: lately is the last {_LATELY} games, or the "
    "later half of fewer. With a name, it lists that player's latest games. "
    "A game with hint or undo is assisted: it counts, but not towards the best, mean or cost.",
    example="records Amy --plot amy.png",
    max_words=None,
    options=[*JSON_AND_PLOT, ALL],
    completer=recorded_names,
)
@prints_answer
def records(context: Context, arguments: Arguments) -> Answer:
    """Report on everyone's games, or on one person's."""
    results = recorded_results(context)
    if arguments.words:
        results = results_of(" ".join(arguments.words), results)
    if not results:
        return Answer(_NO_RECORDS, {"players": []})
    results = with_judgements(context, results)
    tables = context.catalog.empty_tables
    careers = _careers(results, tables)
    screen = screen_for(context, arguments)
    summaries = [career.summary() for career in careers]
    text = _summary_text(summaries, tables, screen)
    document: dict[str, object] = {"players": [each._asdict() for each in summaries]}
    if arguments.words:
        latest = results[::-1][:_GAMES_LISTED]
        text += "".join(_habit_text(career, screen) for career in careers)
        text += _games_text(latest, tables, screen, text.count("\n"))
        document["latest"] = [
            {
                "time": each.time,
                "game": each.game,
                "score": each.score,
                "win": each.win,
                "cost": each.cost,
                "assisted": each.is_assisted,
            }
            for each in latest
        ]
    if not arguments.has("--plot"):
        return Answer(text, document)
    if len({name_key(career.name) for career in careers}) > 1:
        example = as_typed(careers[0].name)
        raise DiceError(f"--plot draws one player's trend; name one, as in records {example}")
    plots = [plot for career in careers if career.unassisted for plot in _trend_plots(career)]
    if not plots:
        raise DiceError("--plot leaves assisted games out, and there are no others")
    first, *more = plots
    return Answer(text, document, first, more)
