"""A scorecard, its bonuses, and the joker rules."""

from collections.abc import Hashable, Iterable
from functools import cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from diceshell.common.errors import DiceError, check_iterable, join_words
from diceshell.common.numbers import check_count
from diceshell.dice import FACES
from diceshell.yahtzee.boxes import BOXES, FIXED_POINTS, LOWER, UPPER, parse_box, points_of_roll
from diceshell.yahtzee.hands import LETTERS, Dice

JOKER_RULES = {
    "forced": "the official rule: the matching upper box must be used if it is open",
    "free": "any open box may be used",
}
UPPER_GOAL = 63
HIGHEST_UPPER = 105
HIGHEST_SCORE = 1575
UPPER_BONUS = 35
YAHTZEE_BONUS = 100


@cache
def _points_of_every_roll(box: str) -> dict[Dice, int]:
    """Return what each of the 252 different rolls scores in a box, jokers aside."""
    rolls = combinations_with_replacement(FACES, len(LETTERS))
    return {dice: points_of_roll(dice)[box] for dice in rolls}


class Score(NamedTuple):
    """What taking a box brings: its points, and any bonuses earned with them."""

    box: str
    points: int
    upper_bonus: int
    yahtzee_bonus: int

    @property
    def gain(self) -> int:
        """How far the total rises."""
        return self.points + self.upper_bonus + self.yahtzee_bonus


def _listed(points: set[int]) -> str:
    """Write the points that a box can hold, as in `0 or 25`, or `0, or 5 to 30`."""
    if len(points) <= len(FACES):
        return join_words(map(str, sorted(points)))
    usual = f"{min(points - {0})} to {max(points)}"
    return f"0, or {usual}" if 0 in points else usual


class Position(NamedTuple):
    """All of a card that matters to the turns still to come.

    `upper` stops at 63, and `bonus` says that the yahtzee box has 50.
    """

    open: tuple[str, ...] = BOXES
    upper: int = 0
    bonus: bool = False

    def is_joker(self, dice: Dice) -> bool:
        """Whether these dice are five of a kind with the yahtzee box already filled."""
        return len(set(dice)) == 1 and "yahtzee" not in self.open

    def legal_boxes(self, dice: Dice, joker: str) -> tuple[str, ...]:
        """Return the boxes that these dice may go in."""
        if joker == "free" or not self.is_joker(dice):
            return self.open
        own_box = UPPER[dice[0] - 1]
        if own_box in self.open:
            return (own_box,)
        return tuple(box for box in self.open if box in LOWER) or self.open

    def score(self, box: str, dice: Dice) -> Score:
        """Return what a legal box brings."""
        points = points_of_roll(tuple(sorted(dice)))[box]
        is_joker = self.is_joker(dice)
        if is_joker and UPPER[dice[0] - 1] not in self.open:
            points = FIXED_POINTS.get(box, points)
        yahtzee_bonus = YAHTZEE_BONUS if is_joker and self.bonus else 0
        return Score(box, points, self._upper_bonus(box, points), yahtzee_bonus)

    def _upper_bonus(self, box: str, points: int) -> int:
        """Return the upper bonus, if these points are the ones that earn it."""
        reaches_goal = box in UPPER and self.upper < UPPER_GOAL <= self.upper + points
        return UPPER_BONUS if reaches_goal else 0

    def score_without_faces(self, box: str, points: int) -> Score:
        """Return what it brings to write points in a box, if some dice could score them there.

        A joker is refused, since its bonus and its boxes depend on its faces.
        """
        if box not in self.open:
            advice = "; give a further one by its faces" if box == "yahtzee" else ""
            raise DiceError(f"{box} is already filled{advice}")
        points_of = _points_of_every_roll(box)
        fitting = [dice for dice in points_of if points_of[dice] == points]
        if not fitting:
            raise DiceError(f"{box} can hold {_listed(set(points_of.values()))}, but not {points}")
        if all(map(self.is_joker, fitting)):
            raise DiceError(f"{box} {points} is a further Yahtzee; give that by its faces")
        return Score(box, points, self._upper_bonus(box, points), yahtzee_bonus=0)

    def scores(self, dice: Dice, joker: str) -> list[Score]:
        """Return what each legal box would bring."""
        return [self.score(box, dice) for box in self.legal_boxes(dice, joker)]

    def after(self, score: Score) -> "Position":
        """Return the position once `score` is written down."""
        return Position(
            tuple(box for box in self.open if box != score.box),
            min(UPPER_GOAL, self.upper + score.points) if score.box in UPPER else self.upper,
            self.bonus or (score.box == "yahtzee" and score.points > 0),
        )

    def check_box(self, box: str, dice: Dice, joker: str) -> None:
        """Refuse a box that these dice may not go in, and say why."""
        legal = self.legal_boxes(dice, joker)
        if box in legal:
            return
        if box not in self.open:
            raise DiceError(f"{box} is already filled; you can score {join_words(legal)}")
        rule = "its own upper box while that" if legal[0] in UPPER else "a lower box while one"
        raise DiceError(
            f"five of a kind is a forced joker now that yahtzee is filled: it must go in {rule} "
            f"is open, so score {join_words(legal)}"
        )


