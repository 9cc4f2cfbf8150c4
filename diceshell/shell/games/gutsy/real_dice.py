"""Reads what people type when they play Gutsy with a real die: `4`, `4 3 2 hold` or `bank 23`."""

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
_MAY_BE_A_TOTAL = re.compile(rf"([1-9][0-9]{{1,2}}|[07-9])(?:\s+(?:{'|'.join(HOLD_WORDS)}))?", re.I)


def is_turn(line: str) -> bool:
    """Whether a line starts with a word for throwing or holding."""
    return line.partition(" ")[0].lower() in (*HOLD_WORDS, *THROW_WORDS)


def _follow_ups(
    game: GameInProgress, faces: Sequence[int], more_faces: Sequence[int], words: str
) -> list[Move]:
    """Read the rest of a turn after its next face, such as the `3 2 hold` of `4 3 2 hold`."""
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
    """Read a line that starts with a word, which only `bank 23` may."""
    word, _, number = line.lower().partition(" ")
    if not game.may_bank_total:
        raise DiceError("type the face that the die shows")
    if word not in HOLD_WORDS or not number:
        raise DiceError("type the face that the die shows, or a turn as in 4 3 2 hold or bank 23")
    total = parse_count(number, "a turn's total", 0, MAX_RISK)
    if total == 1:
        raise DiceError("no turn banks just 1; for a turn that a 1 has ended, type bank 0")
    return Throw(typed=True, instead=Move(f"{BANK}{total}"))


def read_throw(game: GameInProgress, move: Move, rigged: bytes, line: str) -> Throw:
    """Read the line that gives a throw's real die, as `Session.read_throw` describes."""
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
