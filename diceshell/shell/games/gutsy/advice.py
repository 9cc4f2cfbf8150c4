"""The commands that give exact answers about Gutsy."""

from contextlib import suppress

from diceshell import gutsy
from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_GOAL, MAX_RISK
from diceshell.common.numbers import parse_count
from diceshell.common.slow_work import no_progress
from diceshell.gutsy.exact.review import account_of, review_game
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.strategies.kinds import OPTIMAL, parse_risk
from diceshell.gutsy.table import GOAL
from diceshell.render.advice import unjudged_turns
from diceshell.render.layout import decimals, estimate_caveat, shown_names
from diceshell.shell.core.answers import (
    CSV,
    JSON_AND_PLOT,
    Answer,
    Sheet,
    options_document,
    prints_answer,
    sheet_of,
)
from diceshell.shell.core.arguments import ALL, Arguments, screen_for
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context
from diceshell.shell.games.gutsy import advice_text as text
from diceshell.shell.games.gutsy.best_risk import best_in_general
from diceshell.shell.games.gutsy.commands import GOAL_OPTION
from diceshell.shell.games.gutsy.lessons import lesson_from
from diceshell.shell.games.gutsy.session import NAME, TWO_PLAYER_NOTE, GutsySession, current_session
from diceshell.shell.tables.coaching import mark_hint_used, short_review
from diceshell.shell.tables.seating import complete_player_name, find_seat

_SEAT_TIP = "Among equal players, an earlier seat wins more; compare evens out the seats."
_MEAN_TIP = "The most points a turn need not win the most games; best alone compares the two."


def _odds_sheet(odds: gutsy.Odds) -> Sheet:
    """Return the odds as a table for `--csv`, with a row for each seat."""
    return sheet_of([player._asdict() for player in odds.players])


def _odds_from_here(context: Context, game: GameInProgress) -> Answer:
    """Compute each seat's chance to win a game in progress."""
    from diceshell.gutsy.exact.from_here import chances_from_here  # NumPy would slow the start.

    table = game.table
    style = context.state.settings.style
    screen = context.out.screen
    with context.progress() as progress:
        wins, margin, stand_in = chances_from_here(game, progress)
    players = zip(table.names, wins, strict=True)
    odds = gutsy.Odds(tuple(gutsy.PlayerOdds(name, win, None) for name, win in players), None)
    # Optimal play is truly the best only against one rival.
    manner = "best" if stand_in == OPTIMAL and len(wins) == 2 else str(stand_in)
    chart = text.odds_text(table, odds, style, screen)
    chart += f"These are the chances from here, taking a human to play {manner}.\n"
    title = f"{'Estimated' if margin else 'Exact'} chance to win from here"
    return Answer(
        chart + estimate_caveat(margin, screen),
        text.odds_json(odds) | {"exact": not margin, "margin": margin},
        text.odds_plot(table, odds, style, title),
        sheet=_odds_sheet(odds),
    )


@form(
    word=NAME,
    when=lambda state: state.session is None or state.table_plays(NAME),
    summary="each seat's chance to win (the default)",
)
@prints_answer
def table_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute each seat's chance to win: from the current position if a game is in progress."""
    arguments.require_words(0, "odds gutsy takes nothing more")
    session = current_session(context, "odds")
    style = context.state.settings.style
    if session.game is not None:
        return _odds_from_here(context, session.game)
    table = session.table
    with context.progress() as progress:
        odds = gutsy.odds(table, progress=progress)
    tips = [text.averages_tip(table)] if odds.throws_to_win is not None else []
    if len(session.players) > 1:
        tips.append(_SEAT_TIP)
    return Answer(
        text.odds_text(table, odds, style, context.out.screen),
        text.odds_json(odds),
        text.odds_plot(table, odds, style, f"Exact chance to win Gutsy to {table.goal}"),
        sheet=_odds_sheet(odds),
        tip="\n".join(tips),
    )


def _mean_turns(context: Context, arguments: Arguments, lowest: int, highest: int) -> Answer:
    """Compute the mean score of a turn for each of a range of risk factors.

    Args:
        context: The running shell.
        arguments: The command's arguments. With `--all`, the chart is not cut to fit the window.
        lowest: The first risk factor in the range.
        highest: The last risk factor, which is included.
    """
    means = {risk: gutsy.turn_odds(risk).mean for risk in range(lowest, highest + 1)}
    risks = [{"risk": risk, "mean": mean} for risk, mean in means.items()]
    return Answer(
        text.mean_turns_text(means, screen_for(context, arguments)),
        {"risks": risks},
        text.mean_turns_plot(means),
        sheet=sheet_of(risks),
        tip=_MEAN_TIP,
    )


@form(
    word="turn",
    summary="what one Gutsy turn scores: RISK, or a range such as 10..30",
    options=[ALL],
)
@prints_answer
def turn_odds(context: Context, arguments: Arguments) -> Answer:
    """Compute the chance of each score in one turn, or the mean turn for a range such as 10..30."""
    arguments.require_words(1, "give a risk factor, as in odds turn 20")
    first, is_range, last = arguments.words[0].partition("..")
    if is_range:
        return _mean_turns(context, arguments, *sorted((parse_risk(first), parse_risk(last))))
    risk = parse_risk(first)
    odds = gutsy.turn_odds(risk)
    return Answer(
        text.turn_text(odds, context.out.screen),
        odds._asdict(),
        text.turn_plot(risk, odds),
        sheet=Sheet(["points", "chance"], list(odds.points.items())),
    )