class Card(NamedTuple):
    """The boxes that a player has taken, in the order taken."""

    scores: tuple[Score, ...] = ()

    @property
    def boxes(self) -> dict[str, int | None]:
        """Each box's points, or None while it is open."""
        return dict.fromkeys(BOXES) | {score.box: score.points for score in self.scores}

    @property
    def upper(self) -> int:
        """The sum of the upper boxes."""
        return sum(score.points for score in self.scores if score.box in UPPER)

    @property
    def upper_bonus(self) -> int:
        """35 once the upper boxes reach 63."""
        return sum(score.upper_bonus for score in self.scores)

    @property
    def yahtzee_bonus(self) -> int:
        """100 for each extra Yahtzee."""
        return sum(score.yahtzee_bonus for score in self.scores)

    @property
    def total(self) -> int:
        """All points and bonuses."""
        return sum(score.gain for score in self.scores)

    @property
    def position(self) -> Position:
        """What matters to the turns still to come."""
        boxes = self.boxes
        still_open = tuple(box for box, points in boxes.items() if points is None)
        return Position(still_open, min(UPPER_GOAL, self.upper), bool(boxes["yahtzee"]))


@cache
def upper_sums(filled: tuple[int, ...]) -> frozenset[int]:
    """Return the sums that the upper boxes of these faces can have together."""
    if not filled:
        return frozenset({0})
    face = filled[0]
    return frozenset(rest + face * count for rest in upper_sums(filled[1:]) for count in range(6))


def checked_position(open_boxes: Iterable[str], upper: int, bonus: bool) -> Position:
    """Return the position, refusing one that no game can reach."""
    named = set(map(parse_box, check_iterable(open_boxes, "the open boxes")))
    if not isinstance(bonus, Hashable) or bonus not in (True, False):
        raise DiceError("bonus must be True or False")
    if not named:
        raise DiceError("a position needs at least one open box")
    if bonus and "yahtzee" in named:
        raise DiceError("the yahtzee box cannot both be open and hold 50; list the open boxes")
    upper = check_count(upper, "the upper points", 0, HIGHEST_UPPER)
    filled = tuple(face for face, box in enumerate(UPPER, 1) if box not in named)
    if upper not in upper_sums(filled):
        boxes = join_words((UPPER[face - 1] for face in filled), "and") if filled else "no box"
        raise DiceError(f"{upper} upper points are impossible with {boxes} filled in that half")
    in_order = tuple(box for box in BOXES if box in named)
    return Position(in_order, min(upper, UPPER_GOAL), bool(bonus))
