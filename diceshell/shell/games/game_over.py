"""The board that every table game shows once it has ended."""

from collections.abc import Sequence
from typing import Any

from diceshell.render.fitting import flow
from diceshell.render.layout import Screen
from diceshell.shell.core.narrator import Text
from diceshell.shell.core.session import AnySession

_MOST_ROWS_A_LIST = 3


def _ranked_rows(
    label: str, names: Sequence[str], figures: Sequence[float], screen: Screen
) -> list[str]:
    """List each player's figure after a label, the highest first."""
    seats = sorted(range(len(names)), key=lambda seat: -figures[seat])
    entries = (f"{names[seat]} {round(figures[seat], 2):,}" for seat in seats)
    return flow([label, *entries], screen.width - 1)[:_MOST_ROWS_A_LIST]


def game_over_board(session: AnySession, text: Text[Any, Any, Any], screen: Screen) -> list[str]:
    """Show the winner of one game or the wins in several, the last scores, and what comes next."""
    games, last_game = session.statistics.games, session.finished
    rows = []
    if games > 1 and len(text.names) > 1:
        rows += _ranked_rows(f"Wins in {games:,} games:", text.names, session.wins, screen)
    if last_game is not None and games > 1:
        rows += _ranked_rows("Last game's scores:", text.names, last_game.totals, screen)
    elif last_game is not None:
        rows.append(text.winner(last_game))
        rows += _ranked_rows("Scores:", text.names, last_game.totals, screen)
    if not rows:
        return []
    then = "review, stats" if session.has_human else "stats"
    return [*rows, f"Next: run to play again, {then}"]
