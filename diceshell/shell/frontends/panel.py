"""Draws the panel under the prompt, which consists of the game's board and the toolbar.

The toolbar shows the modes that are on, such as the coach, and suggests what to type next.
"""

from collections.abc import Sequence

from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text

from diceshell.common.numbers import pluralize
from diceshell.render.colour import highlight
from diceshell.render.fitting import flow
from diceshell.render.layout import Screen, display_width, shorten, shown_names
from diceshell.shell.core.context import GOING_BACK, Context
from diceshell.shell.core.wrong_moves import next_steps

# The board is shown only if this many rows remain for the prompt and the latest output.
_ROWS_FOR_OUTPUT = 8
_MOST_BOARD_ROWS = 9
_MOST_ROWS_A_LIST = 3


class Panel:
    """Builds the board and the toolbar from the shell's current state, at each redraw.

    Attributes:
        at_question: Whether the user is answering a question, rather than typing a command.
    """

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen = context.state
        self._latest_game = ""
        self.at_question = False
        self._vi_mode = ""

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

    def _drawn_game(self, window: Screen) -> list[str]:
        """Return the board of the game in play, or of the game that was played last.

        It is empty if `seed`, `load` or a new table has since replaced that game.
        """
        state = self._context.state
        name = self._game_to_show()
        if name in state.games_in_play or (state.side_game and state.side_game.name == name):
            return self._context.catalog.games[name].board(state, window)
        return _game_over_board(self._context, window) if state.table_plays(name) else []

    def _toolbar(self, beside_board: bool) -> list[str]:
        """Return the rows of the toolbar."""
        window = self._context.out.window
        rows = toolbar_rows(
            self._context, window.width, self.at_question, beside_board, self._vi_mode
        )
        return [shorten(row, window.width) for row in rows][: max(0, (window.height or 0) - 2)]

    def board(self) -> list[str]:
        """Return the rows of the board, or no rows if it does not fit the window."""
        window = self._context.out.window
        board = self._drawn_game(window)
        room = (window.height or 0) - len(self._toolbar(beside_board=True)) - _ROWS_FOR_OUTPUT
        if len(board) > min(_MOST_BOARD_ROWS, room):
            return []
        return board if all(display_width(row) < window.width for row in board) else []

    def rows(self) -> tuple[list[str], list[str]]:
        """Return the rows of the board and of the toolbar."""
        board = self.board()
        return board, self._toolbar(beside_board=bool(board))

    def height(self) -> int:
        """Return how many rows the panel takes."""
        return sum(map(len, self.rows()))

    def formatted(self, with_board: bool, vi_mode: str) -> StyleAndTextTuples:
        """Return the panel as formatted text for prompt_toolkit.

        Args:
            with_board: Whether to include the board, which is hidden while the Tab menu is open.
            vi_mode: The name of the vi mode, or "" if the vi keys are off.
        """
        self._vi_mode = vi_mode
        board, toolbar = self.rows()
        # Pad the bar only to its longest row. A full-width bar would wrap whenever the window was
        # narrowed, and could push the prompt off the top.
        width = max(map(display_width, toolbar), default=0)
        text = "".join(f"{row}\n" for row in board if with_board)
        bar = "\n".join(row + " " * (width - display_width(row)) for row in toolbar)
        coloured = ANSI(highlight(text, self._context.player_names()))
        return [*to_formatted_text(coloured), ("reverse", bar)]


def _ranked_rows(
    label: str, names: Sequence[str], figures: Sequence[float], screen: Screen
) -> list[str]:
    """Return rows that list each player's figure after a label, the highest first.

    Args:
        label: The text at the start, such as "Scores:".
        names: The players, in seat order.
        figures: Each player's score or number of wins, in the same order.
        screen: Gives the width at which to wrap. Rows beyond `_MOST_ROWS_A_LIST` are dropped.
    """
    seats = sorted(range(len(names)), key=lambda seat: -figures[seat])
    entries = (f"{names[seat]} {round(figures[seat], 2):,}" for seat in seats)
    return flow([label, *entries], screen.width - 1)[:_MOST_ROWS_A_LIST]


def _game_over_board(context: Context, screen: Screen) -> list[str]:
    """Return the board for after a run: the winner or the wins, and the scores."""
    session = context.session
    games = session.statistics.games
    last_game = session.finished
    names = context.player_names()
    rows = []
    if games > 1 and len(names) > 1:
        rows += _ranked_rows(f"Wins in {games:,} games:", names, session.wins, screen)
    if session.has_human:
        return rows  # A human's game prints its winner and scores when it ends.
    if last_game is not None and games > 1:
        rows += _ranked_rows("Last game's scores:", names, last_game.totals, screen)
    elif last_game is not None:
        rows.append(context.narrator(session.show).winner())
        rows += _ranked_rows("Scores:", names, last_game.totals, screen)
    return rows


def _position_and_moves(context: Context) -> tuple[str, list[str]]:
    """Describe what is being played, and suggest what to type, the most useful first."""
    session = context.state.session
    if statuses := context.statuses:
        return statuses[0].position, list(statuses[0].tips)
    if session is None:
        return "No table", next_steps(context)
    if not session.players:
        return f"{session.title}: no players", next_steps(context)
    names = shown_names(session.table.names, context.state.settings.style)
    seats = (f"{name} {word}" for name, word in zip(names, session.table.strategies, strict=True))
    games = session.statistics.games
    position = f"{session.name.capitalize()}, {pluralize(games, 'game')}: {', '.join(seats)}"
    return position, next_steps(context)


def _modes(context: Context) -> list[str]:
    """List what is switched on, and the seed: the most useful first."""
    modes = {
        "recording": context.recorder is not None,
        "coach": context.coaching,
        "manual dice": context.state.settings.dice == "manual",
        f"seed {context.state.dice.seed}": True,
    }
    return [mode for mode, is_on in modes.items() if is_on]


def _fitted_row(modes: list[str], moves: list[str], width: int) -> str:
    """Join the modes and the moves into one row that is narrower than `width`, if possible.

    Modes are dropped from the end first, and then moves. The first move is always kept.
    """
    while True:
        row = " | ".join([*modes, f"next: {', '.join(moves)}"])
        if display_width(row) < width or (not modes and len(moves) == 1):
            return row
        if modes:
            modes = modes[:-1]
        else:
            moves = moves[:-1]


def toolbar_rows(
    context: Context, width: int, at_question: bool, beside_board: bool, vi_mode: str = ""
) -> list[str]:
    """Return the toolbar's rows.

    Args:
        context: The shell whose state is shown.
        width: The width of the window, in columns.
        at_question: Whether a question is open. If so, it suggests answers instead of moves, and
            says how to leave.
        beside_board: Whether the board is shown too. If the board shows a game in play, the toolbar
            does not repeat how that game stands.
        vi_mode: The name of the vi mode, or "" if the vi keys are off.
    """
    position, moves = _position_and_moves(context)
    # The vi mode changes what every key does, so it is shown however narrow the window is.
    start = f"{vi_mode} | " if vi_mode else ""
    if at_question:
        moves = [context.question.expected, "help", "quit"]
        position = f"{GOING_BACK} | {position}"
    row = start + _fitted_row(_modes(context), moves, width - len(start))
    if beside_board and context.state.games_in_play:
        position = GOING_BACK if at_question else ""
    if not position:
        return [row]
    if display_width(f"{position} | {row}") < width:
        return [f"{position} | {row}"]
    return [shorten(position, width - 1), row]
