"""Shows the line to type to someone who enters real dice as on a paper card: `sixes 18`."""

from itertools import combinations_with_replacement

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.dice import FACES
from diceshell.render.layout import digits
from diceshell.yahtzee.boxes import SHORT_NAMES, box_named, box_points
from diceshell.yahtzee.hands import LETTERS

# Points have at most two digits, so more digits than that are meant as faces.
_MOST_DIGITS_OF_POINTS = 2


def _dice_that_score(box: str, points: str) -> str:
    """Return five faces that bring these points in a box, or else its highest points."""
    rolls = list(combinations_with_replacement(reversed(FACES), len(LETTERS)))
    fitting = [dice for dice in rolls if str(box_points(box, dice)) == points]
    return digits(max(fitting or rolls, key=lambda dice: (box_points(box, dice), len(set(dice)))))


def refuse_box_without_faces(answer: str, missing: int) -> None:
    """Refuse a line that names a box, unless it starts with the `missing` faces."""
    words = answer.lower().replace(",", " ").split()
    number = "".join(word for word in words if word.isdigit())
    box = box_named(" ".join(word for word in words if not word.isdigit() and word != "score"))
    has_faces_first = len(number) == missing and "".join(words).startswith(number)
    if box is None or has_faces_first:
        return
    if len(number) > _MOST_DIGITS_OF_POINTS and not number.strip(digits(FACES)):
        example = number.ljust(missing, "2")
    else:
        example = _dice_that_score(box, number)
    raise DiceError(
        f"type the {pluralize(missing, 'face')} of the dice first, and then the box, "
        f"as in {example[:missing]} {SHORT_NAMES.get(box, box)}"
    )
