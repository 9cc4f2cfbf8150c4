"""Parses what people type when they play the scorecard game with real dice.

A line gives faces, optionally followed by a choice:

    55551    55551 fives    55551 keep 5555

Or it gives a whole turn without faces, as a box and its points. This is named a *call*, as when a
player calls out their score:

    fives 20    ls    yahtzee 0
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

# For example, `fours 12`, `score full house: 25` or `ls`.
_NAME_AND_NUMBER = re.compile(r"(?:score\s+)?(.*[a-z]\.?)[\s,:=]*([0-9][0-9\s,]*)?")
_POINTS = re.compile("[0-9]{1,2}")


class Call(NamedTuple):
    """A box named on a line, with the number typed after it.

    Attributes:
        box: The box's full name, such as "three-of-a-kind".
        number: The digits as typed, or "" if there are none. They are usually points, but five
            digits are faces, as in `ls 26345`.
    """

    box: str
    number: str


def _name_and_number(line: str) -> tuple[str, str]:
    """Split `score full house 25` into `full house` and `25`."""
    line = line.strip().lower()
    parts = _NAME_AND_NUMBER.fullmatch(line)
    if parts is None or parts[1] == "score":
        return line.removeprefix("score "), ""
    return parts[1], parts[2] or ""


def parse_call(line: str) -> Call | None:
    """Parse a line as a box with an optional number, or return None if it is something else.

    `3k 17` gives `Call("three-of-a-kind", "17")`. A line of only digits is never a call, although
    `3` is also a name for the threes box.
    """
    name, number = _name_and_number(line)
    box = box_named(name)
    return Call(box, number) if box and not line.replace(" ", "").isdigit() else None


def roll_move(game: GameInProgress, letters: str) -> Move:
    """Return the move that rolls the dice with these letters, and its question for real dice."""
    lying = f" (from {digits(game.rolls.dice)})" if game.rolls.made else ""
    question = f"Faces of {' '.join(letters)} for {game.table.names[game.seat]}{lying}: "
    return Move(f"{letters}=", dice=len(letters), question=question)


def box_move(game: GameInProgress, line: str) -> Move:
    """Parse a line such as `fh` or `full house 25` as the move that scores the current dice.

    Raises:
        DiceError: If the box is not legal, or the line gives points that the dice do not score.
    """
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
    """Return a call's points. They may be left out for a box with fixed points, such as `ls`."""
    if not call.number and call.box in FIXED_POINTS:
        return FIXED_POINTS[call.box]
    if not _POINTS.fullmatch(call.number):
        example = 3 * (UPPER.index(call.box) + 1) if call.box in UPPER else 20
        example = FIXED_POINTS.get(call.box, example)
        raise DiceError(f"give the points, as in {call.box} {example}, or else all five faces")
    return int(call.number)


def _without_faces(game: GameInProgress, call: Call) -> Throw:
    """Return the `Throw` for a whole turn that is given only by its box and its points."""
    move = turn_without_faces(call.box, points_called(call))
    game.after(move)  # This refuses a filled box, and points that the box cannot hold.
    return Throw(typed=True, whole_turn=Move(move))


def _call_with_points_first(line: str) -> Call | None:
    """Parse a call with its points first, such as `18 sixes`, or return None if it is not one.

    Raises:
        DiceError: If the number could also be a count of dice, as in `3 sixes`.
    """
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
    """Insert `score` before a box name that starts with a lone digit, so it is not read as a face.

    `33326 3 of a kind` becomes `33326 score 3 of a kind`, and the last 3 in `33326 3` is marked in
    the same way. Doubtful lines are returned unchanged: `3 3 3 2 6 3` may have one face too many,
    and `6666 5` may be all five dice.

    `missing` is the number of faces that the roll needs.
    """
    leading, rest = split_faces(line)
    *faces, last = leading.replace(",", " ").split() or [""]
    count = len("".join(faces))
    name = f"{last} {rest}"
    if len(last) != 1 or count not in (missing, len(LETTERS)):
        return line
    stands_apart = count > len(faces) and count + 1 != len(LETTERS)
    is_box = parse_call(name) is not None if rest else stands_apart
    return f"{''.join(faces)} score {name}" if is_box else line


def _follow_ups(
    game: GameInProgress, move: Move, faces: Sequence[int], more_faces: Sequence[int], words: str
) -> list[Move]:
    """Return the choice typed after a roll's faces, as a list of one move or none.

    Args:
        game: The game before the roll.
        move: The roll.
        faces: The faces of that roll.
        more_faces: Any extra faces. If there are some, the result is empty, and `read_faces`
            reports the wrong number of faces.
        words: The text after the faces: a box such as `ls`, or a reroll such as `keep 666`.
    """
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
    """Parse the line typed when the shell asks for the faces of real dice.

    A turn without faces is accepted only from a human, and only in place of the first roll.

    Args:
        game: The game before the roll.
        move: The roll that needs faces.
        rigged: The roll's first faces, if they were rigged. The line gives only the others.
        line: What was typed, such as `26345`, `26345 ls`, `ls 26345` or `fours 12`.

    Raises:
        DiceError: Unless everything on the line is legal.
    """
    missing = move.dice - len(rigged)
    may_lack_faces = not game.rolls.made and not rigged and is_human(game.table, game.seat)
    call = parse_call(line) or (_call_with_points_first(line) if may_lack_faces else None)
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
