"""What each way to end a turn is worth, for many positions at once.

This is `yahtzee.card` in NumPy, with a column for each position. It uses three words:

A *state* is a position as one number: a bit for each open box, from 128 for the ones upwards,
plus 64 if the yahtzee box has 50, plus the upper points, which stop at 63. With only the ones
and the twos open, 50 in the yahtzee box and 40 upper points, it is 128 + 256 + 64 + 40 = 488.

An *outcome* is a box with some points in it, such as 12 in the fours. There are only half as many
outcomes as there are rolls, so each is valued once, and the rolls look their values up.

The *future* is an array of each state's mean points still to come.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from diceshell.dice import FACES
from diceshell.yahtzee.boxes import BOXES, FIXED_POINTS, UPPER, points_of_roll
from diceshell.yahtzee.card import UPPER_BONUS, UPPER_GOAL, YAHTZEE_BONUS, Position
from diceshell.yahtzee.solver.keeps import ALL_ROLLS, ROW, Indices, Values

BONUS_BIT = 64
"""Set while the yahtzee box has 50. Below it, `state % BONUS_BIT` is the upper points."""
BOX_BITS = 128 << np.arange(len(BOXES))
"""BOX_BITS[box] is set while the box is open."""
STATES = 128 << len(BOXES)
YAHTZEE = BOXES.index("yahtzee")

FIVE_ALIKE = np.array([ROW[(face,) * 5] for face in FACES])
"""FIVE_ALIKE[face - 1] is the roll in which all five dice show that face."""
ALIKE_FACE = np.array([roll[0] - 1 if len(set(roll)) == 1 else -1 for roll in ALL_ROLLS])
"""ALIKE_FACE[roll] is the face, counted from 0, that all five dice show; or -1 if they differ."""

_POINTS = np.array([[points_of_roll(roll)[box] for roll in ALL_ROLLS] for box in BOXES])
"""_POINTS[box, roll] is what the roll scores there."""
_JOKER_POINTS = np.array(
    [[FIXED_POINTS.get(box, points_of_roll((face,) * 5)[box]) for face in FACES] for box in BOXES]
)
"""_JOKER_POINTS[box, face - 1] is for five alike, when full house and straights score in full."""

_OUTCOMES = sorted({(box, points) for box, row in enumerate(_POINTS.tolist()) for points in row})
_BOX_OF = np.array([box for box, _ in _OUTCOMES])
_POINTS_OF = np.array([points for _, points in _OUTCOMES])
_UPPER_OUTCOMES = sum(box < len(UPPER) for box, _ in _OUTCOMES)
"""How many outcomes lie in the upper boxes. They come first."""


def _as_outcomes(points_by_box: Indices) -> Indices:
    """Return a table with a row for each box, with its points replaced by their outcomes."""
    rows = enumerate(points_by_box.tolist())
    return np.array([[_OUTCOMES.index((box, points)) for points in row] for box, row in rows])


OUTCOME = _as_outcomes(_POINTS)
"""OUTCOME[box, roll] is the outcome of scoring the roll there."""
_JOKER_OUTCOME = _as_outcomes(_JOKER_POINTS)
IS_FIVE_ALIKE_OUTCOME = np.isin(np.arange(len(_OUTCOMES)), [_JOKER_OUTCOME, OUTCOME[:, FIVE_ALIKE]])
"""IS_FIVE_ALIKE_OUTCOME[outcome] is whether five of a kind can lead to it."""

# Within a group of boxes, many rolls score alike: in the ones to threes, 12444 does as 12566 does.
# Each group is a pair: its different patterns of outcomes, and which pattern each roll has.
_BOX_GROUPS = [
    np.unique(OUTCOME[boxes], axis=1, return_inverse=True)
    for boxes in (slice(0, 3), slice(3, 6), slice(6, None))
]


def _lower_changes() -> tuple[Indices, Indices]:
    """Return the different amounts that lower outcomes add to a state, and which each one adds.

    There are only eight: each of the seven boxes clears its bit, and a Yahtzee also adds 64.
    """
    holds_fifty = (_BOX_OF == YAHTZEE) & (_POINTS_OF > 0)
    changes = BONUS_BIT * holds_fifty - BOX_BITS[_BOX_OF]
    return np.unique(changes[_UPPER_OUTCOMES:], return_inverse=True)


_LOWER_CHANGES, _LOWER_CHANGE_OF = _lower_changes()
_BIT_OF = dict(zip(BOXES, BOX_BITS.tolist(), strict=True))


def state_of(position: Position) -> int:
    """Return a position's state."""
    boxes = sum(_BIT_OF[box] for box in position.open)
    return boxes + (BONUS_BIT if position.bonus else 0) + position.upper


