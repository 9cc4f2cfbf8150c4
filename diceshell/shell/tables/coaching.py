"""What the coach and `review` tell a person at any table, and who has had help."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from diceshell.common.numbers import pluralize
from diceshell.render.advice import coach_line
from diceshell.render.fitting import wrap_lines
from diceshell.render.layout import Screen, columns
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.lessons import MOST_LESSONS, Lesson, costs_by_kind, mistakes_among
from diceshell.shell.core.session import Move, Session


def mark_assisted(context: Context, seats: Iterable[int]) -> None:
    """Note for the records that the people in these seats have had help in this game."""
    if context.out.has_person:
        session = replace(context.session, assisted=context.session.assisted | set(seats))
        context.state = context.state._replace(session=session)


def count_hint(context: Context, game_name: str) -> None:
    """Note a hint about this kind of game, if one is in progress, for whoever may have asked."""
    session = context.state.session
    if session and session.name == game_name and session.game is not None:
        humans = [seat for seat in range(len(session.players)) if is_human(session.table, seat)]
        mark_assisted(context, [session.game.seat] if session.game.seat in humans else humans)


def comment_on(context: Context, move: Move) -> None:
    """Have the coach say what a move costs, if anything. Only a person is also told why."""
    session = context.session
    with context.progress() as progress:
        if not context.at_own_prompt or not session.can_be_judged:
            lines = session.coach_comment(move, progress).splitlines()
        elif (lesson := session.lesson_of(move, progress)) and not lesson.is_best_to_win:
            lines = [
                coach_line(session.cost_unit.text(lesson.cost), lesson.advice),
                f"  {lesson.why}",
            ]
        else:
            lines = []
    for line in lines:
        context.out.remark(line)


def _habit_lines(session: Session, lessons: Sequence[Lesson]) -> list[str]:
    """Name the kind of mistake that cost most, and the moves that were right to give up points."""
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
    """Write the costliest mistakes, each with its position and its reason."""
    lines = []
    for number, lesson in enumerate(mistakes_among(lessons)[:count], 1):
        cost = session.cost_unit.text(lesson.cost)
        lines.append(f"{number}. {lesson.place}: {lesson.played} cost {cost}.")
        lines.append(f"   {lesson.why} Best was {lesson.advice}.")
    return lines


def _table_lines(session: Session, lessons: Sequence[Lesson]) -> list[str]:
    """Write every costly move, in the order played."""
    rows = [("Position", "Played", "Best", "Cost")]
    for lesson in lessons:
        best = "(best to win)" if lesson.is_best_to_win else lesson.best
        rows.append((lesson.place, lesson.played, best, session.cost_unit.figure(lesson.cost)))
    return columns(rows, left=3).splitlines() if lessons else []


def review_for_person(
    session: Session,
    headings: Mapping[str, str],
    lessons: Mapping[str, Sequence[Lesson]],
    screen: Screen,
    in_full: bool,
) -> str:
    """Write each human's heading, costliest moves and habit. `in_full` lists all the moves."""

    def written(count: int) -> str:
        blocks = []
        for name, own in lessons.items():
            moves = _table_lines(session, own) if in_full else _costliest_lines(session, own, count)
            praise = [] if mistakes_among(own) else ["No mistakes."]
            blocks.append("\n".join([headings[name], *praise, *moves, *_habit_lines(session, own)]))
        has_mistakes = any(map(mistakes_among, lessons.values()))
        more = "" if in_full else "; review --all lists them all"
        ending = f"retry sets the costliest up again{more}.\n" if has_mistakes else ""
        return "\n\n".join(blocks) + f"\n{ending}"

    # Several people, or a small window, get fewer moves each.
    for count in range(MOST_LESSONS, 1, -1):
        rows = wrap_lines(written(count), screen.width).count("\n")
        if screen.height is None or rows <= screen.height:
            return written(count)
    return written(1)
