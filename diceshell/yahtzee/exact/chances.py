"""Chances in the scorecard game: of a final score, of winning, and the moves that raise them.

NumPy is imported only when an answer is asked for.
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
_GAMES_IN_ALL, _MOST_GAMES, _FEWEST_GAMES = 120_000, 60_000, 10_000


class Standing(NamedTuple):
    """Where one player stands. The defaults are the start of a game.

    Attributes:
        total: The points on the card, bonuses included.
        open_boxes: The names of the boxes that are still empty.
        upper: The points in the upper boxes.
        bonus: Whether the yahtzee box holds 50.
        dice: The five faces on the table, if it is this player's turn and they have rolled.
        rerolls: How many rerolls those dice have left.
        strategy: How the player goes on: "optimal" or "greedy".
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
        return min(1.0, math.fsum(p for total, p in self.scores.items() if total >= lowest))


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
    total, boxes, upper, bonus, dice, rerolls, strategy = check_type(
        standing, Standing, "a standing"
    )
    boxes, dice = (
        list(check_iterable(boxes, "the open boxes")),
        tuple(check_iterable(dice, "the dice")),
    )
    if dice and not boxes:
        raise DiceError("a full card has no turn left, so it cannot have dice")
    return _Player(
        check_count(total, "the total", 0, HIGHEST_SCORE),
        checked_position(boxes, upper, bonus) if boxes else Position(()),
        check_dice(dice) if dice else (),
        check_count(rerolls, "the number of rerolls", 0, 2),
        choose("strategy", strategy, ("optimal", "greedy")),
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

    early = sum(len(player.position.open) > MAX_EXACT_BOXES for player in players)
    games = min(max(_GAMES_IN_ALL // max(1, early), _FEWEST_GAMES), _MOST_GAMES)

    def spread_of(seat: int) -> "Values":
        total, position, dice, rerolls, strategy = players[seat]
        facts = state_of(position), dice, rerolls, strategy, joker
        if len(position.open) > MAX_EXACT_BOXES:
            return np.pad(estimated_spread(*facts, games, seed=seat), (total, 0))
        return np.pad(exact_spread(*facts), (total, 0))

    spreads = []
    for spread in in_parallel(spread_of, range(len(players))):
        spreads.append(spread)
        progress(len(spreads), len(players))
    # A share near one half strays most: by 1.96 times 0.5 over the root of the games.
    return spreads, 0.98 / math.sqrt(games) if early else 0.0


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
    from diceshell.yahtzee.solver.coach import points_to_come, rank_moves

    (player,) = players = _checked_players([standing], joker, progress)
    joker = joker.lower()
    (spread,), margin = _spreads(players, joker, progress)
    scores = {score: chance for score, chance in enumerate(spread.tolist()) if chance}
    mean = math.fsum(score * chance for score, chance in scores.items())
    if margin and player.strategy == "optimal":
        # Only the spread needs estimating, since the coach knows the mean.
        turn = player.position, player.dice, player.rerolls
        to_come = (
            rank_moves("optimal", joker, *turn)[0][1]
            if player.dice
            else points_to_come(joker, player.position)
        )
        mean = player.total + to_come
    return ScoreOdds(
        not margin, margin, mean, int((spread.cumsum() >= 0.5 - 1e-12).argmax()), scores
    )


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
        return WinOdds(True, 0.0, (1.0,))
    spreads, margin = _spreads(players, joker.lower(), progress)
    wins = []
    for seat, spread in enumerate(spreads):
        shares = chances_to_beat([*spreads[:seat], *spreads[seat + 1 :]])
        wins.append(min(1.0, float((spread[: len(shares)] * shares[: len(spread)]).sum())))
    return WinOdds(not margin, margin, tuple(wins))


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

    mover, *rivals = players = _checked_players(standings, joker, progress)
    if not rivals or not mover.dice:
        raise DiceError("playing to win needs the player's dice, and a rival")
    check_exact(max(len(player.position.open) for player in players))
    optimal_mean(joker=joker, progress=progress)
    payoff = chances_to_beat(_spreads(rivals, joker.lower(), no_progress)[0])[mover.total :]
    moves = rank_for_goal(
        payoff.tolist(), joker.lower(), mover.position, mover.dice, mover.rerolls, progress
    )
    return tuple(Option(str(move), value) for move, value in moves)


def standings_of(game: GameInProgress) -> list[Standing]:
    """Return where each seat of a game stands. A human is taken to play for the best mean."""
    standings = []
    for seat, (card, strategy) in enumerate(zip(game.cards, game.table.strategies, strict=True)):
        boxes, _, bonus = card.position
        standing = Standing(
            card.total,
            boxes,
            card.upper,
            bonus,
            strategy="greedy" if strategy == "greedy" else "optimal",
        )
        if seat == game.seat and game.rolls.made:
            standing = standing._replace(dice=game.rolls.dice, rerolls=game.rolls.left)
        standings.append(standing)
    return standings
