"""Turns faces into draws: the random numbers that make a program's dice show those faces.

A draw is a number below 2**31 that lies in its face's sixth of that range, and that leaves
`face - 1` when divided by 6. So any honest way to make a die, by scaling or with `% 6`, shows
the face.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence

DRAW = struct.Struct(">I")
"""A draw as the rig reads it: four bytes, the highest first."""
RANGE = 2**31
_MOST_WASTED = 10
SPARE = 0
"""Stands for a face that is fed only so that the program can waste it."""


def draws_for(faces: Iterable[int], place: float = 0.5) -> Iterator[int]:
    """Yield a draw for each face. `place` says where in the face's sixth, from 0 to 1."""
    for face in faces:
        scaled = int((face - 1 + place) / 6 * RANGE)
        yield scaled - scaled % 6 + face - 1


def with_spares_as(face: int, faces: Iterable[int]) -> list[int]:
    """Return faces that can be fed, with this one in place of each that is spare."""
    return [face if each == SPARE else each for each in faces]


def face_of(draw: int) -> int:
    """Return the face that a draw stands for."""
    return draw % 6 + 1


def other_openings(faces: Sequence[int], drawn: int) -> list[list[int]]:
    """Return what to feed in place of the faces that are due before the first question.

    A `Die` that throws once when it is made wastes a draw. `drawn` is how many draws the program
    made before that question when it was fed `faces`. The likeliest opening comes first.
    """
    extra = drawn - len(faces)
    openings = []
    if extra > 0:
        # All its dice are made first, or some only after the first throw.
        openings.append([*[SPARE] * extra, *faces])
        openings.append([*faces, *[SPARE] * extra])
    if extra == len(faces):
        # Each die is made and then thrown at once, or each throw is followed by an idle draw.
        # Feeding each face twice would do for both, but would hide a program that uses both draws.
        openings.append([fed for face in faces for fed in (SPARE, face)])
        openings.append([fed for face in faces for fed in (face, SPARE)])
    if extra < 0:
        # It was the model that wasted draws.
        openings.append([*faces[-extra:]])
    # The number of throws can depend on the faces, so try from 1 to `drawn` spare faces.
    for wasted in range(1, min(drawn, _MOST_WASTED) + 1):
        openings.append([*[SPARE] * wasted, *faces])
    return [
        opening
        for at, opening in enumerate(openings)
        if opening != list(faces) and opening not in openings[:at]
    ]