def _present_chance(context: Context, table: gutsy.Table, seat: int) -> float | None:
    """Return a seat's chance to win with its current strategy, or None if it cannot be computed."""
    with suppress(DiceError), context.progress() as progress:
        return gutsy.odds(table, progress=progress).players[seat].win
    return None


@command(
    name="best",
    group="Exact answers",
    syntax="[NAME]",
    summary="Gutsy: find the best risk factor, in general or for a seat",
    details="Alone, it needs no table, and gives the risk factor with the most points a turn and "
    "the one that wins head to head. With a name, it tries every risk factor up to the goal in "
    "that seat, with the other players unchanged.",
    example="best Amy",
    max_words=None,
    options=[GOAL_OPTION, CSV, *JSON_AND_PLOT, ALL],
    completer=complete_player_name,
)
@prints_answer
def best(context: Context, arguments: Arguments) -> Answer:
    """Compute the best risk factor: in general, or for a seat."""
    if not arguments.words:
        return best_in_general(context, chosen_goal(context, arguments))
    if arguments.has("--goal"):
        raise DiceError("a seat plays to its table's goal; leave out --goal, or the name")
    session = current_session(context, "best")
    seat = find_seat(session, arguments.words)
    with context.progress() as progress:
        result = gutsy.best_risk(session.table, seat, progress=progress)
    name = shown_names(session.table.names, context.state.settings.style)[seat]
    risks = [{"risk": risk, "win": win} for risk, win in result.risks.items()]
    chart = text.best_text(name, result, screen_for(context, arguments))
    strategy = session.table.strategies[seat]
    present = _present_chance(context, session.table, seat)
    if present is not None and present > result.risks[result.best] + 1e-9:
        wins = decimals(present)
        chart += f"But {strategy}, which {name} plays now, beats them all: it wins {wins}.\n"
    document = {
        "best": result.best,
        "risks": risks,
        "present": {"strategy": str(strategy), "win": present},
    }
    return Answer(
        chart, document, text.best_plot(name, result), sheet=sheet_of(risks), tip=_SEAT_TIP
    )


def _hint(
    context: Context, arguments: Arguments, own: int, rival: int, turn: int, goal: int
) -> Answer:
    """Rank throwing and holding by the chance to win, and record that a hint was used.

    Args:
        context: The running shell.
        arguments: The command's arguments. `--all` gives a table instead of the short hint.
        own: The player's banked total.
        rival: The leading rival's total.
        turn: The sum of the turn so far.
        goal: The total that wins.
    """
    mark_hint_used(context, NAME)
    with context.progress() as progress:
        options = gutsy.hint(own, rival, turn, goal=goal, progress=progress)
    if arguments.has("--all"):
        return Answer(text.hint_table(options), options_document(options))
    return Answer(text.hint_text(options, own, rival, turn, goal), options_document(options))


@form(when=lambda state: state.is_playing(NAME), title="the Gutsy game in play")
@prints_answer
def hint_in_play(context: Context, arguments: Arguments) -> Answer:
    """Advise the human who is to move."""
    session = current_session(context, "hint")
    session.check_awaits_human()
    game = session.latest_game
    answer = _hint(context, arguments, *game.own_and_rival, game.points, session.table.goal)
    return answer if len(session.players) == 2 else answer._replace(note=TWO_PLAYER_NOTE)


def chosen_goal(context: Context, arguments: Arguments) -> int:
    """Return the value of `--goal`, or else the goal of the current Gutsy table, or else 101."""
    session = context.state.session_of(GutsySession)
    default = session.table.goal if session else GOAL
    return arguments.number("--goal", 1, MAX_GOAL, default)


@form(word=NAME, summary="any position: OWN RIVAL TURN", options=[GOAL_OPTION])
@prints_answer
def hint_anywhere(context: Context, arguments: Arguments) -> Answer:
    """Give a hint for a position that the user types, as in `hint gutsy 0 0 20`."""
    arguments.require_words(
        3, "give your total, the rival's and the turn so far: hint gutsy 0 0 20"
    )
    goal = chosen_goal(context, arguments)
    own = parse_count(arguments.words[0], "your total", 0, goal - 1)
    rival = parse_count(arguments.words[1], "the rival's total", 0, goal - 1)
    turn = parse_count(arguments.words[2], "the turn's sum", 0, MAX_RISK)
    return _hint(context, arguments, own, rival, turn, goal)


@form(when=lambda state: state.table_plays(NAME))
@prints_answer
def review(context: Context, arguments: Arguments) -> Answer:
    """Report each human's mistakes in the current game, or else in the last one."""
    session = current_session(context, "review")
    session.check_reviewable("gutsy")
    style = context.state.settings.style
    game = session.latest_game
    is_duel = len(session.players) == 2
    with context.progress() as progress:
        reviews = review_game(game, progress)
    if arguments.has("--all"):
        report = "\n".join(text.review_table(each, style) for each in reviews)
    else:
        headings = {}
        has_account = is_duel and not game.lacks_faces
        for each in reviews:
            seat = session.table.names.index(each.name)
            account = account_of(game, seat, no_progress) if has_account else None
            headings[each.name] = text.review_heading(each, account, style)
        lessons = {each.name: list(map(lesson_from, each.mistakes)) for each in reviews}
        report = short_review(session, headings, lessons, context.out.screen)
    notes = [] if is_duel else [TWO_PLAYER_NOTE]
    if game.lacks_faces:
        notes.append(unjudged_turns(sum(not turn.faces for turn in game.turns)))
    return Answer(report, {"players": list(map(text.review_json, reviews))}, note=" ".join(notes))
