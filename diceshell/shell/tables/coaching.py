"""Writes the coach's comments and the short `review`, and tracks who has used help.

A player who uses `hint` or `undo` is *assisted*: the game still goes into their records, but not
into their best or mean score.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from diceshell.common.limits import MAX_SOLVED_GOAL
from diceshell.common.numbers import pluralize
from diceshell.render.advice import coach_line
from diceshell.render.fitting import wrap_lines
from diceshell.render.layout import Screen
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.lessons import MOST_LESSONS, Lesson, costs_by_kind, mistakes_among
from diceshell.shell.core.session import Move, Session


def mark_assisted(context: Context, seats: Iterable[int]) -> None:
    """Mark the people in these seats as having used help in the current game."""
    session = replace(context.session, assisted=context.session.assisted | set(seats))
    context.state = context.state._replace(session=session)


def mark_hint_used(context: Context, game_name: str) -> None:
    """Mark whoever asked for a hint as assisted, if a game of `game_name` is in progress.

    That is the player to move if they are human. Otherwise the shell cannot know who asked, so
    every human at the table is marked.
    """
    session = context.state.session
    if session and session.name == game_name and session.game is not None:
        humans = [seat for seat in range(len(session.players)) if is_human(session.table, seat)]
        mark_assisted(context, [session.game.seat] if session.game.seat in humans else humans)


def comment_on(context: Context, move: Move) -> None:
    """Print the coach's comment on a human's move: what it costs and why. Best moves get none."""
    session = context.session
    if not session.can_be_judged:
        game = session.latest_game
        # Explain the coach's silence at each human's first choice, rather than at every move.
        is_first_choice = len(game.turns) < len(game.totals) and game.thrown == 1
        if is_first_choice:
            context.out.remark(
                f"Coach: I know only the games to a goal of up to {MAX_SOLVED_GOAL}."
            )
        return
    with context.progress() as progress:
        lesson = session.lesson_of(move, progress)
    if lesson and not lesson.is_best_to_win:
        context.out.remark(coach_line(session.cost_unit.text(lesson.cost), lesson.advice))
        context.out.remark(f"  {lesson.why}")


def _habit_lines(session: Session, lessons: Sequence[Lesson]) -> list[str]:
    """Return the closing lines of one person's review.

    One line names their costliest kind of mistake. Another praises any moves that gave up points
    for a better chance to win. Each is left out if it does not apply.
    """
    lines = []
    if costs := costs_by_kind(lessons):
        kind = max(costs, key=costs.__getitem__)
        times = pluralize(sum(each.kind == kind for each in mistakes_among(lessons)), "time")
        cost = session.cost_unit.text(costs[kind])
        lines.append(f"Costliest habit: {session.habits[kind]} ({times}, {cost}).")
    if to_win := [lesson for lesson in lessons if lesson.is_best_to_win]:
        cost = session.cost_unit.text(sum(lesson.cost for lesson in to_win))
        lines.append(f"Well played: {pluralize(len(to_win), 'move')} gave up {cost} to win.")
    return lines


def _costliest_lines(session: Session, lessons: Sequence[Lesson], count: int) -> list[str]:
    """Return two lines for each of the `count` costliest mistakes: the move, and the reason."""
    lines = []
    for number, lesson in enumerate(mistakes_among(lessons)[:count], 1):
        cost = session.cost_unit.text(lesson.cost)
        lines.append(f"{number}. {lesson.place}: {lesson.played} cost {cost}.")
        lines.append(f"   {lesson.why} Best was {lesson.advice}.")
    return lines


def short_review(
    session: Session,
    headings: Mapping[str, str],
    lessons: Mapping[str, Sequence[Lesson]],
    screen: Screen,
) -> str:
    """Return the text of `review`: each human's heading, costliest moves and costliest habit.

    Args:
        session: The table at which the game was played.
        headings: The first line of each human's review, by name.
        lessons: Each human's costly moves, by name.
        screen: The space available. If three moves for each human do not fit, fewer are shown.
    """
    praise = [] if session.latest_game.lacks_faces else ["No mistakes."]

    def written(count: int) -> str:
        blocks = []
        for name, own in lessons.items():
            moves = _costliest_lines(session, own, count) or praise
            blocks.append("\n".join([headings[name], *moves, *_habit_lines(session, own)]))
        has_mistakes = any(map(mistakes_among, lessons.values()))
        advice = "retry sets the costliest up again; review --all lists them all.\n"
        return "\n\n".join(blocks) + "\n" + (advice if has_mistakes else "")

    for count in range(MOST_LESSONS, 1, -1):
        rows = wrap_lines(written(count), screen.width).count("\n")
        if screen.height is None or rows <= screen.height:
            return written(count)
    return written(1)
