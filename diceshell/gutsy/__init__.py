"""Gutsy: a race to 101 with one die, in which a 1 loses the turn. See docs/api.md."""

from diceshell.gutsy.comparison import Comparison, Ranked, compare
from diceshell.gutsy.exact import BestRisk, Odds, Option, PlayerOdds, best_risk, hint, odds
from diceshell.gutsy.one_turn import TurnOdds, turn_odds
from diceshell.gutsy.rules import Turn, play_game
from diceshell.gutsy.simulation import simulate
from diceshell.gutsy.statistics import Statistics, game_statistics, pool
from diceshell.gutsy.table import Table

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
