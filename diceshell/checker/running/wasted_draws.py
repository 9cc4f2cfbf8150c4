"""Allows for the draws that a program wastes before its first question.

A `Die` class often rolls once in its constructor, and never shows the result. That uses up a face
which was meant for the game. Such a program is therefore run again, with spare faces inserted where
it may be wasting them. The faces fed before the first question are called the *opening*.
"""

from collections.abc import Iterable, Sequence

_MOST_WASTED = 10
SPARE = 0
"""Stands for a face that is fed only so that the program can waste it."""


def with_spares_as(face: int, faces: Iterable[int]) -> list[int]:
    """Return `faces` with every SPARE replaced by `face`, ready to feed to the rig."""
    return [face if each == SPARE else each for each in faces]


def other_openings(faces: Sequence[int], drawn: int) -> list[list[int]]:
    """Return other openings to try when a program did not show the faces that it was fed.

    For the faces 4 5 and a program that made three draws, the result is:

        SPARE 4 5
        4 5 SPARE
        SPARE SPARE 4 5
        SPARE SPARE SPARE 4 5

    Args:
        faces: The faces that the program should show before its first question.
        drawn: How many draws it made before that question when it was fed `faces`.

    Returns:
        The openings, the likeliest first, without duplicates or `faces` itself.
    """
    extra = drawn - len(faces)
    openings = []
    if extra > 0:
        # The extra draws may all come before the real throws, or all after them.
        openings.append([*[SPARE] * extra, *faces])
        openings.append([*faces, *[SPARE] * extra])
    if extra == len(faces):
        # Each die is made and then thrown at once, or each throw is followed by an idle draw.
        # Feeding each face twice would do for both, but would hide a program that uses both draws.
        openings.append([fed for face in faces for fed in (SPARE, face)])
        openings.append([fed for face in faces for fed in (face, SPARE)])
    if extra < 0:
        # The model solution wasted draws and this program does not, so drop the first faces.
        openings.append([*faces[-extra:]])
    # The number of throws can depend on the faces, so try from 1 to `drawn` spare faces.
    for wasted in range(1, min(drawn, _MOST_WASTED) + 1):
        openings.append([*[SPARE] * wasted, *faces])
    return [
        opening
        for at, opening in enumerate(openings)
        if opening != list(faces) and opening not in openings[:at]
    ]
