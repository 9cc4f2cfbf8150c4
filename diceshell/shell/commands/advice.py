"""The commands `odds`, `hint` and `review`, which several games share.

The work is done by each game's own form of the command (see `core/command.py`). The handlers here
run only when no form applies, so they just raise a helpful error.
"""

from diceshell.common.errors import DiceError
from diceshell.shell.core.answers import CSV, JSON_AND_PLOT
from diceshell.shell.core.arguments import ALL, JSON, Arguments
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.games.gutsy import advice as gutsy
from diceshell.shell.games.one_hand import advice as one_hand
from diceshell.shell.games.scorecard import advice as scorecard


@command(
    name="odds",
    group="Exact answers",
    syntax="[turn RISK | yahtzee | score [N]]",
    summary="compute the chances of a table, a turn, a hand or a score",
    details="Alone, it gives each seat's chance to win, from here if a game is in progress. "
    "Between Gutsy games it needs a table of risk factors and holdN, or any two players. "
    "odds score gives the spread of the final score in the scorecard game, and the chance of at "
    "least N. odds turn 10..30 gives the mean turn of each risk factor.",
    example="odds turn 20",
    max_words=2,
    options=[CSV, *JSON_AND_PLOT],
    forms=[
        gutsy.table_odds,
        gutsy.turn_odds,
        one_hand.odds,
        scorecard.win_odds,
        scorecard.score_odds,
    ],
    form_noun="subject",
)
def odds(context: Context, arguments: Arguments) -> None:
    """Raise an error, because the table's game has no form of `odds`."""
    raise DiceError(
        f"a {context.session.name} table has no exact odds; run 10000 gives an estimate"
    )


@command(
    name="hint",
    group="Playing the computer",
    syntax="[gutsy OWN RIVAL TURN | yahtzee DICE | scorecard DICE]",
    summary="rank the moves, in play or in any position",
    details="Gutsy moves are ranked by the chance to win, one-hand rerolls by the mean rank of "
    "the final hand, and scorecard moves by the mean points still to come.",
    example="hint scorecard 11666 --rerolls 1",
    max_words=None,
    options=[JSON, ALL],
    at_any_question=True,
    forms=[
        gutsy.hint_in_play,
        gutsy.hint_anywhere,
        one_hand.hint_in_play,
        one_hand.hint_anywhere,
        scorecard.hint_in_play,
        scorecard.hint_anywhere,
    ],
)
def hint(context: Context, arguments: Arguments) -> None:
    """Raise an error, because no game is waiting for a move."""
    raise DiceError(
        "nobody is to move; ask about any position, as in hint gutsy 0 0 20, "
        "hint yahtzee 11623 or hint scorecard 11666"
    )


@command(
    name="review",
    group="More for players",
    summary="see what your choices cost, in Gutsy or the scorecard game",
    details="It covers the current game, or else the last: luck against choices, the three "
    "costliest moves and the costliest habit. --all lists every move that cost something.",
    example="review",
    options=[JSON, ALL],
    forms=[gutsy.review, scorecard.review],
)
def review(context: Context, arguments: Arguments) -> None:
    """Raise an error, because there is no table game to review."""
    raise DiceError("there is no table game to review; gutsy or yahtzee full starts one")
