"""Works out why a scorecard choice was a mistake, and whether it was the best for winning."""

from collections import defaultdict
from functools import lru_cache
from math import fsum
from typing import NamedTuple

from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import UPPER_GOAL, Position, Score
from diceshell.yahtzee.exact.answers import Option
from diceshell.yahtzee.exact.chances import Standing, standings_of, win_hint
from diceshell.yahtzee.exact.final_scores import score_chances
from diceshell.yahtzee.exact.review import Mistake, as_ranked
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import kept_dice
from diceshell.yahtzee.rolls import Choice
from diceshell.yahtzee.solver.coach import points_to_come
from diceshell.yahtzee.solver.for_mean import solution_without_upper_bonus
from diceshell.yahtzee.solver.turn_values import state_of

_ROUNDS_PLAYED_TO_WIN = 3


class Parts(NamedTuple):
    """Mean points, in parts. `this_turn` and `later` add up to the whole.

    Attributes:
        this_turn: The points of the turn in hand, bonuses included.
        later: What the rest of the card is worth.
        upper_bonus: How much of the whole there would not be without the upper bonus.
    """

    this_turn: float
    later: float
    upper_bonus: float


def _endings(game: GameInProgress, choice: Choice) -> dict[Score, float]:
    """Return the chance of each score that a choice leads to, with best play after it."""
    position = game.cards[game.seat].position
    dice = game.rolls.dice
    if choice.box:
        return {position.score(choice.box, dice): 1.0}
    kept = kept_dice(dice, choice.letters)
    return score_chances(position, kept, game.rolls.left - 1, game.table.joker)


def _bonus_worth(position: Position, joker: str) -> float:
    """Return how much the upper bonus adds to the points to come."""
    as_if_earned = state_of(position._replace(upper=UPPER_GOAL))
    without_it = float(solution_without_upper_bonus(joker)[as_if_earned])
    return points_to_come(joker, position) - without_it


def _worth(game: GameInProgress, choice: Choice) -> Parts:
    """Return the mean points to come after a choice."""
    position = game.cards[game.seat].position
    joker = game.table.joker
    this_turn, later, upper_bonus = [], [], []
    for score, chance in _endings(game, choice).items():
        after = position.after(score)
        this_turn.append(chance * score.gain)
        later.append(chance * points_to_come(joker, after))
        upper_bonus.append(chance * (score.upper_bonus + _bonus_worth(after, joker)))
    return Parts(fsum(this_turn), fsum(later), fsum(upper_bonus))


def cost_in_parts(mistake: Mistake) -> Parts:
    """Return what a mistake gave up. A part is negative where the mistake gained."""
    best = _worth(mistake.game, mistake.best)
    played = _worth(mistake.game, mistake.played)
    return Parts(*(of_best - of_played for of_best, of_played in zip(best, played, strict=True)))


def box_aimed_at(game: GameInProgress, choice: Choice) -> str:
    """Return the box that gives a reroll most of its value, or "" if no one box does.

    The value is what the reroll's endings are worth beyond the worst of them. A draw to a straight
    mostly ends in some fallback, but that adds next to nothing.
    """
    position = game.cards[game.seat].position
    endings = _endings(game, choice)
    worth = {
        score: score.gain + points_to_come(game.table.joker, position.after(score))
        for score in endings
    }
    worst = min(worth.values())
    values: defaultdict[str, float] = defaultdict(float)
    for score, chance in endings.items():
        values[score.box] += chance * (worth[score] - worst)
    box = max(values, key=values.__getitem__)
    scores_there = any(score.box == box and score.points for score in endings)
    return box if scores_there and values[box] > sum(values.values()) / 2 else ""


@lru_cache(maxsize=32)
def _ranked_to_win(mover: Standing, rival: Standing, joker: str) -> tuple[Option, ...]:
    return win_hint([mover, rival], joker=joker)


def moves_to_win(game: GameInProgress) -> tuple[Option, ...]:
    """Rank the moves by the chance to win, if the best for the mean is not the best for that.

    That is looked at only in the last rounds of a game for two. Otherwise there are none.
    """
    if len(game.cards) != 2 or game.round <= len(BOXES) - _ROUNDS_PLAYED_TO_WIN:
        return ()
    standings = standings_of(game)
    ranked = _ranked_to_win(standings[game.seat], standings[1 - game.seat], game.table.joker)
    for_mean, _ = game.ranked_moves()[0]
    return ranked if ranked[0].value > dict(ranked)[str(for_mean)] else ()


def chance_to_win(mistake: Mistake) -> float | None:
    """Return the chance to win after a mistake, where `moves_to_win` has any."""
    return dict(moves_to_win(mistake.game)).get(str(as_ranked(mistake.game, mistake.played)))


def is_best_to_win(mistake: Mistake) -> bool:
    """Whether a move that costs points was the best for winning, and so was no mistake."""
    ranked = moves_to_win(mistake.game)
    return bool(ranked) and chance_to_win(mistake) == ranked[0].value
