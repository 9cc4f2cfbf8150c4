"""The bottom toolbar: the table, the seed and what can be typed next."""

from diceshell.common.numbers import counted
from diceshell.render.layout import digits, display_width, shown_names
from diceshell.shell.state import State


def _table_and_moves(state: State) -> tuple[str, str]:
    """Describe what is being played, and suggest commands."""
    sitting = state.sitting
    if hand := state.open_hand:
        left = counted(hand.rolls.left, "reroll")
        return f"Yahtzee: {digits(hand.rolls.dice)}, {left} left", "reroll, hint"
    if sitting is None:
        return "No table", "new gutsy, yahtzee, help"
    if sitting.game is not None:
        standing, moves = sitting.situation(sitting.game, state.settings.style)
        return standing, moves if sitting.game.awaits_human else "run"
    if not sitting.players:
        return f"{sitting.title}: no players", "addplayer"
    names, words = zip(*sitting.players, strict=True)
    seats = zip(shown_names(names, state.settings.style), words, strict=True)
    games = sitting.statistics.games
    table = f"{sitting.name.capitalize()}, {counted(games, 'game')}: "
    return table + ", ".join(map(" ".join, seats)), f"run, {'stats' if games else 'addplayer'}"


def toolbar_text(state: State, recording: bool, width: int) -> str:
    """Write the toolbar on one line if it fits, and otherwise on two."""
    table, moves = _table_and_moves(state)
    flags = " | manual dice" * (state.settings.dice == "manual") + " | recording" * recording
    rest = f"seed {state.dice.seed}{flags} | next: {moves}"
    if display_width(f"{table} | {rest}") < width:
        return f"{table} | {rest}"
    if display_width(table) >= width:
        table = table[:width]
        while table and display_width(f"{table}...") >= width:
            table = table[:-1]
        table += "..."
    return f"{table}\n{rest}"
