"""What the prompt shows during a game of Gutsy."""

from diceshell.common.numbers import pluralize
from diceshell.gutsy.game import GameInProgress
from diceshell.render.fitting import flow
from diceshell.render.layout import Screen, display_width, shorten
from diceshell.shell.core.game import Status
from diceshell.shell.core.state import State
from diceshell.shell.games.game_over import game_over_board
from diceshell.shell.games.gutsy.session import NAME
from diceshell.shell.games.gutsy.text import GutsyText

_MOST_TRACKS = 5
_LONGEST_NAME = 12


def status(state: State) -> Status:
    """Describe the turn and the totals."""
    assert state.session is not None and state.session.game is not None
    game, text = state.session.game, GutsyText(state.session.table, state.settings.style)
    position = f"{text.names[game.seat]} has {game.points} this turn | {text.totals(game)}"
    announcement = f"A game is in progress: {position}."
    if game.awaits_human:
        return Status(position, "throw, hold, hint", announcement, short_moves="t, h")
    return Status(position, "run", announcement, faces_example="4 3 2 hold")


def _tracks(game: GameInProgress, names: list[str], screen: Screen) -> list[str]:
    """Draw the way to the goal for the player to move, and for the leaders."""
    goal = game.table.goal
    ranked = sorted(range(len(names)), key=lambda seat: (seat != game.seat, -game.totals[seat]))
    name_width = max(map(display_width, names))
    length = min(screen.width, 80) - name_width - len(f">   | {goal} +{goal} ")
    banked_cell, staked_cell, empty_cell = "█▒·" if screen.blocks else "#+."
    rows = []
    for seat in sorted(ranked[:_MOST_TRACKS]):
        total, stake = game.totals[seat], game.points if seat == game.seat else 0
        banked, reach = (min(points, goal) * length // goal for points in (total, total + stake))
        track = (banked_cell * banked + staked_cell * (reach - banked)).ljust(length, empty_cell)
        name = names[seat] + " " * (name_width - display_width(names[seat]))
        pointer, at_stake = ">" if seat == game.seat else " ", f" +{stake}" if stake else ""
        rows.append(f"{pointer} {name}  {track}| {total}{at_stake}")
    if len(names) > _MOST_TRACKS:
        rows.append(f"  and {len(names) - _MOST_TRACKS} more")
    return rows


def _this_turn(game: GameInProgress, screen: Screen) -> list[str]:
    """Show the dice of this turn, and what holding would bring."""
    if not game.faces:
        return ["This turn: no throw yet"]
    latest = game.faces[-max(1, (screen.width - 16) // 4) :]
    dice = ("... " if len(latest) < game.thrown else "") + " ".join(f"[{n}]" for n in latest)
    reached, goal = game.totals[game.seat] + game.points, game.table.goal
    holding = "wins" if reached >= goal else f"makes {reached} of {goal}"
    return [f"This turn: {dice}", f"{game.points} at stake; holding {holding}"]


def board(state: State, screen: Screen) -> list[str]:
    """Draw the race, this turn and the last bust; or the result of the last game."""
    session = state.session
    if session is None or session.name != NAME:
        return []
    game, text = session.game, GutsyText(session.table, state.settings.style)
    if game is None:
        return game_over_board(session, text, screen)
    names = [shorten(name, _LONGEST_NAME) for name in text.names]
    dice, *stake = _this_turn(game, screen)
    bust = next((turn for turn in reversed(game.turns) if not turn.points), None)
    if bust is not None:
        stake.append(f"Last 1: {names[bust.seat]} lost {pluralize(sum(bust.faces) - 1, 'point')}")
    return [*_tracks(game, names, screen), dice, *flow(stake, screen.width - 1, gap="    ")]
