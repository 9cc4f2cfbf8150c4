"""Chances in the scorecard game: of a final score, of winning, and the moves that raise them.

NumPy would slow the start, so it and the solver are imported only when an answer is asked for.
"""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.common.errors import DiceError, check_iterable, check_type, choose
from diceshell.common.limits import MAX_EXACT_BOXES, MAX_PLAYERS
from diceshell.common.numbers import check_count
from diceshell.common.slow_work import Progress, check_progress, in_parallel, no_progress
from diceshell.yahtzee.boxes import BOXES
from diceshell.yahtzee.card import HIGHEST_SCORE, JOKER_RULES, Position, checked_position
from diceshell.yahtzee.exact.answers import Option, check_exact, optimal_mean
from diceshell.yahtzee.game import GameInProgress
from diceshell.yahtzee.hands import Dice, check_dice

if TYPE_CHECKING:
    from diceshell.yahtzee.solver.keeps import Values

# The games played for an estimate: for all players together, and at most and at least for each.
_GAMES_IN_ALL = 120_000
_MOST_GAMES = 60_000
_FEWEST_GAMES = 10_000
# A sum of chances that should be one half may fall short of it by a rounding error.
_HALF = 0.5 - 1e-12


class Standing(NamedTuple):
    """Where one player stands. The defaults are the start of a game.

    Attributes:
        total: The points on the card, bonuses included.
        open_boxes: The names of the boxes that are still empty.
        upper: The points in the upper boxes.
        bonus: Whether the yahtzee box has 50.
        dice: The five faces on the table, if it is this player's turn and they have rolled.
        rerolls: How many rerolls those dice have left.
        strategy: How the player goes on: "optimal", "greedy" or "beginner".
    """

    total: int = 0
    open_boxes: Sequence[str] = BOXES
    upper: int = 0
    bonus: bool = False
    dice: Sequence[int] = ()
    rerolls: int = 2
    strategy: str = "optimal"


_START = Standing()


class ScoreOdds(NamedTuple):
    """The chance of each final score. An estimate's chances are within `margin`, 19 times in 20."""

    exact: bool
    margin: float
    mean: float
    median: int
    scores: dict[int, float]

    def at_least(self, score: int) -> float:
        """Return the chance of finishing with `score` or more."""
        lowest = check_count(score, "the score", 0, 10**9)
        chances = (chance for total, chance in self.scores.items() if total >= lowest)
        return min(1.0, math.fsum(chances))


class WinOdds(NamedTuple):
    """Each player's chance to win, with ties split. `margin` is as in `ScoreOdds`."""

    exact: bool
    margin: float
    wins: tuple[float, ...]


class _Player(NamedTuple):
    """A checked `Standing`."""

    total: int
    position: Position
    dice: Dice
    rerolls: int
    strategy: str


def _checked(standing: Standing) -> _Player:
    """Return a standing as a player, refusing one that no game can reach."""
    check_type(standing, Standing, "a standing")
    boxes = list(check_iterable(standing.open_boxes, "the open boxes"))
    dice = tuple(check_iterable(standing.dice, "the dice"))
    if dice and not boxes:
        raise DiceError("a full card has no turn left, so it cannot have dice")
    return _Player(
        total=check_count(standing.total, "the total", 0, HIGHEST_SCORE),
        position=checked_position(boxes, standing.upper, standing.bonus) if boxes else Position(()),
        dice=check_dice(dice) if dice else (),
        rerolls=check_count(standing.rerolls, "the number of rerolls", 0, 2),
        strategy=choose("strategy", standing.strategy, ("optimal", "greedy", "beginner")),
    )


def _checked_players(
    standings: Iterable[Standing], joker: str, progress: Progress
) -> list[_Player]:
    """Check the arguments, and have the solution for the mean ready."""
    players = list(map(_checked, check_iterable(standings, "the standings")))
    check_count(len(players), "the number of players", 1, MAX_PLAYERS)
    check_progress(progress)
    choose("joker rule", joker, JOKER_RULES)
    if any(player.strategy == "optimal" for player in players):
        optimal_mean(joker=joker, progress=progress)
    return players


def _spreads(
    players: Sequence[_Player], joker: str, progress: Progress
) -> "tuple[list[Values], float]":
    """Return each player's chances by final score, and the margin of any estimate among them."""
    import numpy as np

    from diceshell.yahtzee.exact.final_scores import estimated_spread, exact_spread
    from diceshell.yahtzee.solver.turn_values import state_of

    estimated = sum(len(player.position.open) > MAX_EXACT_BOXES for player in players)
    fair_share = _GAMES_IN_ALL // max(1, estimated)
    games = min(max(fair_share, _FEWEST_GAMES), _MOST_GAMES)

    def spread_of(seat: int) -> "Values":
        total, position, dice, rerolls, strategy = players[seat]
        state = state_of(position)
        if len(position.open) > MAX_EXACT_BOXES:
            to_come = estimated_spread(state, dice, rerolls, strategy, joker, games, seed=seat)
        else:
            to_come = exact_spread(state, dice, rerolls, strategy, joker)
        # Zeros in front turn points to come into final scores.
        return np.pad(to_come, (total, 0))

    spreads = []
    for spread in in_parallel(spread_of, range(len(players))):
        spreads.append(spread)
        progress(len(spreads), len(players))
    # A share near one half strays most: by 1.96 times 0.5 over the root of the games.
    margin = 0.98 / math.sqrt(games) if estimated else 0.0
    return spreads, margin


