"""What each way to end a turn is worth, for many positions at once.

This is `card` in NumPy. A position is one number, a state: 128 times a bit for each open box,
plus 64 if the yahtzee box holds 50, plus the upper points. `future` gives each state's mean
points still to come.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import FACES
from diceshell.yahtzee.boxes import BOXES, FIXED_POINTS, UPPER, box_points
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, YAHTZEE_BONUS, Position
from diceshell.yahtzee.solver.keeps import ROLLS, ROW, Indices, Values

BONUS_BIT = 64
BOX_BITS = 128 << np.arange(len(BOXES))
STATES = 128 << len(BOXES)
YAHTZEE = BOXES.index("yahtzee")
FIVE_ALIKE = np.array([ROW[(face,) * 5] for face in FACES])
ALIKE_FACE = np.array([roll[0] - 1 if len(set(roll)) == 1 else -1 for roll in ROLLS])
"""By roll: which face, counted from 0, all five show; or -1."""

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
IS_FIVE_ALIKE_OUTCOME = np.isin(np.arange(len(_OUTCOMES)), [_JOKER_OUTCOME, OUTCOME[:, FIVE_ALIKE]])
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


def open_count(state: int) -> int:
    """Return how many boxes are open."""
    return (state // int(BOX_BITS[0])).bit_count()


def simplified(states: Indices) -> Indices:
    """Count an upper bonus that is out of reach as already won: the future is the same."""
    most_upper = sum(np.where(states & BOX_BITS[face - 1], 5 * face, 0) for face in FACES)
    return np.where(states % BONUS_BIT + most_upper < UPPER_GOAL, states | UPPER_GOAL, states)


def _write_down(states: Indices, boxes: Indices, points: Indices) -> tuple[Indices, Indices]:
    """Return the states after writing points in boxes, and the gains with any upper bonus."""
    lacking = UPPER_GOAL - states % BONUS_BIT
    counted = np.where(boxes < len(UPPER), np.minimum(points, lacking), 0)
    holds_fifty = np.where((boxes == YAHTZEE) & (points > 0), BONUS_BIT, 0)
    gains = points + np.where((counted == lacking) & (lacking > 0), UPPER_BONUS, 0)
    return states - BOX_BITS[boxes] + counted + holds_fifty, gains


def outcome_steps(states: Indices) -> tuple[Indices, Indices, NDArray[np.bool_]]:
    """Return, by outcome and state, the next state, the gain, and whether the box is open."""
    return *_write_down(states, _BOX_OF[:, None], _POINTS_OF[:, None]), is_open(states)[_BOX_OF]


class Scored(NamedTuple):
    """The result of scoring rolls. `gains` are the `points` with their bonuses."""

    states: Indices
    points: Indices
    gains: Indices
    is_extra_yahtzee: NDArray[np.bool_]


def score_rolls(states: Indices, boxes: Indices, rolls: Indices) -> Scored:
    """Score each roll in its box, which must be legal."""
    faces = ALIKE_FACE[rolls]
    is_joker = (faces >= 0) & (states & BOX_BITS[YAHTZEE] == 0)
    in_full = is_joker & (states & BOX_BITS[faces] == 0)
    points = np.where(in_full, JOKER_POINTS[boxes, faces], POINTS[boxes, rolls])
    following, gains = _write_down(states, boxes, points)
    is_extra = is_joker & (states & BONUS_BIT != 0)
    return Scored(following, points, gains + np.where(is_extra, YAHTZEE_BONUS, 0), is_extra)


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


def legal_five_alike(by_outcome: Values, states: Indices, joker: str) -> Values:
    """Return the worth of five of a kind by box, face and state, under the joker rule."""
    open_boxes = is_open(states)
    is_joker = ~open_boxes[YAHTZEE]
    own_open = open_boxes[: len(UPPER)]
    values = np.where(
        is_joker & ~own_open, by_outcome[_JOKER_OUTCOME], by_outcome[OUTCOME[:, FIVE_ALIKE]]
    )
    if joker == "forced":
        other_upper = ~np.eye(len(UPPER), dtype=bool)[:, :, None]
        lower_open = open_boxes[len(UPPER) :].any(axis=0)
        barred = is_joker & (own_open | lower_open) & other_upper
        np.copyto(values[: len(UPPER)], -np.inf, where=barred)
        np.copyto(values[len(UPPER) :], -np.inf, where=is_joker & own_open)
    return values


def five_alike_values(by_outcome: Values, states: Indices, joker: str) -> Values:
    """Return `legal_five_alike` with the bonus for an extra Yahtzee added."""
    values = legal_five_alike(by_outcome, states, joker)
    values += np.where(states & BONUS_BIT, YAHTZEE_BONUS, 0)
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
