"""Turns faces into draws: the random numbers that make a program's dice show those faces.

A draw is a number below 2**31 that lies in its face's sixth of that range, and that leaves
`face - 1` when divided by 6. So any honest way to make a die, by scaling or with `% 6`, shows
the face.
"""

import struct
from collections.abc import Iterable, Iterator

DRAW = struct.Struct(">I")
"""A draw as the rig reads it: four bytes, the highest first."""
RANGE = 2**31


def draws_for(faces: Iterable[int], place: float = 0.5) -> Iterator[int]:
    """Yield a draw for each face. `place` says where in the face's sixth, from 0 to 1."""
    for face in faces:
        scaled = int((face - 1 + place) / 6 * RANGE)
        yield scaled - scaled % 6 + face - 1


def face_of(draw: int) -> int:
    """Return the face that a draw stands for."""
    return draw % 6 + 1
