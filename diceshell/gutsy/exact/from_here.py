"""Each seat's chance to win from the middle of a game, at any table.

The current turn is always worked out exactly. So is the rest of the game, if there are two players
or if every player ignores the others' totals. Any other table has too many positions, so its
chances are estimated by playing many games.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_SOLVED_GOAL
from diceshell.common.slow_work import Progress
from diceshell.dice import STEP
from diceshell.gutsy.bulk.blocks import seat_turns
from diceshell.gutsy.bulk.packed import COUNTS, POINTS_SHIFT
from diceshell.gutsy.exact import independent_players
from diceshell.gutsy.exact.answers import prepare
from diceshell.gutsy.exact.two_players import win_chances
from diceshell.gutsy.game import GameInProgress
from diceshell.gutsy.strategies.kinds import HUMAN, OPTIMAL, Strategy, parse_strategy
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import expected_rounds

Start = Mapping[int, float]
"""The chance of each total that a seat may have."""

# An estimate plays about so many turns, in at most and at least so many games.
_TURNS_IN_ALL = 10_000_000
_MOST_GAMES = 100_000
_FEWEST_GAMES = 10_000
_MOST_TURNS_A_GAME = 10_000


class ChancesFromHere(NamedTuple):
    """Each seat's chance to win.

    Attributes:
        margin: 0 if the chances are exact. Otherwise each is within this, 19 times in 20.
        stand_in: The strategy that humans are taken to play.
    """

    wins: tuple[float, ...]
    margin: float
    stand_in: Strategy


def _totals_after_turn(game: GameInProgress, mover: Strategy) -> dict[int, float]:
    """Return the chance of each total after the current turn. A win counts as the goal itself."""
    own, rival = game.own_and_rival
    goal = game.table.goal
    stops = mover.stopping_rule(own, rival, goal)
    totals: defaultdict[int, float] = defaultdict(float)
    # The chance of passing through each sum of the turn. They are taken in rising order.
    passing = defaultdict(float, {game.points: 1.0})
    while passing:
        points = min(passing)
        chance = passing.pop(points)
        # A table of stops ends at the goal, but a human may have thrown on past it.
        asked_about = min(points, goal) if mover.kind.stop_table else points
        if points > 0 and stops(asked_about):
            totals[min(own + points, goal)] += chance
        else:
            totals[own] += chance / 6
            for face in range(2, 7):
                passing[points + face] += chance / 6
    return totals


def _two_player_wins(table: Table, starts: list[Start], progress: Progress) -> list[float]:
    """Return the exact chances of two players, when the first's total is certain."""
    first, second = table.strategies
    (first_total,) = starts[0]
    # These are the second player's chances against its one rival, who is about to throw.
    (chances,) = win_chances(second, [first], table.goal, progress).their_turn
    second_wins = sum(
        share * float(chances[total, first_total]) for total, share in starts[1].items()
    )
    return [1 - second_wins, second_wins]


def _games_to_play(table: Table) -> int:
    """Return how many games an estimate can afford."""
    turns_a_game = expected_rounds(table) * len(table.players)
    if turns_a_game > _MOST_TURNS_A_GAME:
        raise DiceError("games at this table last too many rounds for an estimate")
    return min(max(int(_TURNS_IN_ALL / turns_a_game), _FEWEST_GAMES), _MOST_GAMES)


def _played_wins(table: Table, starts: list[Start], games: int, progress: Progress) -> list[float]:
    """Estimate each seat's chance to win by playing the rest of the game many times.

    The dice come from a fixed seed of their own, so the same question always gets the same answer.

    Args:
        table: The players, all automatic, and the goal. Seat 0 throws next.
        starts: For each seat, the chance of each total that it may start from.
            `{40: 0.25, 60: 0.75}` starts about a quarter of the games on 40, and the rest on 60.
        games: How many games to play.
        progress: Called with the games finished and the games in all.
    """
    generator = np.random.default_rng(0)
    totals = [generator.choice(list(start), games, p=list(start.values())) for start in starts]
    tallies = np.array(totals, np.int64) << POINTS_SHIFT
    dice_states = generator.integers(2**64, size=games, dtype=np.uint64)
    wins = [0] * len(starts)
    seat = 0
    while len(dice_states):
        # Only the points are added, so that no count can overflow.
        tallies[seat] += seat_turns(table, seat, dice_states, tallies) & ~COUNTS
        goes_on = (tallies[seat] >> POINTS_SHIFT) < table.goal
        if not goes_on.all():
            wins[seat] += len(goes_on) - int(goes_on.sum())
            dice_states = dice_states[goes_on]
            tallies = tallies.compress(goes_on, axis=1)
            progress(sum(wins), games)
        dice_states += STEP
        seat = (seat + 1) % len(starts)
    return [won / games for won in wins]


def _wins_between_turns(
    table: Table, starts: list[Start], progress: Progress
) -> tuple[list[float], float]:
    """Return the seats' chances and their margin, when the first seat is about to throw."""
    if len(table.players) == 1:
        return [1.0], 0.0
    if len(table.players) == 2:
        return _two_player_wins(table, starts, progress), 0.0
    if all(strategy.ignores_rivals for strategy in table.strategies):
        curves = independent_players.table_curves(table, progress, starts)
        return independent_players.figures(curves).wins, 0.0
    games = _games_to_play(table)
    # A share near one half strays most: by 1.96 times 0.5 over the root of the games.
    margin = 0.98 / math.sqrt(games)
    return _played_wins(table, starts, games, progress), margin


def _reseated(table: Table, order: list[int], stand_in: Strategy) -> Table:
    """Return the table with its seats in this order, and `stand_in` playing for every human."""
    players = []
    for seat in order:
        name, strategy = table.players[seat]
        players.append((name, stand_in if strategy == HUMAN else strategy))
    return Table(players, table.goal)


def chances_from_here(game: GameInProgress, progress: Progress) -> ChancesFromHere:
    """Return each seat's chance to win, taking a human to play as well as can be computed."""
    goal = game.table.goal
    seats = len(game.totals)
    stand_in = OPTIMAL if goal <= MAX_SOLVED_GOAL else parse_strategy("pace")
    # After the turn in hand the next seat opens, so the mover is seated last.
    order = [(game.seat + 1 + step) % seats for step in range(seats)]
    table = _reseated(game.table, order, stand_in)
    prepare(table, progress)

    totals = _totals_after_turn(game, table.strategies[-1])
    wins = [0.0] * seats
    wins[game.seat] = totals.pop(goal, 0.0)
    margin = 0.0
    if totals:
        # The game goes on with this chance. The mover's totals are scaled to add up to 1.
        goes_on = sum(totals.values())
        starts: list[Start] = [{game.totals[seat]: 1.0} for seat in order[:-1]]
        starts.append({total: chance / goes_on for total, chance in totals.items()})
        later_wins, margin = _wins_between_turns(table, starts, progress)
        for seat, win in zip(order, later_wins, strict=True):
            wins[seat] = min(1.0, wins[seat] + goes_on * win)
    return ChancesFromHere(tuple(wins), margin, stand_in)
