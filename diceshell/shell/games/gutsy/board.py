"""What the prompt shows during a game of Gutsy."""

from diceshell.common.numbers import pluralize
from diceshell.gutsy.game import GameInProgress
from diceshell.render.fitting import flow
from diceshell.render.layout import Screen, display_width, shorten
from diceshell.shell.core.catalog import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.gutsy.session import GutsySession
from diceshell.shell.games.gutsy.text import GutsyNarrator

_MOST_TRACKS = 5
_LONGEST_NAME = 12


def _narrator(state: State) -> GutsyNarrator:
    """Return the current game's narrator, which holds the game and the names to display."""
    session = state.session_of(GutsySession)
    assert session is not None
    return session.narrator(state.settings.style, session.show)


def status(state: State) -> Status:
    """Return the game's one-line status, and the moves that the toolbar should offer."""
    narrator = _narrator(state)
    game = narrator.game
    position = f"{narrator.names[game.seat]} has {game.points} this turn | {narrator.totals()}"
    announcement = f"A game is in progress: {position}."
    if game.awaits_human:
        tips = ["throw", "hold", "hint", "t or h for short"]
        return Status(position, "throw, hold, hint", announcement, ["throw", "hold"], tips)
    return Status(position, "run", announcement, ["run"], ["run"])


def _tracks(game: GameInProgress, names: list[str], screen: Screen) -> list[str]:
    """Draw a progress bar towards the goal for the player to move and for the leading players.

    Each bar shows the banked total. The bar of the player to move also shows the points at stake.
    """
    goal = game.table.goal
    ranked = sorted(range(len(names)), key=lambda seat: (seat != game.seat, -game.totals[seat]))
    name_width = max(map(display_width, names))
    length = min(screen.width, 80) - name_width - len(f">   | {goal} +{goal} ")
    banked_cell, staked_cell, empty_cell = "█▒·" if screen.blocks else "#+."
    rows = []
    for seat in sorted(ranked[:_MOST_TRACKS]):
        is_moving = seat == game.seat
        total = game.totals[seat]
        stake = game.points if is_moving else 0
        banked = min(total, goal) * length // goal
        reach = min(total + stake, goal) * length // goal
        track = (banked_cell * banked + staked_cell * (reach - banked)).ljust(length, empty_cell)
        name = names[seat] + " " * (name_width - display_width(names[seat]))
        pointer = ">" if is_moving else " "
        at_stake = f" +{stake}" if stake else ""
        rows.append(f"{pointer} {name}  {track}| {total}{at_stake}")
    if len(names) > _MOST_TRACKS:
        rows.append(f"  and {len(names) - _MOST_TRACKS} more")
    return rows


def _this_turn(game: GameInProgress, screen: Screen) -> list[str]:
    """Return lines that show this turn's dice, and the total that holding would give."""
    if not game.faces:
        return ["This turn: no throw yet"]
    latest = game.faces[-max(1, (screen.width - 16) // 4) :]
    dice = ("... " if len(latest) < game.thrown else "") + " ".join(f"[{n}]" for n in latest)
    reached = game.totals[game.seat] + game.points
    goal = game.table.goal
    holding = "wins" if reached >= goal else f"makes {reached} of {goal}"
    return [f"This turn: {dice}", f"{game.points} at stake; holding {holding}"]


def board(state: State, screen: Screen) -> list[str]:
    """Return the board's lines: the progress bars, this turn, and what the most recent 1 cost."""
    narrator = _narrator(state)
    game = narrator.game
    names = [shorten(name, _LONGEST_NAME) for name in narrator.names]
    dice, *stake = _this_turn(game, screen)
    bust = next((turn for turn in reversed(game.turns) if 1 in turn.faces), None)
    if bust is not None:
        stake.append(f"Last 1: {names[bust.seat]} lost {pluralize(sum(bust.faces) - 1, 'point')}")
    return [*_tracks(game, names, screen), dice, *flow(stake, screen.width - 1, gap="    ")]
