"""What stands under the prompt: the board of the game in play, and the toolbar."""

from collections.abc import Sequence

from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text

from diceshell.common.numbers import pluralize
from diceshell.render.colour import highlight
from diceshell.render.fitting import flow
from diceshell.render.layout import Screen, display_width, shorten, shown_names
from diceshell.shell.core.context import Context

# The board is shown only if this many rows remain for the prompt and the latest output.
_ROWS_FOR_OUTPUT = 8
_MOST_BOARD_ROWS = 9
_MOST_ROWS_A_LIST = 3


class Panel:
    """Describes the shell's state as it is at each redraw."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen = context.state
        self._latest_game = ""
        self.at_question = False

    def _game_to_show(self) -> str:
        """Return the name of the game in play, or else of the one that was played last."""
        state = self._context.state
        seen = self._seen
        if state.side_game is not None and state.side_game is not seen.side_game:
            self._latest_game = state.side_game.name
        elif state.session is not None and state.session is not seen.session:
            self._latest_game = state.session.name
        self._seen = state
        return state.games_in_play[0] if state.games_in_play else self._latest_game

    def _board(self, window: Screen) -> list[str]:
        """Draw the game to show, unless `seed`, `load` or a new table has since replaced it."""
        state = self._context.state
        name = self._game_to_show()
        if name in state.games_in_play or (state.side_game and state.side_game.name == name):
            return self._context.catalog.games[name].board(state, window)
        return _game_over_board(self._context, window) if state.table_plays(name) else []

    def rows(self) -> tuple[list[str], list[str]]:
        """Return the rows of the board and of the toolbar. A small window has no board."""
        window = self._context.out.window
        height = window.height or 0
        toolbar = toolbar_text(self._context, window.width, self.at_question).split("\n")
        toolbar = [shorten(row, window.width) for row in toolbar][: max(0, height - 2)]
        board = self._board(window)
        room = min(_MOST_BOARD_ROWS, height - len(toolbar) - _ROWS_FOR_OUTPUT)
        if len(board) > room or any(display_width(row) >= window.width for row in board):
            board = []
        return board, toolbar

    def height(self) -> int:
        """Return how many rows the panel takes."""
        return sum(map(len, self.rows()))

    def formatted(self, with_board: bool) -> StyleAndTextTuples:
        """Return the panel as prompt_toolkit draws it."""
        board, toolbar = self.rows()
        width = self._context.out.window.width
        text = "".join(f"{row}\n" for row in board if with_board)
        bar = "\n".join(row + " " * (width - display_width(row)) for row in toolbar)
        coloured = ANSI(highlight(text, self._context.player_names()))
        return [*to_formatted_text(coloured), ("reverse", bar)]


def _ranked_rows(
    label: str, names: Sequence[str], figures: Sequence[float], screen: Screen
) -> list[str]:
    """List each player's figure after a label, the highest first."""
    seats = sorted(range(len(names)), key=lambda seat: -figures[seat])
    entries = (f"{names[seat]} {round(figures[seat], 2):,}" for seat in seats)
    return flow([label, *entries], screen.width - 1)[:_MOST_ROWS_A_LIST]


def _game_over_board(context: Context, screen: Screen) -> list[str]:
    """Show the winner of one game or the wins in several, the last scores, and what comes next."""
    session = context.session
    games = session.statistics.games
    last_game = session.finished
    names = context.player_names()
    rows = []
    if games > 1 and len(names) > 1:
        rows += _ranked_rows(f"Wins in {games:,} games:", names, session.wins, screen)
    if last_game is not None and games > 1:
        rows += _ranked_rows("Last game's scores:", names, last_game.totals, screen)
    elif last_game is not None:
        rows.append(context.narrator(session.show).winner())
        rows += _ranked_rows("Scores:", names, last_game.totals, screen)
    if not rows:
        return []
    then = "review, stats" if session.has_human else "stats"
    return [*rows, f"Next: run to play again, {then}"]


def _position_and_moves(context: Context) -> tuple[str, str]:
    """Describe what is being played, and suggest commands."""
    session = context.state.session
    if statuses := context.statuses:
        status = statuses[0]
        short = f" (or {status.short_moves})" if status.short_moves else ""
        return status.position, status.moves + short
    if session is None:
        return "No table", "new gutsy, gutsy, yahtzee, help"
    if not session.players:
        return f"{session.title}: no players", "addplayer"
    names = shown_names(session.table.names, context.state.settings.style)
    seats = (f"{name} {word}" for name, word in zip(names, session.table.strategies, strict=True))
    games = session.statistics.games
    position = f"{session.name.capitalize()}, {pluralize(games, 'game')}: {', '.join(seats)}"
    return position, "run, stats" if games else "run, addplayer"


def toolbar_text(context: Context, width: int, at_question: bool = False) -> str:
    """Write the toolbar on one line if it fits, and otherwise on two."""
    position, moves = _position_and_moves(context)
    if at_question:
        example = context.statuses[0].faces_example if context.statuses else ""
        moves = f"the faces, as in {example}; fix, undo" if example else "answer, or Ctrl-C"
    parts = [f"seed {context.state.dice.seed}"]
    if context.state.settings.dice == "manual":
        parts.append("manual dice")
    if context.recorder:
        parts.append("recording")
    rest = " | ".join([*parts, f"next: {moves}"])
    if display_width(f"{position} | {rest}") < width:
        return f"{position} | {rest}"
    return f"{shorten(position, width - 1)}\n{rest}"
