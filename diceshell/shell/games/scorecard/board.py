"""What the prompt shows during a scorecard game."""

from diceshell.render.layout import digits
from diceshell.shell.core.game import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.scorecard.text import ScorecardText


def status(state: State) -> Status:
    """Describe the round, the dice and the totals."""
    assert state.session is not None and state.session.game is not None
    game, text = state.session.game, ScorecardText(state.session.table, state.settings.style)
    dice = f": {digits(game.rolls.dice)}" if game.rolls.made else ""
    position = f"round {game.round}, {text.names[game.seat]}{dice} | {text.totals(game)}"
    moves = "reroll, score, hint, card" if game.rolls.left else "score, hint, card"
    return Status(
        position, moves if game.awaits_human else "run", f"A game is in progress: {position}."
    )
