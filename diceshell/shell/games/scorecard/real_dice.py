"""Reads what people type when they keep score for real dice.

A line is faces, perhaps with a choice after them, or a whole turn without faces:

    55551    55551 fives    55551 keep 5555    fives 20    ls    yahtzee 0
"""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.render.layout import digits
from diceshell.shell.core.engine import is_human
from diceshell.shell.core.session import Move, Throw
from diceshell.shell.games.five_dice import is_letters, letters_to_roll, only_new_faces
from diceshell.shell.tables.throwing import read_faces, split_faces
from diceshell.yahtzee.boxes import FIXED_POINTS, UPPER, box_named, parse_box
from diceshell.yahtzee.game import GameInProgress, turn_without_faces
from diceshell.yahtzee.hands import LETTERS

_NAME_AND_NUMBER = re.compile(r"(?:score\s+)?(.*[a-z]\.?)[\s,:=]*([0-9][0-9\s,]*)?")
_POINTS = re.compile("[0-9]{1,2}")


class Call(NamedTuple):
    """A box that is called out, and the number after it, or "" if there is none."""

    box: str
    number: str


def _name_and_number(line: str) -> tuple[str, str]:
    """Split `score full house 25` into `full house` and `25`."""
    line = line.strip().lower()
    parts = _NAME_AND_NUMBER.fullmatch(line)
    if parts is None or parts[1] == "score":
        return line.removeprefix("score "), ""
    return parts[1], parts[2] or ""


def call_in(line: str) -> Call | None:
    """Return the box and the number of a line that starts with a box's name, as `3k 17` does."""
    name, number = _name_and_number(line)
    box = box_named(name)
    return Call(box, number) if box and not line.replace(" ", "").isdigit() else None


def roll_move(game: GameInProgress, letters: str) -> Move:
    """Return the move that rolls these dice."""
    lying = f" (from {digits(game.rolls.dice)})" if game.rolls.made else ""
    question = f"Faces of {' '.join(letters)} for {game.table.names[game.seat]}{lying}: "
    return Move(f"{letters}=", dice=len(letters), question=question)


def box_move(game: GameInProgress, line: str) -> Move:
    """Read a legal box for the dice that lie. Any points after its name must be theirs."""
    name, number = _name_and_number(line)
    box = parse_box(name)
    dice = game.rolls.dice
    position = game.cards[game.seat].position
    position.check_box(box, dice, game.table.joker)
    points = position.score(box, dice).points
    if number and number != str(points):
        raise DiceError(f"{digits(dice)} scores {points} in {box}, and not {number[:20]}")
    return Move(box)


def points_called(call: Call) -> int:
    """Return the points of a turn without faces."""
    if not call.number and call.box in FIXED_POINTS:
        return FIXED_POINTS[call.box]
    if not _POINTS.fullmatch(call.number):
        example = 3 * (UPPER.index(call.box) + 1) if call.box in UPPER else 20
        example = FIXED_POINTS.get(call.box, example)
        raise DiceError(f"give the points, as in {call.box} {example}, or else all five faces")
    return int(call.number)


def _without_faces(game: GameInProgress, call: Call) -> Throw:
    """Read a whole turn that is given by its box and its points."""
    move = turn_without_faces(call.box, points_called(call))
    game.after(move)  # This refuses a filled box, and points that the box cannot hold.
    return Throw(typed=True, instead=Move(move))


def _call_with_points_first(line: str) -> Call | None:
    """Return the box and the points of a line such as `18 sixes`."""
    number, _, name = line.partition(" ")
    box = box_named(name)
    if not box or name.strip().isdigit() or not _POINTS.fullmatch(number):
        return None
    if box in UPPER[1:] and 0 < int(number) <= len(LETTERS):
        points = int(number) * (UPPER.index(box) + 1)
        raise DiceError(
            f"{number} could be the points or the dice; put the points last, as in {box} {points}"
        )
    return Call(box, number)


def with_box_marked(line: str, missing: int) -> str:
    """Put `score` before a box whose name starts with a lone digit, so that it is no face.

    That is so in `33326 3 of a kind`, and in `33326 3`. But `3 3 3 2 6 3` may be a face too many,
    and `6666 5` all five dice.
    """
    leading, rest = split_faces(line)
    *faces, last = leading.replace(",", " ").split() or [""]
    count = len("".join(faces))
    name = f"{last} {rest}"
    if len(last) != 1 or count not in (missing, len(LETTERS)):
        return line
    stands_apart = count > len(faces) and count + 1 != len(LETTERS)
    is_box = call_in(name) is not None if rest else stands_apart
    return f"{''.join(faces)} score {name}" if is_box else line


def _follow_ups(
    game: GameInProgress, move: Move, faces: Sequence[int], more_faces: Sequence[int], words: str
) -> list[Move]:
    """Read the box, or the dice to roll again, that follow the `faces` of a move."""
    if more_faces or not words:
        return []
    game = game.after(move.with_faces(faces))
    if not game.awaits_human:
        raise DiceError(f"{game.table.names[game.seat]} chooses alone; type only the faces")
    is_reroll = is_letters(words) or words.lower().startswith(("keep ", "reroll "))
    if is_reroll and game.rolls.left:
        return [roll_move(game, letters_to_roll(game.rolls.dice, words))]
    return [box_move(game, words)]


def read_throw(game: GameInProgress, move: Move, rigged: bytes, line: str) -> Throw:
    """Read the line that gives a roll's real dice, as `Session.read_throw` describes."""
    missing = move.dice - len(rigged)
    may_lack_faces = not game.rolls.made and not rigged and is_human(game.table, game.seat)
    call = call_in(line) or (_call_with_points_first(line) if may_lack_faces else None)
    if call and sum(map(str.isdigit, call.number)) == len(LETTERS):
        line = f"{call.number} {call.box}"
    elif call and may_lack_faces:
        return _without_faces(game, call)
    elif call:
        raise DiceError(f"this throw needs its {pluralize(missing, 'face')} first")
    elif line[:1].isalpha() and may_lack_faces:
        raise DiceError(
            "type the five faces, or a box and its points, as in fours 12; yahtzee 0 scratches one"
        )
    line = with_box_marked(line, missing)
    if game.rolls.made and not rigged:
        line = only_new_faces(game.rolls.dice, move.text.removesuffix("="), line)
    return read_faces(line, move, rigged, partial(_follow_ups, game, move))
