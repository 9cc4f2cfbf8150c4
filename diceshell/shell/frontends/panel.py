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
        """Draw the game to show, unless `seed`, `load` or a new table has since replaced it."""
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
        """Return the rows of the board. A small window has none."""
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
        """Return the panel as prompt_toolkit draws it. `vi_mode` is "" unless vi's keys are on."""
        self._vi_mode = vi_mode
        board, toolbar = self.rows()
        # A bar as wide as the window would wrap at any narrowing, and push the prompt off the top.
        width = max(map(display_width, toolbar), default=0)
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
    if session.has_human:
        return rows  # The end of their game has just said the rest.
    if last_game is not None and games > 1:
        rows += _ranked_rows("Last game's scores:", names, last_game.totals, screen)
    elif last_game is not None:
        rows.append(context.narrator(session.show).winner())
        rows += _ranked_rows("Scores:", names, last_game.totals, screen)
    return [*rows, "Next: run to play again, stats"] if rows else []


def _position_and_moves(context: Context) -> tuple[str, list[str]]:
    """Describe what is being played, and suggest what to type, the most useful first."""
    session = context.state.session
    if statuses := context.statuses:
        return statuses[0].position, [*statuses[0].legal_moves, *statuses[0].other_tips]
    if session is None:
        return "No table", ["new gutsy", "yahtzee", "gutsy easy", "help"]
    if not session.players:
        return f"{session.title}: no players", ["addplayer"]
    names = shown_names(session.table.names, context.state.settings.style)
    seats = (f"{name} {word}" for name, word in zip(names, session.table.strategies, strict=True))
    games = session.statistics.games
    position = f"{session.name.capitalize()}, {pluralize(games, 'game')}: {', '.join(seats)}"
    return position, ["run", "stats" if games else "addplayer"]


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
    """Write the modes and the moves. A narrow row loses its last modes, and then its last moves."""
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
    """Write the toolbar. It says how the game stands only if the board does not."""
    position, moves = _position_and_moves(context)
    if at_question:
        moves = [context.expected_answer, "help", "quit"]
    # The mode decides what every key does, so it is never left out.
    start = f"{vi_mode} | " if vi_mode else ""
    row = start + _fitted_row(_modes(context), moves, width - len(start))
    if beside_board and context.state.games_in_play:
        return [row]
    if display_width(f"{position} | {row}") < width:
        return [f"{position} | {row}"]
    return [shorten(position, width - 1), row]
