"""Where the dice of one move come from: the rigged faces first, then the seed or real dice."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.dice import Faces, parse_faces
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Declined, MoveAbandoned
from diceshell.shell.core.interpreter import run_line
from diceshell.shell.core.questions import ask
from diceshell.shell.core.session import Move

FollowUps = Callable[[Sequence[int], Sequence[int], str], list[Move]]
"""Given a move's faces, and the faces and words typed after them, returns the moves they mean."""


class Throw(NamedTuple):
    """The faces of a move.

    Attributes:
        rigged: Those among them that came off the rigged queue.
        typed: Whether a person typed any of them.
        follow_ups: The further moves on the same line, as in `26345 ls`.
    """

    faces: tuple[int, ...]
    rigged: bytes
    typed: bool = False
    follow_ups: Sequence[Move] = ()


def split_faces(line: str) -> tuple[str, str]:
    """Split `26345 ls` into its faces and the rest. Faces are words of only digits and commas."""
    leading = re.match(r"(?:[\d,]+(?:\s+|$))*", line)
    assert leading is not None
    return leading[0], line[leading.end() :]


def read_faces(answer: str, move: Move, rigged: bytes, follow_ups: FollowUps | None) -> Throw:
    """Read the faces of real dice, and whatever moves come after them."""
    missing = move.dice - len(rigged)
    leading, rest = split_faces(answer)
    typed = parse_faces(leading)
    faces = (*rigged, *typed[:missing])
    moves = []
    if follow_ups and len(typed) >= missing:
        moves = follow_ups(faces, typed[missing:], rest)
    if not moves:
        count = len(parse_faces(answer))
        if count != missing:
            raise DiceError(f"type {pluralize(missing, 'face')} from 1 to 6, not {count}")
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
    follow_ups: FollowUps | None = None,
) -> Throw:
    """Throw a move's dice. Commands at the question may change `context.state` meanwhile.

    Args:
        seeded: The turn's faces from the seed, of which it has already used `thrown`.
        by_choice: Whether a human chose this move, so that `undo` calls it off.
        follow_ups: Given only at a table, where more moves may follow the faces.
    """

    def faces_or_command(answer: str) -> Throw | str:
        is_command = answer.partition(" ")[0].lower() in context.catalog.commands
        # Before a turn's first throw, `score sixes` or `hold` is a line that lacks its faces.
        if follow_ups and not (is_command and by_choice):
            context.session.check_faces_come_first(answer, move.dice - len(rigged))
        return answer if is_command else read_faces(answer, move, rigged, follow_ups)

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
        if follow_ups and not thrown:
            expected += f", or a whole turn such as {context.session.faces_example}; fix, undo"
        answer = ask(context, question, faces_or_command, expected)
        if isinstance(answer, Throw):
            return answer
        _run_at_question(context, answer, by_choice)
