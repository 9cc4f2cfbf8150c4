"""The commands that help a player to improve: coach and retry.

`retry` sets problems. A problem is a position in which the player once made a costly mistake, and
in which they are asked to choose a move again.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import NamedTuple

from diceshell.common.errors import DiceError, choose, join_words
from diceshell.common.names import name_key
from diceshell.common.reading import printable
from diceshell.render.layout import shown_names
from diceshell.shell.commands.records import recorded_names, recorded_results, results_of
from diceshell.shell.core.arguments import Arguments, one_of
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.lessons import MOST_LESSONS, Lesson, mistakes_among
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Move, Session
from diceshell.shell.core.words import as_typed
from diceshell.shell.tables.recorded_games import positions_in, with_judgements
from diceshell.shell.tables.records import PlayerResult

_SWITCH = {"on": "comment on each move that costs something", "off": "stay silent"}
_NO_MOVES = ("undo", "hint", "card")
_GAMES_SEARCHED = 10


@command(
    name="coach",
    group="More for players",
    syntax="[on | off]",
    summary="comment on each move that could have been better",
    details="The coach says what the move cost, which was better and why. It is silent on a best "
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


class _Problem(NamedTuple):
    """A table at a position, and the mistake that was made there."""

    session: Session
    lesson: Lesson


def _problems_at_table(context: Context, names: Sequence[str]) -> list[_Problem]:
    """Return problems from each named player's costliest mistakes in the table's latest game."""
    session = context.session
    with context.progress() as progress:
        lessons = session.lessons(progress)
    return [
        _Problem(replace(session, game=lesson.position, real_dice=False), lesson)
        for name in names
        for lesson in mistakes_among(lessons[name])[:MOST_LESSONS]
    ]


def _problems_in(context: Context, result: PlayerResult) -> list[_Problem]:
    """Return the problems stored with one recorded game, the costliest first."""
    problems = []
    try:
        for session, played in positions_in(context, result):
            with context.progress() as progress:
                lesson = session.lesson_of(session.read_move(played), progress)
            if lesson:
                problems.append(_Problem(session, lesson))
    except (DiceError, KeyError):
        context.out.warn(f"the positions of the game of {printable(result.time)} are damaged")
    return problems


def _recorded_problems(context: Context, name: str) -> list[_Problem]:
    """Return up to `MOST_LESSONS` problems from a player's latest recorded games.

    The games take turns, newest first: each gives its costliest position before any gives its
    second. `name` may be empty if only one player has records.
    """
    results = recorded_results(context)
    if not results:
        raise DiceError("there is no game to retry; gutsy or yahtzee full starts one")
    people = list({name_key(each.name): each.name for each in results}.values())
    if not name and len(people) > 1:
        ways = join_words(f"retry {as_typed(printable(person))}" for person in people[:5])
        raise DiceError(f"several people have records; say whose, as in {ways}")
    latest = with_judgements(context, results_of(name or people[0], results)[-_GAMES_SEARCHED:])
    with_positions = [result for result in latest if result.player.get("positions")]
    by_game = [_problems_in(context, each) for each in with_positions[::-1][:MOST_LESSONS]]
    return list(filter(None, chain(*zip_longest(*by_game))))[:MOST_LESSONS]


def _people_at_hand(context: Context, name: str) -> list[str]:
    """Return the humans in the table's current or last game, filtered by `name` if given."""
    session = context.state.session
    if session is None or (session.game is None and session.finished is None):
        return []
    return [each for each in session.humans if not name or name_key(each) == name_key(name)]


def _verdict(problem: _Problem, tried: Lesson | None) -> list[str]:
    """Return the lines of feedback on a retried move, which compare it with the original one.

    `tried` is the lesson from the new move, or None if that move costs nothing.
    """
    unit = problem.session.cost_unit
    lesson = problem.lesson
    best = f"Best is {lesson.advice}."
    in_game = f"In the game, {lesson.played} cost {unit.text(lesson.cost)}."
    if tried is None:
        return [f"Right: that costs nothing. {best}", f"{in_game} {lesson.why}"]
    if tried.is_best_to_win:
        return ["Right: that is the best move for winning.", f"{in_game} {lesson.why}"]
    return [f"That costs {unit.text(tried.cost)}. {tried.why}", f"{best} {in_game}"]


def _pose(context: Context, problem: _Problem, heading: str) -> bool:
    """Show a position, ask for a move, and judge it. Return whether it was right."""
    session, lesson = problem
    seat = lesson.position.seat
    name = shown_names(session.table.names, context.state.settings.style)[seat]

    def read(line: str) -> Move:
        if not line:
            raise DiceError("no move was typed")
        return session.read_move(line)

    with context.temporary_state(context.state._replace(session=session, side_games={})):
        context.out.write(f"{heading}, for {name}. {lesson.place}.\n")
        words = context.catalog.moves(context.state)
        choices = {word: meaning for word, meaning in words.items() if word not in _NO_MOVES}
        move = ask(context, Question("Your move: ", "a move, as in the game", choices), read)
    with context.progress() as progress:
        tried = session.lesson_of(move, progress)
    context.out.write("".join(f"{line}\n" for line in _verdict(problem, tried)) + "\n")
    return tried is None or tried.is_best_to_win


@command(
    name="retry",
    group="More for players",
    syntax="[NAME]",
    summary="try your costliest positions again",
    details="It sets up the three positions in which your moves cost most, and says what the move "
    "that you type there costs. They come from the current or last game, or else from the "
    "records. The game, its dice and the records stay as they are.",
    example="retry",
    max_words=None,
    completer=recorded_names,
)
def retry(context: Context, arguments: Arguments) -> None:
    """Ask for a new move in each of the costliest positions, and print how many were right."""
    name = " ".join(arguments.words)
    if people := _people_at_hand(context, name):
        problems = _problems_at_table(context, people)
        if_none = "This game has no mistakes to retry."
    else:
        problems = _recorded_problems(context, name)
        if_none = "The latest recorded games hold no positions to retry."
    right = 0
    for number, problem in enumerate(problems, 1):
        right += _pose(context, problem, f"Position {number} of {len(problems)}")
    context.out.write(f"{right} of {len(problems)} right.\n" if problems else f"{if_none}\n")
