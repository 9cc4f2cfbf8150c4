"""Looks back over a scorecard game: what each human's choices cost, and what was luck."""

from typing import NamedTuple

from diceshell.yahtzee.card import Position
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.rolls import Choice
from diceshell.yahtzee.solver.coach import points_to_come
from diceshell.yahtzee.solver.keeps import usual_letters


class Mistake(NamedTuple):
    """A choice that lost expected points, and the game just before it."""

    game: GameInProgress
    played: Choice
    best: Choice
    cost: float

    @property
    def kind(self) -> str:
        """Which sort it is: the wrong `keep` or `box`, or a `stop` or a `reroll` that was wrong."""
        if self.played.box:
            return "box" if self.best.box else "stop"
        return "reroll" if self.best.box else "keep"


class Review(NamedTuple):
    """One human's game. `expected` is the final score once the game is over."""

    name: str
    optimal_mean: float
    expected: float
    mistakes: tuple[Mistake, ...]
    turns_without_faces: int

    @property
    def choices(self) -> float:
        """The expected points that the choices gained: never above 0."""
        # A bare minus sign would give the integer 0 when there is no mistake.
        return 0.0 - sum(mistake.cost for mistake in self.mistakes)

    @property
    def luck(self) -> float | None:
        """The rest of the distance from the optimal mean. It is known only if all dice are."""
        if self.turns_without_faces:
            return None
        return self.expected - self.optimal_mean - self.choices


def as_ranked(game: GameInProgress, choice: Choice) -> Choice:
    """Return a choice in the one spelling under which it is ranked."""
    return choice if choice.box else Choice(letters=usual_letters(game.rolls.dice, choice.letters))


def judge(game: GameInProgress, played: Choice, real_dice: bool = False) -> Mistake | None:
    """Return what is wrong with making a legal choice in this game, if anything.

    With `real_dice`, people often type only their final dice. So in a turn that shows no reroll,
    only the choice of the box is judged.
    """
    if real_dice and played.box and len(game.rolls.made) == 1:
        game = game.without_rerolls()
    ranked = game.ranked_moves()
    best, best_value = ranked[0]
    cost = best_value - dict(ranked)[as_ranked(game, played)]
    return Mistake(game, played, best, cost) if cost else None


def _choice_between(before: GameInProgress, after: GameInProgress) -> Choice:
    """Return the choice that led from one game to the next."""
    if after.rolls.made:
        return Choice(letters=after.rolls.made[-1].letters)
    return Choice(after.turns[-1].score.box)


def _mistakes_by_seat(game: GameInProgress, real_dice: bool) -> dict[int, list[Mistake]]:
    """Play the game's moves again, and return each human's mistakes."""
    mistakes: dict[int, list[Mistake]] = {
        seat: [] for seat, strategy in enumerate(game.table.strategies) if strategy == "human"
    }
    before = GameInProgress.start(game.table)
    for move in game.moves:
        after = before.after(move)
        if before.awaits_human:
            mistake = judge(before, _choice_between(before, after), real_dice)
            if mistake:
                mistakes[before.seat].append(mistake)
        before = after
    return mistakes


def _expected_score(game: GameInProgress, seat: int) -> float:
    """Return a seat's mean final score, if it plays its best from here on."""
    card = game.cards[seat]
    if seat == game.seat and game.rolls.made:
        _, to_come = game.ranked_moves()[0]
    else:
        to_come = points_to_come(game.table.joker, card.position)
    return card.total + to_come


def review_game(game: GameInProgress, real_dice: bool) -> list[Review]:
    """Review every human of a game, finished or not. `real_dice` is as for `judge`."""
    mean = points_to_come(game.table.joker, Position())
    return [
        Review(
            game.table.names[seat],
            mean,
            _expected_score(game, seat),
            tuple(mistakes),
            sum(turn.seat == seat and not turn.rolls.made for turn in game.turns),
        )
        for seat, mistakes in _mistakes_by_seat(game, real_dice).items()
    ]
