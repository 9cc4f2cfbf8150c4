"""Makes up for the draws that a program wastes before its first question.

A `Die` class often throws once as it is made. That takes a face which was meant for the game, so
such a program is run again with spare faces in the places where it may waste them.
"""

from collections.abc import Iterable, Sequence

_MOST_WASTED = 10
SPARE = 0
"""Stands for a face that is fed only so that the program can waste it."""


def with_spares_as(face: int, faces: Iterable[int]) -> list[int]:
    """Return faces that can be fed, with this one in place of each that is spare."""
    return [face if each == SPARE else each for each in faces]


def other_openings(faces: Sequence[int], drawn: int) -> list[list[int]]:
    """Return what to feed in place of the faces that are due before the first question.

    `drawn` is how many draws the program made before that question when it was fed `faces`. The
    likeliest opening comes first: for the faces 4 5 and three draws, that is SPARE 4 5.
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
