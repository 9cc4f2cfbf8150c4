"""Where the dice of one move come from: the rigged faces first, then the seed or real dice."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.dice import Faces, parse_faces
from diceshell.shell.core.context import Context
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.exceptions import Declined, MoveAbandoned
from diceshell.shell.core.interpreter import run_line
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Move, Session, Throw

FollowUps = Callable[[Sequence[int], Sequence[int], str], list[Move]]
"""Given a move's faces, and the faces and words typed after them, returns the moves they mean."""


def split_faces(line: str) -> tuple[str, str]:
    """Split `26345 ls` into its faces and the rest. Faces are words of only digits and commas."""
    leading = re.match(r"(?:[\d,]+(?:\s+|$))*", line)
    assert leading is not None
    return leading[0], line[leading.end() :]


def read_faces(
    answer: str, move: Move, rigged: bytes, follow_ups: FollowUps | None = None
) -> Throw:
    """Read the faces of real dice, and whatever moves come after them."""
    missing = move.dice - len(rigged)
    leading, rest = split_faces(answer)
    typed = parse_faces(leading)
    faces = (*rigged, *typed[:missing])
    moves = []
    if follow_ups and len(typed) >= missing:
        moves = follow_ups(faces, typed[missing:], rest)
    if not moves:
        # Too few faces before a box are counted. Any other word is refused as no face.
        count = len(typed if typed and len(typed) != missing else parse_faces(answer))
        if count != missing:
            raise DiceError(f"you typed {pluralize(count, 'face')}, and this throw has {missing}")
    return Throw(faces, rigged, typed=True, follow_ups=moves)


def _run_at_question(context: Context, line: str, by_choice: bool) -> None:
    """Run a command that was typed instead of faces. It may make those faces unnecessary."""
    if by_choice and line.lower() == "undo":
        context.out.note("Took back the last move.")
        raise MoveAbandoned
    before = context.state
    try:
        with suppress(Declined):
            run_line(context, line)
    except DiceError as error:
        context.out.error(error)
    if (
        context.state.session is not before.session
        or context.state.side_game is not before.side_game
    ):
        raise MoveAbandoned


def throw_dice(
    context: Context,
    move: Move,
    seeded: Faces,
    thrown: int,
    by_choice: bool,
    read: Callable[[Move, bytes, str], Throw],
    session: Session | None = None,
) -> Throw:
    """Throw a move's dice. Commands at the question may change `context.state` meanwhile.

    Args:
        seeded: The turn's faces from the seed, of which it has already used `thrown`.
        by_choice: Whether a human chose this move, so that `undo` calls it off.
        read: Reads a line of real dice, as `Session.read_throw` does.
        session: Given only at a table, where one line may be a whole turn.
    """

    def faces_or_command(answer: str) -> Throw | str:
        is_command = answer.partition(" ")[0].lower() in context.catalog.commands
        # Before a turn's first throw, `yahtzee` and `bank 23` are turns, and not commands.
        is_turn = session is not None and not by_choice and session.is_turn(answer)
        return answer if is_command and not is_turn else read(move, rigged, answer)

    while True:
        rigged = context.state.dice.rigged[: move.dice]
        if len(rigged) == move.dice:
            return Throw(tuple(rigged), rigged)
        if context.state.settings.dice != "manual":
            rest = islice(seeded, thrown + len(rigged), thrown + move.dice)
            return Throw((*rigged, *rest), rigged)
        context.keep_moves()
        question = move.question + "".join(f"{face} " for face in rigged)
        expected = pluralize(move.dice - len(rigged), "face")
        if session and not thrown and is_human(session.table, session.latest_game.seat):
            expected = f"{session.turn_examples}; fix, undo"
        answer = ask(context, question, faces_or_command, expected)
        if isinstance(answer, Throw):
            return answer
        _run_at_question(context, answer, by_choice)