def _best_mean_to_come(player: _Player, joker: str) -> float:
    """Return the mean points still to come under best play, with any dice on the table."""
    from diceshell.yahtzee.solver.coach import points_to_come, rank_moves

    if not player.dice:
        return points_to_come(joker, player.position)
    _, value = rank_moves("optimal", joker, player.position, player.dice, player.rerolls)[0]
    return value


def score_odds(
    standing: Standing = _START,
    *,
    joker: str = "forced",
    progress: Progress = no_progress,
) -> ScoreOdds:
    """Compute the chance of each final score: exactly with up to seven open boxes, or else roughly.

    Args:
        standing: Where the player stands.
        joker: "forced" or "free".
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The chances, their mean and median, and whether they are exact.

    Raises:
        DiceError: If no game can reach the position.

    Example:
        >>> round(score_odds(Standing(200, ["chance"], upper=63)).mean, 4)
        223.3333
    """
    (player,) = _checked_players([standing], joker, progress)
    joker = joker.lower()
    (spread,), margin = _spreads([player], joker, progress)
    scores = {score: chance for score, chance in enumerate(spread.tolist()) if chance}
    mean = math.fsum(score * chance for score, chance in scores.items())
    if margin and player.strategy == "optimal":
        # Only the spread needs estimating, since the coach knows the mean.
        mean = player.total + _best_mean_to_come(player, joker)
    median = int((spread.cumsum() >= _HALF).argmax())
    return ScoreOdds(exact=not margin, margin=margin, mean=mean, median=median, scores=scores)


def win_odds(
    standings: Iterable[Standing], *, joker: str = "forced", progress: Progress = no_progress
) -> WinOdds:
    """Compute each player's chance to win: exactly if nobody has over seven open boxes.

    Args:
        standings: Where each player stands.
        joker: "forced" or "free".
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The chances in the players' order, with ties split, and whether they are exact.

    Raises:
        DiceError: If there is no player, or no game can reach a position.
    """
    from diceshell.yahtzee.exact.final_scores import chances_to_beat

    players = _checked_players(standings, joker, progress)
    if len(players) == 1:
        return WinOdds(exact=True, margin=0.0, wins=(1.0,))
    spreads, margin = _spreads(players, joker.lower(), progress)
    wins = []
    for seat, spread in enumerate(spreads):
        shares = chances_to_beat([*spreads[:seat], *spreads[seat + 1 :]])
        length = min(len(spread), len(shares))
        chance = float((spread[:length] * shares[:length]).sum())
        wins.append(min(1.0, chance))
    return WinOdds(exact=not margin, margin=margin, wins=tuple(wins))


def win_hint(
    standings: Iterable[Standing], *, joker: str = "forced", progress: Progress = no_progress
) -> tuple[Option, ...]:
    """Rank every legal move by the chance to finish first, with the others playing on as they do.

    Args:
        standings: The player to move, who must have dice, and then the others.
        joker: "forced" or "free".
        progress: Called now and then with the steps done and the steps in all.

    Returns:
        The moves, best first, each with its chance. Equal chances go by the better mean.

    Raises:
        DiceError: If there is no rival, or a card has more than seven open boxes.
    """
    from diceshell.yahtzee.exact.final_scores import chances_to_beat
    from diceshell.yahtzee.solver.coach import rank_for_goal

    players = _checked_players(standings, joker, progress)
    joker = joker.lower()
    mover, *rivals = players
    if not rivals or not mover.dice:
        raise DiceError("playing to win needs the player's dice, and a rival")
    check_exact(max(len(player.position.open) for player in players))
    optimal_mean(joker=joker, progress=progress)
    rival_spreads, _ = _spreads(rivals, joker, no_progress)
    # Starting at the mover's total turns final scores into points still to come.
    payoff = chances_to_beat(rival_spreads)[mover.total :].tolist()
    moves = rank_for_goal(payoff, joker, mover.position, mover.dice, mover.rerolls, progress)
    return tuple(Option(str(move), value) for move, value in moves)


def standings_of(game: GameInProgress) -> list[Standing]:
    """Return where each seat of a game stands. A human is taken to play for the best mean."""
    standings = []
    for seat, (card, strategy) in enumerate(zip(game.cards, game.table.strategies, strict=True)):
        position = card.position
        standing = Standing(
            total=card.total,
            open_boxes=position.open,
            upper=card.upper,
            bonus=position.bonus,
            strategy="optimal" if strategy == "human" else strategy,
        )
        if seat == game.seat and game.rolls.made:
            standing = standing._replace(dice=game.rolls.dice, rerolls=game.rolls.left)
        standings.append(standing)
    return standings
