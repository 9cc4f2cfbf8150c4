"""The board that every table game shows once it has ended."""

from typing import Any

from diceshell.render.fitting import flow
from diceshell.render.layout import Screen
from diceshell.shell.core.narrator import Text
from diceshell.shell.core.session import AnySession

_MOST_SCORE_ROWS = 4


def game_over_board(session: AnySession, text: Text[Any, Any, Any], screen: Screen) -> list[str]:
    """Name the winner of the last game, list the final scores, and say what to type next."""
    if session.finished is None:
        return []
    ranked = sorted(zip(text.names, session.finished.totals, strict=True), key=lambda s: -s[1])
    scores = flow(["Scores:", *(f"{name} {total}" for name, total in ranked)], screen.width - 1)
    then = "review, stats" if session.has_human else "stats"
    return [
        text.winner(session.finished),
        *scores[:_MOST_SCORE_ROWS],
        f"Next: run to play again, {then}",
    ]
