"""Gets the dice for one move.

Faces that were queued with the `rig` command are always used first. The rest come from the seed or,
after `set dice manual`, from the user, who is asked what the real dice show.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from diceshell.common.errors import DiceError, closest_match, quoted
from diceshell.common.numbers import pluralize
from diceshell.dice import Faces, parse_faces
from diceshell.shell.core.context import Context, Question
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.exceptions import Declined, MoveAbandoned
from diceshell.shell.core.interpreter import run_line
from diceshell.shell.core.questions import ask, refuse_answer
from diceshell.shell.core.session import Move, Session, Throw
from diceshell.shell.core.wrong_moves import without_movers_name

FollowUps = Callable[[Sequence[int], Sequence[int], str], list[Move]]
"""Parses the rest of a line of real dice, such as the `3 2 hold` of `4 3 2 hold`.

It takes the current move's faces, any extra faces, and the words after the faces. It returns the
further moves that they stand for, or an empty list if there are none.
"""


def split_faces(line: str) -> tuple[str, str]:
    """Split a line into its leading faces and the rest.

    The faces are the leading words that contain only digits and commas. So `26345 ls` gives
    `("26345 ", "ls")`, and `3k 17` gives `("", "3k 17")`.
    """
    leading = re.match(r"(?:[\d,]+(?:\s+|$))*", line)
    assert leading is not None
    return leading[0], line[leading.end() :]


def read_faces(
    answer: str, move: Move, rigged: bytes, follow_ups: FollowUps | None = None
) -> Throw:
    """Parse a typed line of real dice, including any further moves after the faces.

    Args:
        answer: The line that the user typed, such as `26345` or `26345 ls`.
        move: The move that needs the dice.
        rigged: The move's first faces, if they were rigged. The user types only the others.
        follow_ups: The game's parser for whatever follows the faces. Without one, the line must
            contain exactly the missing faces.

    Raises:
        DiceError: If the line has the wrong number of faces, or cannot be parsed.
    """
    missing = move.dice - len(rigged)
    leading, rest = split_faces(answer)
    typed = parse_faces(leading)
    faces = (*rigged, *typed[:missing])
    moves = []
    if follow_ups and len(typed) >= missing:
        moves = follow_ups(faces, typed[missing:], rest)
    if not moves:
        # For `2634 ls`, the useful error is the number of faces. If that number is right, or
        # zero, parse the whole line, so that the error is about the word that is not a face.
        count = len(typed if typed and len(typed) != missing else parse_faces(answer))
        if count != missing:
            raise DiceError(f"you typed {pluralize(count, 'face')}, and this throw has {missing}")
    return Throw(faces, rigged, typed=True, follow_ups=moves)


def _run_at_question(context: Context, question: Question, line: str, by_choice: bool) -> None:
    """Run a command that the user typed when asked for the faces of real dice.

    If the command fails, it counts as a refused answer to `question`. `by_choice` says that a human
    chose the waiting move, in which case `undo` simply cancels that move.

    Raises:
        MoveAbandoned: If the move was cancelled, or the command changed the game, so that the faces
            are not needed.
    """
    if by_choice and line.lower() == "undo":
        context.out.note("Took back the last move.")
        raise MoveAbandoned
    before = context.state
    try:
        with suppress(Declined):
            run_line(context, line)
    except DiceError as error:
        refuse_answer(context, question, error)
    if (
        context.state.session is not before.session
        or context.state.side_game is not before.side_game
    ):
        raise MoveAbandoned


def _read_or_suggest(
    read: Callable[[str], Throw | str], known_words: Sequence[str], answer: str
) -> Throw | str:
    """Read an answer with `read`, which must change nothing.

    If the answer is refused, but would be right with its first word corrected to one of
    `known_words`, the error suggests that line: `chance 22` for `chnace 22`.
    """
    try:
        return read(answer)
    except DiceError as error:
        word, _, rest = answer.partition(" ")
        guess = closest_match(word, known_words, cutoff=0.7)
        if guess is None:
            raise
        meant = f"{guess} {rest}".strip()
        try:
            read(meant)
        except DiceError:
            raise error from None
        raise DiceError(f"unknown word {quoted(word)}; did you mean {meant}?") from None


def throw_dice(
    context: Context,
    move: Move,
    seeded: Faces,
    thrown: int,
    by_choice: bool,
    read: Callable[[Move, bytes, str], Throw],
    session: Session | None = None,
) -> Throw:
    """Return the dice for a move: rigged faces first, then seeded dice or real ones.

    When asked for real dice, the user may type a command instead. So `context.state` can change
    during this call, and the caller must read it again afterwards. The caller also removes the
    rigged faces that were used from the queue.

    Args:
        context: The running shell.
        move: The move, which says how many dice it needs and how to ask for them.
        seeded: The faces that the seed gives for this turn, from the start of the turn.
        thrown: How many dice the turn has already thrown. That many seeded faces are skipped.
        by_choice: Whether a human chose this move, in which case `undo` cancels it.
        read: Parses a line of real dice, as `Session.read_throw` does.
        session: The table, where one line may give a whole turn. None for one-hand Yahtzee.

    Raises:
        MoveAbandoned: If a command typed at the question made the faces unnecessary.
    """

    def faces_or_command(answer: str) -> Throw | str:
        is_command = answer.partition(" ")[0].lower() in context.catalog.commands
        # Before a turn's first throw, `yahtzee` and `bank 23` are turns, and not commands.
        is_turn = session is not None and not by_choice and session.is_turn(answer)
        if is_command and not is_turn:
            return answer
        if session and not is_turn and not split_faces(answer)[0]:
            words = answer.split()
            if (move_words := without_movers_name(session, words)) != words:
                return faces_or_command(" ".join(move_words))
        return read(move, rigged, answer)

    while True:
        rigged = context.state.dice.rigged[: move.dice]
        if len(rigged) == move.dice:
            return Throw(tuple(rigged), rigged)
        if context.state.settings.dice != "manual":
            rest = islice(seeded, thrown + len(rigged), thrown + move.dice)
            return Throw((*rigged, *rest), rigged)
        context.checkpoint()
        text = move.question + "".join(f"{face} " for face in rigged)
        expected = pluralize(move.dice - len(rigged), "face")
        choices: Mapping[str, str] = {}
        if session and not thrown and is_human(session.table, session.latest_game.seat):
            expected = f"{session.turn_examples}; fix, undo"
            choices = session.turn_words
        question = Question(text, expected, choices, takes_any_command=True)
        names = [word for name in context.player_names() for word in name.split()]
        words = [*choices, *context.catalog.commands, *names]
        answer = ask(context, question, partial(_read_or_suggest, faces_or_command, words))
        if isinstance(answer, Throw):
            return answer
        _run_at_question(context, question, answer, by_choice)
