"""The commands for writing and comparing Gutsy strategies."""

import re
from collections.abc import Sequence

from diceshell import gutsy
from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MAX_COMPARED, MAX_SOLVED_GOAL
from diceshell.gutsy.strategies.kinds import HUMAN, Strategy, check_solvable, rule_strategy
from diceshell.gutsy.table import GOAL
from diceshell.shell.core.answers import JSON_AND_PLOT, Answer, prints_answer
from diceshell.shell.core.arguments import ALL, Arguments, Choices
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.games.gutsy import strategies_text as text
from diceshell.shell.games.gutsy.advice import usual_goal
from diceshell.shell.games.gutsy.commands import GOAL_OPTION
from diceshell.shell.games.gutsy.session import NAME, GutsySession, find_strategy
from diceshell.shell.tables import seating


def _all_strategies(context: Context, words: Sequence[str]) -> Choices:
    """Offer the automatic strategies, the user's own included."""
    known = GutsySession.open().strategy_choices(context.state.strategies)
    return {word: meaning for word, meaning in known.items() if word not in (*words, str(HUMAN))}


def _define(context: Context, word: str, rule: str, goal: int) -> Strategy:
    """Add a strategy, or replace one. Players who have it take the new rule."""
    name, state = word.lower(), context.state
    taken = [
        each
        for game in context.catalog.table_games.values()
        for each in game.empty_session.strategies
    ]
    if re.sub(r"\d.*", "", name) in (re.sub(r"\d.*", "", each) for each in taken):
        raise DiceError(f"{quoted(word)} is taken by a built-in strategy; choose another name")
    if name not in state.strategies and len(state.strategies) == MAX_COMPARED:
        raise DiceError(f"a shell keeps at most {MAX_COMPARED} strategies of your own")
    strategy = rule_strategy(name, rule)
    # Trying it in every position finds a division by zero now, and not in the middle of a run.
    with context.progress() as progress:
        strategy.stop_table(goal if goal <= MAX_SOLVED_GOAL else GOAL, progress)
    defined = {**state.strategies, name: strategy.kind.summary}
    context.state, confirmation = state._replace(strategies=defined), f"Defined {name}."
    session = state.session
    if (
        session
        and name in state.strategies
        and defined != state.strategies
        and name in dict(session.players).values()
    ):
        seating.replace_session(
            context, session.with_players(session.players, defined), confirmation
        )
    else:
        context.out.note(confirmation)
    return strategy


@command(
    name="strategy",
    group="Exact answers",
    syntax='[NAME ["RULE"]]',
    summary="Gutsy: define a strategy of your own, show one, or list them",
    details="A rule says when to hold. It is a Python-style expression over turn, own, rival and "
    "goal, with numbers, + - * / // %, comparisons, and, or, not, x if c else y, min, max and abs. "
    "A sum that wins is always banked. The name then works wherever pace does.",
    example='strategy chase "turn >= 20 + (rival - own) / 4"',
    max_words=None,
    options=[GOAL_OPTION, *JSON_AND_PLOT],
    completer=lambda context, words: {} if words else _all_strategies(context, words),
)
@prints_answer
def strategy(context: Context, arguments: Arguments) -> Answer:
    """List the strategies, show where one holds, or define one."""
    defined, screen = context.state.strategies, context.out.screen
    if not arguments.words:
        known = GutsySession.open().strategy_choices(defined)
        listed = [{"name": word, "meaning": meaning} for word, meaning in known.items()]
        return Answer(text.list_text(known, screen), {"strategies": listed})
    (word, *rule), goal = arguments.words, usual_goal(context, arguments)
    chosen = _define(context, word, " ".join(rule), goal) if rule else find_strategy(word, defined)
    if rule and not arguments.has("--json") and not arguments.has("--plot"):
        return Answer("", None)
    if chosen.kind.stop_table:
        check_solvable(goal, chosen)
    with context.progress() as progress:
        chosen.stop_table(goal, progress)
    sums = [[chosen.target(own, rival, goal) for rival in range(goal)] for own in range(goal)]
    document = {"name": str(chosen), "meaning": chosen.kind.summary, "goal": goal, "holds_at": sums}
    return Answer(text.map_text(chosen, sums, screen), document, text.map_plot(chosen, sums))


@command(
    name="compare",
    group="Exact answers",
    syntax="[STRATEGY...]",
    summary="Gutsy: rank strategies by their exact chance over both seats",
    details="10..40 is a range of risk factors, and hold10..hold40 likewise. With no words, it "
    "compares the players at the table.",
    example="compare 20 25 hold25 pace optimal",
    max_words=None,
    options=[GOAL_OPTION, *JSON_AND_PLOT, ALL],
    completer=_all_strategies,
)
@prints_answer
def compare(context: Context, arguments: Arguments) -> Answer:
    """Compare the strategies named, or those at the table."""
    words, defined = [word.strip(",") for word in arguments.words], context.state.strategies
    entrants = [word if ".." in word else find_strategy(word, defined) for word in words]
    if not entrants and context.state.table_plays(NAME):
        entrants = context.session.table.strategies
    if not entrants:
        raise DiceError("name the strategies to compare, as in compare 20 25 pace")
    with context.progress() as progress:
        result = gutsy.compare(entrants, goal=usual_goal(context, arguments), progress=progress)
    document = result._asdict() | {
        "ranking": [ranked._asdict() for ranked in result.ranking],
        "unbeaten": result.unbeaten,
    }
    return Answer(
        text.comparison_text(result, context.screen(arguments)),
        document,
        text.comparison_plot(result),
        tip=text.comparison_tip(result),
    )
