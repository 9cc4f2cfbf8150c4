"""Where the dice of one move come from: the rigged faces first, then the seed or real dice."""

from itertools import islice
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.dice import Faces, parse_faces
from diceshell.shell.core.context import Context
from diceshell.shell.core.session import Move


class Throw(NamedTuple):
    """The faces of a move, and those among them that came off the rigged queue."""

    faces: tuple[int, ...]
    rigged: bytes


def throw_dice(context: Context, move: Move, seeded: Faces, thrown: int) -> Throw:
    """Throw a move's dice, in a turn that has already used `thrown` of its `seeded` faces."""
    rigged = context.state.dice.rigged[: move.dice]
    missing = move.dice - len(rigged)

    def parse(answer: str) -> tuple[int, ...]:
        faces = parse_faces(answer)
        if len(faces) != missing:
            raise DiceError(f"type {pluralize(missing, 'face')} from 1 to 6, not {len(faces)}")
        return faces

    if not missing:
        return Throw(tuple(rigged), rigged)
    if context.state.settings.dice == "manual":
        rest = context.ask(move.question + "".join(f"{face} " for face in rigged), parse)
    else:
        rest = tuple(islice(seeded, thrown + len(rigged), thrown + move.dice))
    return Throw((*rigged, *rest), rigged)
