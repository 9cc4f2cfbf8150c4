"""Writes the whole state as JSON, and reads it back. docs/files.md describes the format.

A game in progress is stored as its moves, which are played through the rules again on loading.
So a file cannot hold a position that the rules would not allow.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

from diceshell.common import limits
from diceshell.common.errors import DiceError
from diceshell.render.layout import SHOW_LEVELS, digits
from diceshell.shell.core.game import Game, Saving, TableGame
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.session import AnySession, GameInProgress, Undo, UndoPoint
from diceshell.shell.core.state import SETTINGS, DicePosition, Settings, State

NEWEST_FORMAT = 2


def _encode_game(game: GameInProgress | None) -> str | None:
    """Write a game's moves."""
    if game is None or (game.over and len(game.moves) > limits.MAX_SAVED_MOVES):
        return None
    if len(game.moves) > limits.MAX_SAVED_MOVES:
        raise DiceError(
            f"a saved game has at most {limits.MAX_SAVED_MOVES:,} moves; finish this one first"
        )
    return " ".join(game.moves)


def _encode_play(session: AnySession, saving: Saving[Any, Any]) -> dict[str, object]:
    """Write the parts of a session that change as it is played."""
    return {
        "statistics": saving.encode_statistics(session.statistics),
        "current": _encode_game(session.game),
        "finished": _encode_game(session.finished),
        "pending": session.pending,
        "show": session.show,
    }


def _encode_undo(undo: Undo, saving: Saving[Any, Any]) -> dict[str, object]:
    """Write the moves that can be taken back, the earliest first."""
    marks = []
    point: UndoPoint | None = undo.point
    while point is not None:
        marks.append({"moves": len(point.game.moves), "rigged": digits(point.rigged)})
        point = point.earlier
    return {**_encode_play(undo.before, saving), "number": undo.number, "marks": marks[::-1]}


def _table_games(games: Mapping[str, Game]) -> dict[str, TableGame]:
    """Return the games that are played at a table."""
    return {name: game.table for name, game in games.items() if game.table}


def _encode_table(session: AnySession, saving: Saving[Any, Any]) -> dict[str, object]:
    """Write a session."""
    return {
        "game": session.name,
        **saving.encode_rules(session.table),
        "players": [{"name": name, "strategy": word} for name, word in session.players],
        **_encode_play(session, saving),
        "undo": session.undo and _encode_undo(session.undo, saving),
    }


def encode(state: State, games: Mapping[str, Game]) -> bytes:
    """Return the contents of a save file."""
    seed, started, side_games, rigged = state.dice
    document: dict[str, object] = {
        # A game raises this if it writes keys that older releases would not know.
        "format": 1,
        "settings": state.settings._asdict(),
        "dice": {"seed": seed, "games": started, "hands": side_games, "rigged": digits(rigged)},
    }
    for game in games.values():
        document |= game.encode(state)
    session = state.session
    document["table"] = session and _encode_table(session, _table_games(games)[session.name].saving)
    data = json.dumps(document, indent=1).encode() + b"\n"
    if len(data) > limits.MAX_SAVE:
        raise DiceError(f"the save would be over the limit of {limits.MAX_SAVE // 2**20} MiB")
    return data


def _positions(saved: Field, empty: AnySession, over: bool) -> list[GameInProgress]:
    """Play a saved game again, and return it at the start and after each move."""
    if saved.value is None:
        return []
    moves, most = saved.text().split(), limits.MAX_SAVED_MOVES
    saved.require(empty.players, "is a game without players")
    saved.require(len(moves) <= most, f"has more than {most:,} moves")
    games = list(accumulate(moves, lambda game, move: game.after(move), initial=empty.new_game()))
    saved.require(games[-1].over == over, f"must be a game that is {'' if over else 'not '}over")
    return games


def _decode_play(
    saved: Field, empty: AnySession, saving: Saving[Any, Any], started: int
) -> tuple[AnySession, list[GameInProgress]]:
    """Read what `_encode_play` wrote. Also return every position of the game in progress."""
    statistics = saving.decode_statistics(saved.at("statistics"), len(empty.players))
    current = _positions(saved.at("current"), empty, over=False)
    finished = _positions(saved.at("finished"), empty, over=True)
    pending = saved.at("pending").number(0, limits.MAX_GAMES)
    saved.require(statistics.games + len(current[-1:]) <= started, "has more games than the dice")
    saved.require(current or not pending, "has games pending but none in progress")
    saved.require(statistics.games or not finished, "has an uncounted game")
    session = replace(
        empty,
        statistics=statistics,
        game=current[-1] if current else None,
        finished=finished[-1] if finished else None,
        pending=pending,
        show=saved.at("show").choice(SHOW_LEVELS),
    )
    return session, current


def _decode_undo(
    saved: Field, empty: AnySession, saving: Saving[Any, Any], started: int
) -> Undo | None:
    """Read the moves that can be taken back."""
    if saved.value is None:
        return None
    number = saved.at("number").number(1, started)
    before, positions = _decode_play(saved, empty, saving, number)
    point, previous, complaint = None, 0, "must mark a human's choices, in order"
    for mark in saved.at("marks").items():
        moves = mark.at("moves").number()
        saved.require(
            previous < moves < len(positions) and positions[moves].awaits_human, complaint
        )
        point, previous = UndoPoint(positions[moves], mark.at("rigged").faces(), point), moves
    saved.require(point, complaint)
    return point and Undo(before, number, point)


def _decode_table(saved: Field, games: Mapping[str, TableGame], state: State) -> AnySession | None:
    """Read a session."""
    if saved.value is None:
        return None
    seats = saved.at("players").items()
    players = [(seat.at("name").text(), seat.at("strategy").text()) for seat in seats]
    saving = games[saved.at("game").choice(games)].saving
    empty = saving.decode_rules(saved).with_players(players, state.strategies)
    undo = _decode_undo(saved.at("undo"), empty, saving, state.dice.games)
    session, _ = _decode_play(saved, empty, saving, state.dice.games)
    return replace(session, undo=undo)


def decode(text: str, games: Mapping[str, Game]) -> State:
    """Return the state in a save file, or raise DiceError with what is wrong with it."""
    try:
        saved = Field(json.loads(text))
    except json.JSONDecodeError as error:
        raise DiceError(f"it is not JSON, or is damaged, at line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise DiceError("it holds a number or a nesting far too large for a save") from None
    version = saved.at("format").number(1)
    if version > NEWEST_FORMAT:
        raise DiceError(f"it has the newer format {version}; upgrade diceshell to open it")
    settings = (saved.at("settings").at(name).choice(values) for name, values in SETTINGS.items())
    dice = saved.at("dice")
    position = DicePosition(
        dice.at("seed").number(0, limits.MAX_SEED),
        dice.at("games").number(0, limits.MAX_GAME_NUMBER),
        dice.at("hands").number(0, limits.MAX_GAME_NUMBER),
        dice.at("rigged").faces(),
    )
    state = State(position, Settings(*settings))
    for game in games.values():
        state = game.decode(saved, state)
    return state._replace(session=_decode_table(saved.at("table"), _table_games(games), state))
