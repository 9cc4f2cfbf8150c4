"""Gutsy: a race to 101 with one die, in which a 1 loses the turn. See docs/api.md.

The rules are at the top of the package. Start with `rules`.

    rules          a turn and a game, one throw at a time
    table          who plays, and to what goal
    game           a game in progress, a move at a time
    statistics     the counts of one game or many
    turn_chances   what one turn scores, and how long a game lasts
    strategies/    when a player stops: the built-in kinds, optimal play, and users' own
    bulk/          the same games as `rules`, by the million
    exact/         chances that are computed: odds, hints, comparisons and reviews
"""

from diceshell.gutsy.bulk.simulation import simulate
from diceshell.gutsy.exact.answers import BestRisk, Odds, Option, PlayerOdds, best_risk, hint, odds
from diceshell.gutsy.exact.comparison import Comparison, Ranked, compare
from diceshell.gutsy.rules import Turn, play_game
from diceshell.gutsy.statistics import Statistics, game_statistics, pool
from diceshell.gutsy.table import Table
from diceshell.gutsy.turn_chances import TurnOdds, turn_odds

__all__ = [
    "BestRisk",
    "Comparison",
    "Odds",
    "Option",
    "PlayerOdds",
    "Ranked",
    "Statistics",
    "Table",
    "Turn",
    "TurnOdds",
    "best_risk",
    "compare",
    "game_statistics",
    "hint",
    "odds",
    "play_game",
    "pool",
    "simulate",
    "turn_odds",
]
