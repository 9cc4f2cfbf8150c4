"""What each way to end a turn is worth, for many positions at once.

This is `card` in NumPy. A position is one number, a state: 128 times a bit for each open box,
plus 64 if the yahtzee box holds 50, plus the upper points. `future` gives each state's mean
points still to come.
"""

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import FACES
from diceshell.yahtzee.boxes import BOXES, FIXED_POINTS, UPPER, box_points
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, YAHTZEE_BONUS, Position
from diceshell.yahtzee.keeps import ROLLS, ROW, Indices, Values

BONUS_BIT = 64
BOX_BITS = 128 << np.arange(len(BOXES))
STATES = 128 << len(BOXES)
YAHTZEE = BOXES.index("yahtzee")
FIVE_ALIKE = np.array([ROW[(face,) * 5] for face in FACES])

POINTS = np.array([[box_points(box, roll) for roll in ROLLS] for box in BOXES])
"""By box and roll."""
JOKER_POINTS = np.array(
    [[FIXED_POINTS.get(box, box_points(box, (face,) * 5)) for face in FACES] for box in BOXES]
)
"""By box and face, where full house and the straights score in full."""

# An outcome is a box with some points in it. There are only half as many as there are rolls.
_OUTCOMES = sorted({(box, points) for box, row in enumerate(POINTS.tolist()) for points in row})
_BOX_OF, _POINTS_OF = (np.array(column) for column in zip(*_OUTCOMES, strict=True))
_UPPER_OUTCOMES = int((len(UPPER) > _BOX_OF).sum())


def _outcomes(points: Indices) -> Indices:
    """Turn a table of points by box into one of outcomes."""
    return np.array(
        [[_OUTCOMES.index((box, n)) for n in row] for box, row in enumerate(points.tolist())]
    )


OUTCOME, _JOKER_OUTCOME = _outcomes(POINTS), _outcomes(JOKER_POINTS)
# Within each of these groups of boxes, many rolls score alike, and are valued together.
_GROUPS = [
    np.unique(OUTCOME[boxes], axis=1, return_inverse=True)
    for boxes in (slice(0, 3), slice(3, 6), slice(6, None))
]
# Outside the upper half, only the box and whether it is a Yahtzee decide the next state.
_LOWER_MOVES, _LOWER_MOVE_OF = np.unique(
    (BONUS_BIT * ((_BOX_OF == YAHTZEE) & (_POINTS_OF > 0)) - BOX_BITS[_BOX_OF])[_UPPER_OUTCOMES:],
    return_inverse=True,
)


def state_of(position: Position) -> int:
    """Return a position's number."""
    boxes = sum(int(BOX_BITS[BOXES.index(box)]) for box in position.open)
    return boxes + (BONUS_BIT if position.bonus else 0) + position.upper


def is_open(states: Indices) -> NDArray[np.bool_]:
    """Return, by box and state, whether the box is open."""
    open_boxes: NDArray[np.bool_] = states & BOX_BITS[:, None] != 0
    return open_boxes


def outcome_values(states: Indices, future: Values) -> Values:
    """Return each outcome's points, bonus and future; minus infinity where the box is filled."""
    by_outcome = np.empty((len(_OUTCOMES), len(states)))
    upper, lower = by_outcome[:_UPPER_OUTCOMES], by_outcome[_UPPER_OUTCOMES:]
    lacking = UPPER_GOAL - states % BONUS_BIT
    counted = np.minimum(_POINTS_OF[:_UPPER_OUTCOMES, None], lacking)
    # A filled box leads to no real state; "wrap" fetches something, which is masked below.
    future.take(
        states - BOX_BITS[_BOX_OF[:_UPPER_OUTCOMES], None] + counted, out=upper, mode="wrap"
    )
    upper += UPPER_BONUS * ((counted == lacking) & (lacking > 0))
    lower[:] = future.take(states + _LOWER_MOVES[:, None], mode="wrap")[_LOWER_MOVE_OF]
    by_outcome += _POINTS_OF[:, None]
    by_outcome += np.where(is_open(states), 0, -np.inf)[_BOX_OF]
    return by_outcome


def five_alike_values(by_outcome: Values, states: Indices, joker: str) -> Values:
    """Return the worth of five of a kind by box, face and state, under the joker rule."""
    open_boxes = is_open(states)
    is_joker = ~open_boxes[YAHTZEE]
    own_open = open_boxes[: len(UPPER)]
    values = np.where(
        is_joker & ~own_open, by_outcome[_JOKER_OUTCOME], by_outcome[OUTCOME[:, FIVE_ALIKE]]
    )
    values += YAHTZEE_BONUS * (states & BONUS_BIT != 0)
    if joker == "forced":
        other_upper = ~np.eye(len(UPPER), dtype=bool)[:, :, None]
        lower_open = open_boxes[len(UPPER) :].any(axis=0)
        barred = is_joker & (own_open | lower_open) & other_upper
        np.copyto(values[: len(UPPER)], -np.inf, where=barred)
        np.copyto(values[len(UPPER) :], -np.inf, where=is_joker & own_open)
    return values


def best_box_values(by_outcome: Values, five_alike: Values) -> Values:
    """Return each roll's worth in its best legal box."""
    first, *others = (
        by_outcome.take(outcomes, axis=0).max(axis=0).take(pattern.ravel(), axis=0)
        for outcomes, pattern in _GROUPS
    )
    for other in others:
        np.maximum(first, other, out=first)
    first[FIVE_ALIKE] = five_alike.max(axis=0)
    best: Values = first
    return best


def final_values(states: Indices, future: Values, joker: str) -> Values:
    """Return what each roll is worth when it must be scored."""
    by_outcome = outcome_values(states, future)
    return best_box_values(by_outcome, five_alike_values(by_outcome, states, joker))
