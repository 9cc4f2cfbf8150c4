"""The bottom toolbar: the table, the seed and what can be typed next."""

from diceshell.common.numbers import pluralize
from diceshell.render.layout import display_width, shorten, shown_names
from diceshell.shell.core.context import Context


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
