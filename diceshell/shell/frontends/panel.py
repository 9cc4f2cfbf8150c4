"""What stands under the prompt: the board of the game in play, and the toolbar."""

from prompt_toolkit.formatted_text import ANSI, StyleAndTextTuples, to_formatted_text

from diceshell.render.colour import highlight
from diceshell.render.layout import display_width, shorten
from diceshell.shell.core.context import Context
from diceshell.shell.frontends.toolbar import toolbar_text

# The board is shown only if this many rows remain for the prompt and the latest output.
_ROWS_FOR_OUTPUT = 8
_MOST_BOARD_ROWS = 9


class Panel:
    """Describes the shell's state as it is at each redraw."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._seen = context.state
        self._latest_game = ""
        self.at_question = False

    def _game_to_show(self) -> str:
        """Return the name of the game in play, or else of the one that was played last."""
        state, seen = self._context.state, self._seen
        if state.side_game is not None and state.side_game is not seen.side_game:
            self._latest_game = state.side_game.name
        elif state.session is not None and state.session is not seen.session:
            self._latest_game = state.session.name
        self._seen = state
        return state.games_in_play[0] if state.games_in_play else self._latest_game

    def rows(self) -> tuple[list[str], list[str]]:
        """Return the rows of the board and of the toolbar. A small window has no board."""
        window, name = self._context.out.window, self._game_to_show()
        width, height = window.width, window.height or 0
        toolbar = toolbar_text(self._context, width, self.at_question).split("\n")
        toolbar = [shorten(row, width) for row in toolbar][: max(0, height - 2)]
        board = self._context.catalog.games[name].board(self._context.state, window) if name else []
        room = min(_MOST_BOARD_ROWS, height - len(toolbar) - _ROWS_FOR_OUTPUT)
        fits = len(board) <= room and all(display_width(row) < width for row in board)
        return board if fits else [], toolbar

    def height(self) -> int:
        """Return how many rows the panel takes."""
        return sum(map(len, self.rows()))

    def formatted(self, with_board: bool) -> StyleAndTextTuples:
        """Return the panel as prompt_toolkit draws it."""
        (board, toolbar), width = self.rows(), self._context.out.window.width
        text = "".join(f"{row}\n" for row in board if with_board)
        bar = "\n".join(row + " " * (width - display_width(row)) for row in toolbar)
        coloured = ANSI(highlight(text, self._context.player_names()))
        return [*to_formatted_text(coloured), ("reverse", bar)]
