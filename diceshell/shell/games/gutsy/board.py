"""What the prompt shows during a game of Gutsy."""

from diceshell.shell.core.game import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.gutsy.text import GutsyText


def status(state: State) -> Status:
    """Describe the turn and the totals."""
    assert state.session is not None and state.session.game is not None
    game, text = state.session.game, GutsyText(state.session.table, state.settings.style)
    position = f"{text.names[game.seat]} has {game.points} this turn | {text.totals(game)}"
    return Status(
        position,
        "throw, hold, hint" if game.awaits_human else "run",
        f"A game is in progress: {position}.",
    )
