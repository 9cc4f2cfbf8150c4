"""The commands for getting better: coach and records."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from diceshell.common.errors import DiceError, choose, unknown_word_error
from diceshell.common.names import alphabetical_key, name_key
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable
from diceshell.render.fitting import ranking, rows_that_fit
from diceshell.render.layout import Screen, columns, wrap_paragraphs
from diceshell.render.plots import Plot
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import ALL, Arguments, Choices, one_of, screen_for
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.words import as_typed
from diceshell.shell.games.gutsy.session import NAME as GUTSY
from diceshell.shell.tables.records import Result, read_records, records_path, with_costs

_SWITCH = {"on": "comment on each move that costs something", "off": "stay silent"}
_LATELY = 10
_GAMES_LISTED = 20
_MOST_POINTS_DRAWN = 100
_NO_RECORDS = "No records yet. A table game that you finish at the prompt is remembered here.\n"


@command(
    name="coach",
    group="Playing",
    syntax="[on | off]",
    summary="comment on each move that could have been better",
    details="The coach says what the move cost and which was better, and is silent on a best "
    "move. undo lets you try again. It works in all three games.",
    example="coach on",
    max_words=1,
    completer=one_of(_SWITCH),
)
def coach(context: Context, arguments: Arguments) -> None:
    """Switch the coach on or off, or say which it is."""
    if not arguments.words:
        context.out.write(f"coach {'on' if context.coaching else 'off'}\n")
        return
    context.coaching = choose("word", arguments.words[0], _SWITCH) == "on"
    if context.coaching:
        context.out.note("The coach is on, and silent on a best move; undo lets you try again.")
    else:
        context.out.note("The coach is off.")


def _mean_cost(results: Sequence[Result]) -> float | None:
    """Return the mean cost of those games that have one."""
    costs = [result.cost for result in results if result.cost is not None]
    return fmean(costs) if costs else None


class _Career(NamedTuple):
    """One person's games of one kind, the oldest first."""

    results: list[Result]

    @property
    def name(self) -> str:
        """The name as it was typed last."""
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
    def scores(self) -> list[int]:
        """The score of each game."""
        return [result.score for result in self.results]

    def costs_lately_and_earlier(self) -> tuple[float | None, float | None]:
        """Return the mean costs of the last ten games, or the later half, and of the others."""
        earlier = max(len(self.results) - _LATELY, len(self.results) // 2)
        return _mean_cost(self.results[earlier:]), _mean_cost(self.results[:earlier])

    def document(self) -> dict[str, object]:
        """Return the figures as a JSON object."""
        lately, earlier = self.costs_lately_and_earlier()
        return {
            "name": self.name,
            "game": self.game,
            "games": len(self.results),
            "wins": self.wins,
            "best": max(self.scores),
            "mean": fmean(self.scores),
            "cost": _mean_cost(self.results),
            "cost_lately": lately,
            "cost_earlier": earlier,
        }


def _careers(results: Sequence[Result]) -> list[_Career]:
    """Sort results by person and kind of game, in alphabetical order."""
    by_key: dict[tuple[str, str], list[Result]] = {}
    for result in results:
        by_key.setdefault((name_key(result.name), result.game), []).append(result)
    careers = map(_Career, by_key.values())
    return sorted(careers, key=lambda career: (alphabetical_key(career.name), career.game))


def _cost_text(cost: float | None, game: str) -> str:
    """Write a cost: in Gutsy a share of a win, and otherwise points."""
    if cost is None:
        return "-"
    return f"{100 * cost:.1f}%" if game == GUTSY else f"{cost:.1f}"


def _summary_text(careers: Sequence[_Career], screen: Screen) -> str:
    """Write a row for each career."""
    rows: list[Sequence[object]] = [
        ("Player", "Game", "Games", "Wins", "Best", "Mean", "Cost lately", "Earlier")
    ]
    for career in careers:
        counts = len(career.results), round(career.wins, 2)
        scores = max(career.scores), f"{fmean(career.scores):.1f}"
        costs = (_cost_text(cost, career.game) for cost in career.costs_lately_and_earlier())
        rows.append((career.name, career.game, *counts, *scores, *costs))
    explanation = wrap_paragraphs(
        "Cost is what your choices lost a game, in points or in chance to win.", screen
    )
    return (
        ranking(rows, screen, explanation.count("\n"), left=2, spare_columns=[5, 4]) + explanation
    )


def _outcome(result: Result) -> str:
    """Say in a word how a game ended."""
    if result.win is None:
        return "alone"
    if result.win == 0:
        return "lost"
    return "won" if result.win == 1 else "tied"


def _games_text(latest: Sequence[Result], screen: Screen, other_lines: int) -> str:
    """Write a row for each of one person's latest games, the newest first."""
    shown, more = rows_that_fit(len(latest), screen, other_lines + 2)
    rows: list[Sequence[object]] = [("When", "Game", "Result", "Score", "Cost")]
    for result in latest[:shown]:
        when = printable(result.time[: len("2000-01-01T12:00")].replace("T", " "))
        cost = _cost_text(result.cost, result.game)
        rows.append((when, printable(result.game), _outcome(result), result.score, cost))
    return f"\n{columns(rows, left=3)}{more}"


def _trend(title: str, y_label: str, values: Sequence[tuple[int, float]]) -> Plot:
    """Picture figures by the game's number. In a long career, a point is the mean of several."""
    size = math.ceil(len(values) / _MOST_POINTS_DRAWN)
    groups = [values[start : start + size] for start in range(0, len(values), size)]
    places = [group[-1][0] for group in groups]
    means = [fmean(value for _, value in group) for group in groups]
    x_label = "Game" if size == 1 else f"Game (each point is the mean of {size:,})"
    return Plot(title, x_label, y_label, places, {"": means}, as_lines=True)


def _trend_plots(career: _Career) -> list[Plot]:
    """Picture a career's scores, and the costs that are known."""
    whose = f"{career.name} at {career.game}"
    plots = [_trend(f"Scores of {whose}", "Score", list(enumerate(career.scores, 1)))]
    numbered = enumerate(career.results, 1)
    costs = [(number, result.cost) for number, result in numbered if result.cost is not None]
    if costs:
        unit = "Chance to win" if career.game == GUTSY else "Points"
        plots.append(_trend(f"Cost of the choices of {whose}", f"{unit} lost", costs))
    return plots


def _read(context: Context) -> list[Result]:
    """Return the user's records, and warn of lines that are left out. A replay has none."""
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


def _only_of(name: str, results: Sequence[Result]) -> list[Result]:
    """Return one person's results, refusing a name that has none."""
    own = [result for result in results if name_key(result.name) == name_key(name)]
    if not own:
        names = {result.name for result in results}
        raise unknown_word_error("player", name, names, "records alone lists those who have games")
    return own


def _recorded_names(context: Context, words: Sequence[str]) -> Choices:
    """Offer the people who have records."""
    if words or context.files.confined:
        return {}
    try:
        careers = _careers(read_records().results)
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
    "later half of fewer. With a name, it lists that player's latest games.",
    example="records Amy --plot amy.png",
    max_words=None,
    options=[*JSON_AND_PLOT, ALL],
    completer=_recorded_names,
)
@prints_answer
def records(context: Context, arguments: Arguments) -> Answer:
    """Report on everyone's games, or on one person's."""
    results = _read(context)
    if arguments.words:
        results = _only_of(" ".join(arguments.words), results)
    if not results:
        return Answer(_NO_RECORDS, {"players": []})
    results = with_costs(context, results)
    careers = _careers(results)
    screen = screen_for(context, arguments)
    text = _summary_text(careers, screen)
    document: dict[str, object] = {"players": [career.document() for career in careers]}
    if arguments.words:
        latest = results[::-1][:_GAMES_LISTED]
        text += _games_text(latest, screen, text.count("\n"))
        document["latest"] = [
            {
                "time": each.time,
                "game": each.game,
                "score": each.score,
                "win": each.win,
                "cost": each.cost,
            }
            for each in latest
        ]
    if not arguments.has("--plot"):
        return Answer(text, document)
    if len({name_key(career.name) for career in careers}) > 1:
        example = as_typed(careers[0].name)
        raise DiceError(f"--plot draws one player's trend; name one, as in records {example}")
    first, *more = (plot for career in careers for plot in _trend_plots(career))
    return Answer(text, document, first, more)
