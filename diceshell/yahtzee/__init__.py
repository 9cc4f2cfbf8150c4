"""Yahtzee: the one-hand game and the scorecard game. See docs/api.md.

The rules are at the top of the package, in plain Python. `hands` and `rolls` serve both games;
`boxes`, `card`, `table`, `game` and `statistics` make the scorecard game. The folders use NumPy:

    solver/   what each move is worth, under best play
    bulk/     the same scorecard games, played by the million
    exact/    hints, odds and reviews, which are worked out from the solver's values
"""

from diceshell.yahtzee.boxes import BOXES, box_points
from diceshell.yahtzee.bulk.simulation import simulate
from diceshell.yahtzee.card import Card
from diceshell.yahtzee.exact.answers import (
    HandHint,
    HandOdds,
    Option,
    hand_hint,
    hand_odds,
    optimal_mean,
    scorecard_hint,
)
from diceshell.yahtzee.exact.chances import (
    ScoreOdds,
    Standing,
    WinOdds,
    score_odds,
    win_hint,
    win_odds,
)
from diceshell.yahtzee.game import play_game
from diceshell.yahtzee.hands import (
    Hand,
    best_hand,
    n_of_a_kind,
    num_pairs,
    roll_all_dice,
    roll_one_die,
    roll_these_again,
    tally,
)
from diceshell.yahtzee.statistics import Record, Statistics
from diceshell.yahtzee.table import Table

__all__ = [
    "BOXES",
    "Card",
    "Hand",
    "HandHint",
    "HandOdds",
    "Option",
    "Record",
    "ScoreOdds",
    "Standing",
    "Statistics",
    "Table",
    "WinOdds",
    "best_hand",
    "box_points",
    "hand_hint",
    "hand_odds",
    "n_of_a_kind",
    "num_pairs",
    "optimal_mean",
    "play_game",
    "roll_all_dice",
    "roll_one_die",
    "roll_these_again",
    "score_odds",
    "scorecard_hint",
    "simulate",
    "tally",
    "win_hint",
    "win_odds",
]