def open_count(state: int) -> int:
    """Return how many boxes are open."""
    return (state // int(BOX_BITS[0])).bit_count()


def are_open(states: Indices) -> NDArray[np.bool_]:
    """Return a table: table[box, column] is whether the box is open in that column's state."""
    open_boxes: NDArray[np.bool_] = (states & BOX_BITS[:, None]) != 0
    return open_boxes


def simplified(states: Indices) -> Indices:
    """Count an upper bonus that is out of reach as already won: the future is the same."""
    most_to_come = sum(np.where(states & BOX_BITS[face - 1], 5 * face, 0) for face in FACES)
    is_hopeless = states % BONUS_BIT + most_to_come < UPPER_GOAL
    # 63 is 0b111111, so the `|` makes any upper points 63.
    return np.where(is_hopeless, states | UPPER_GOAL, states)


def _write_down(states: Indices, boxes: Indices, points: Indices) -> tuple[Indices, Indices]:
    """Return the states after writing points in boxes, and the gains with any upper bonus."""
    lacking = UPPER_GOAL - states % BONUS_BIT
    counted = np.where(boxes < len(UPPER), np.minimum(points, lacking), 0)
    holds_fifty = np.where((boxes == YAHTZEE) & (points > 0), BONUS_BIT, 0)
    gains = points + np.where((counted == lacking) & (lacking > 0), UPPER_BONUS, 0)
    return states - BOX_BITS[boxes] + counted + holds_fifty, gains


def outcome_steps(states: Indices) -> tuple[Indices, Indices, NDArray[np.bool_]]:
    """Return three tables by outcome and state: the next state, the gain, and if it is open."""
    following, gains = _write_down(states, _BOX_OF[:, None], _POINTS_OF[:, None])
    return following, gains, are_open(states)[_BOX_OF]


class Scored(NamedTuple):
    """The result of scoring rolls. `gains` are the `points` with their bonuses."""

    states: Indices
    points: Indices
    gains: Indices
    is_extra_yahtzee: NDArray[np.bool_]


def score_rolls(states: Indices, boxes: Indices, rolls: Indices) -> Scored:
    """Score each roll in its box, which must be legal."""
    faces = ALIKE_FACE[rolls]
    is_joker = (faces >= 0) & ((states & BOX_BITS[YAHTZEE]) == 0)
    # A face counted from 0 is also the number of its own upper box.
    in_full = is_joker & ((states & BOX_BITS[faces]) == 0)
    points = np.where(in_full, _JOKER_POINTS[boxes, faces], _POINTS[boxes, rolls])
    following, gains = _write_down(states, boxes, points)
    is_extra = is_joker & ((states & BONUS_BIT) != 0)
    return Scored(following, points, gains + np.where(is_extra, YAHTZEE_BONUS, 0), is_extra)


def outcome_values(states: Indices, future: Values) -> Values:
    """Return a table by outcome and state: the points, any upper bonus, and the future after it.

    It is minus infinity where the box is filled. The rules are those of `_write_down`, worked
    in place, because the solver spends much of its time here.
    """
    by_outcome = np.empty((len(_OUTCOMES), len(states)))
    upper = by_outcome[:_UPPER_OUTCOMES]
    lower = by_outcome[_UPPER_OUTCOMES:]

    lacking = UPPER_GOAL - states % BONUS_BIT
    counted = np.minimum(_POINTS_OF[:_UPPER_OUTCOMES, None], lacking)
    upper_bits = BOX_BITS[_BOX_OF[:_UPPER_OUTCOMES], None]
    # A filled box leads to no real state; "wrap" fetches something, which is masked below.
    future.take(states - upper_bits + counted, out=upper, mode="wrap")
    upper += UPPER_BONUS * ((counted == lacking) & (lacking > 0))

    lower[:] = future.take(states + _LOWER_CHANGES[:, None], mode="wrap")[_LOWER_CHANGE_OF]

    by_outcome += _POINTS_OF[:, None]
    by_outcome += np.where(are_open(states), 0, -np.inf)[_BOX_OF]
    return by_outcome


def legal_five_alike(by_outcome: Values, states: Indices, joker: str) -> Values:
    """Return a table: table[box, face - 1, column] is the worth of five of a kind in that box.

    It is minus infinity where the box is filled, or the joker rule forbids it.
    """
    open_boxes = are_open(states)
    is_joker = ~open_boxes[YAHTZEE]
    own_open = open_boxes[: len(UPPER)]
    values = np.where(
        is_joker & ~own_open, by_outcome[_JOKER_OUTCOME], by_outcome[OUTCOME[:, FIVE_ALIKE]]
    )
    if joker == "forced":
        # A joker must go in its own upper box, or else in a lower box, or else in any upper one.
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
    by_group: list[Values] = [
        by_outcome.take(patterns, axis=0).max(axis=0).take(pattern_of_roll.ravel(), axis=0)
        for patterns, pattern_of_roll in _BOX_GROUPS
    ]
    best, *others = by_group
    for other in others:
        np.maximum(best, other, out=best)
    best[FIVE_ALIKE] = five_alike.max(axis=0)
    return best


def final_values(states: Indices, future: Values, joker: str) -> Values:
    """Return what each roll is worth when it must be scored."""
    by_outcome = outcome_values(states, future)
    return best_box_values(by_outcome, five_alike_values(by_outcome, states, joker))
