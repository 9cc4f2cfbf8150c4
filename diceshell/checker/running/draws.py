"""Turns faces into draws: the random numbers that make a program's dice show those faces.

Programs make a die from a random number in two ways: by scaling it, or with `% 6`. A draw is chosen
to work for both. It is a number below 2**31 that lies in its face's sixth of that range, and that
leaves `face - 1` when divided by 6. For example, the draw for a 4 is 1252698795:

    int(1252698795 / 2**31 * 6) + 1 == 4
    1252698795 % 6 + 1 == 4
"""

import struct
from collections.abc import Iterable, Iterator

DRAW = struct.Struct(">I")
"""The format of a draw in the rig's pipe: four bytes, big-endian."""
RANGE = 2**31


def draws_for(faces: Iterable[int], place: float = 0.5) -> Iterator[int]:
    """Yield a draw for each face.

    `place` says where the draw lies within the face's sixth of the range: near 0 for the bottom,
    0.5 for the middle, and near 1 for the top.
    """
    for face in faces:
        scaled = int((face - 1 + place) / 6 * RANGE)
        yield scaled - scaled % 6 + face - 1


def face_of(draw: int) -> int:
    """Return the face that a draw stands for."""
    return draw % 6 + 1
