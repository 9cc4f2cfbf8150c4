"""Parses what people type when they play Gutsy with a real die.

A line is one face (`4`), several throws with an optional hold (`4 3 2 hold`), or just the total of
a whole turn (`bank 23`).
"""

import re
from collections.abc import Sequence
from functools import partial

from diceshell.common.errors import DiceError, join_words, quoted
from diceshell.common.limits import MAX_RISK
from diceshell.common.numbers import parse_count
from diceshell.gutsy.game import BANK, HOLD, GameInProgress
from diceshell.shell.core.session import Move, Throw
from diceshell.shell.tables.throwing import read_faces

HOLD_WORDS = ("hold", "h", "bank", "stop")
THROW_WORDS = ("throw", "t", "r")
# Matches lines such as `23` and `23 hold`. Digits are always read as faces, but the user may have
# meant a total, so these lines get a reminder about `bank 23`.
_MAY_BE_A_TOTAL = re.compile(rf"([1-9][0-9]{{1,2}}|[07-9])(?:\s+(?:{'|'.join(HOLD_WORDS)}))?", re.I)


def is_turn(line: str) -> bool:
    """Whether a line starts with a word for throwing or holding."""
    return line.partition(" ")[0].lower() in (*HOLD_WORDS, *THROW_WORDS)


def _follow_ups(
    game: GameInProgress, faces: Sequence[int], more_faces: Sequence[int], words: str
) -> list[Move]:
    """Return the moves typed after a line's first face, such as the `3 2 hold` of `4 3 2 hold`.

    They are tried out first, so that an illegal line is refused before any of it is played.

    Args:
        game: The game before the first face is thrown.
        faces: The first face, as a sequence of one.
        more_faces: The faces typed after it.
        words: The text after the faces, which must be empty or a word for holding.

    Raises:
        DiceError: If anything follows a 1, or the line goes against an automatic player's strategy.
    """
    if words and words.lower() not in HOLD_WORDS:
        raise DiceError(f"after the faces, only hold may follow, not {quoted(words)}")
    moves = [Move("", known_faces=(face,)) for face in more_faces]
    if words:
        moves.append(Move(HOLD))
    game = game.after(str(faces[0]))
    for move in moves:
        if not game.faces:
            raise DiceError("a 1 ends the turn, so nothing may follow it")
        if not game.awaits_human and game.would_hold != (move.text == HOLD):
            does = "holds" if game.would_hold else "throws on"
            raise DiceError(f"{game.table.names[game.seat]} {does} at {game.points}")
        game = game.after(move.with_faces(()))
    return moves


def _banked_total(game: GameInProgress, line: str) -> Throw:
    """Parse a turn given as a total, such as `bank 23`. Raise DiceError for anything else."""
    word, _, number = line.lower().partition(" ")
    if not game.may_bank_total:
        raise DiceError("type the face that the die shows")
    if word not in HOLD_WORDS or not number:
        raise DiceError("type the face that the die shows, or a turn as in 4 3 2 hold or bank 23")
    total = parse_count(number, "a turn's total", 0, MAX_RISK)
    if total == 1:
        raise DiceError("no turn banks just 1; for a turn that a 1 has ended, type bank 0")
    return Throw(typed=True, whole_turn=Move(f"{BANK}{total}"))


def read_throw(game: GameInProgress, move: Move, rigged: bytes, line: str) -> Throw:
    """Parse the line typed when the shell asks for the face of a real die.

    Args:
        game: The game before the throw.
        move: The throw that needs a face.
        rigged: The throw's face, if it was rigged.
        line: What was typed, such as `4`, `4 3 2 hold` or `bank 23`.

    Raises:
        DiceError: Unless everything on the line is legal.
    """
    if is_turn(line):
        return _banked_total(game, line)
    read = partial(read_faces, line, move, rigged, partial(_follow_ups, game))
    total = _MAY_BE_A_TOTAL.fullmatch(line)
    if not total or not game.may_bank_total:
        return read()
    try:
        throw = read()
    except DiceError as error:
        raise DiceError(f"{error}; for a total, type bank {total[1]}") from None
    faces = join_words(total[1], "and")
    note = f"Read as the faces {faces}. For a total of {total[1]}, type fix bank {total[1]}"
    return throw._replace(note=note)
