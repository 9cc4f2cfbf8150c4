"""Writes the whole state as JSON, and reads it back. docs/files.md describes the format.

A game in progress is stored as its moves, which are played through the rules again on loading.
So a file cannot contain a position that the rules would not allow.
"""

import json
from collections.abc import Mapping
from dataclasses import replace

from diceshell.common import limits
from diceshell.common.errors import DiceError
from diceshell.render.layout import SHOW_LEVELS, digits
from diceshell.shell.core.catalog import Game, empty_tables
from diceshell.shell.core.engine import GameInProgress, is_human
from diceshell.shell.core.json_fields import Field
from diceshell.shell.core.session import Session, TypedLine, Undo, UndoPoint
from diceshell.shell.core.state import SETTINGS, DicePosition, Settings, State

NEWEST_FORMAT = 3


def _encode_game(game: GameInProgress | None) -> str | None:
    """Return a game's moves as one string, or None if there is no game.

    A finished game with too many moves also gives None. An unfinished one raises DiceError.
    """
    if game is None or (game.over and len(game.moves) > limits.MAX_SAVED_MOVES):
        return None
    if len(game.moves) > limits.MAX_SAVED_MOVES:
        raise DiceError(
            f"a saved game has at most {limits.MAX_SAVED_MOVES:,} moves; finish this one first"
        )
    return " ".join(game.moves)


def _encode_play(session: Session) -> dict[str, object]:
    """Return, as a JSON object, the parts of a session that change during play."""
    play: dict[str, object] = {
        "statistics": session.encode_statistics(),
        "current": _encode_game(session.game),
        "finished": _encode_game(session.finished),
        "pending": session.pending,
        "show": session.show,
        "real_dice": session.real_dice,
    }
    # These keys are optional, because only `review` and the records use them.
    if session.assisted:
        play["assisted"] = sorted(session.assisted)
    if session.was_rigged:
        play["was_rigged"] = True
    if session.run_id:
        play["run_id"] = session.run_id
    return play


def _encode_undo(undo: Undo) -> dict[str, object]:
    """Return the undo history as a JSON object, with its points earliest first.

    A point is stored as a number of moves, since its game is just the start of the saved one.
    """
    marks = [
        {"moves": len(point.game.moves), "rigged": digits(point.rigged), "typed_at": point.typed_at}
        for point in undo.points()
    ]
    return {**_encode_play(undo.before), "number": undo.number, "marks": marks}


def _encode_table(session: Session, number: int) -> dict[str, object]:
    """Return a session as a JSON object. `number` is the number of its latest game."""
    typed = session.typed
    typed_at = typed.start if typed and session.game and typed.number == number else None
    return {
        "game": session.name,
        **session.encode_rules(),
        "players": [{"name": name, "strategy": word} for name, word in session.players],
        **_encode_play(session),
        "typed_at": typed_at,
        "undo": _encode_undo(session.undo) if session.undo else None,
    }


def encode(state: State, games: Mapping[str, Game]) -> bytes:
    """Return the contents of a save file."""
    seed, started, side_games, rigged = state.dice
    document: dict[str, object] = {
        "format": NEWEST_FORMAT,
        "settings": state.settings._asdict(),
        "dice": {"seed": seed, "games": started, "hands": side_games, "rigged": digits(rigged)},
    }
    for game in games.values():
        document |= game.encode(state)
    document["table"] = _encode_table(state.session, started) if state.session else None
    data = json.dumps(document, indent=1).encode() + b"\n"
    if len(data) > limits.MAX_SAVE:
        raise DiceError(f"the save would be over the limit of {limits.MAX_SAVE // 2**20} MiB")
    return data


def _positions(saved: Field, empty: Session, over: bool) -> list[GameInProgress]:
    """Replay a saved game's moves, and return the game at the start and after each move.

    Args:
        saved: The moves as one string, or null for no game, which gives an empty list.
        empty: A session with the game's rules and players, before any play.
        over: Whether the game must be finished (True) or unfinished (False).
    """
    if saved.value is None:
        return []
    moves = saved.text().split()
    saved.require(empty.players, "is a game without players")
    saved.require(
        len(moves) <= limits.MAX_SAVED_MOVES, f"has more than {limits.MAX_SAVED_MOVES:,} moves"
    )
    games = [empty.new_game()]
    for move in moves:
        games.append(games[-1].after(move))
    saved.require(games[-1].over == over, f"must be a game that is {'' if over else 'not '}over")
    return games


def had_real_dice(saved: Field, default: bool) -> bool:
    """Read whether a saved game used real dice, or return `default` if the save does not say.

    Older saves have no `real_dice` key. They may have `on_one_line`, which marks the turns that
    were typed as one line of real dice.
    """
    turns = saved.at("on_one_line").members() if saved.has("on_one_line") else {}
    if any(turn.value is True for turn in turns.values()):
        return True
    return saved.at("real_dice").value is True if saved.has("real_dice") else default


def _typed_at(saved: Field, game: GameInProgress | None) -> int | None:
    """Read how many moves came before the latest line of real dice, or None if not saved."""
    if game is None or not saved.has("typed_at") or saved.at("typed_at").value is None:
        return None
    return saved.at("typed_at").number(0, len(game.moves) - 1)


def _decode_play(
    saved: Field, empty: Session, started: int
) -> tuple[Session, list[GameInProgress]]:
    """Read what `_encode_play` wrote.

    Args:
        saved: The JSON object to read.
        empty: A session with the right rules and players, before any play.
        started: How many games have been started with this seed. The save cannot hold more.

    Returns:
        The session, and every position of its game in progress.
    """
    statistics = empty.decode_statistics(saved.at("statistics"))
    current = _positions(saved.at("current"), empty, over=False)
    finished = _positions(saved.at("finished"), empty, over=True)
    pending = saved.at("pending").number(0, limits.MAX_GAMES)
    games = statistics.games + (1 if current else 0)
    saved.require(games <= started, "has more games than the dice")
    saved.require(current or not pending, "has games pending but none in progress")
    saved.require(statistics.games or not finished, "has an uncounted game")
    assisted = saved.at("assisted").items() if saved.has("assisted") else []
    session = replace(
        empty,
        statistics=statistics,
        game=current[-1] if current else None,
        finished=finished[-1] if finished else None,
        pending=pending,
        show=saved.at("show").choice(SHOW_LEVELS),
        real_dice=had_real_dice(saved, default=empty.real_dice),
        assisted=frozenset(seat.number(0, len(empty.players) - 1) for seat in assisted),
        was_rigged=saved.has("was_rigged") and saved.at("was_rigged").value is True,
        run_id=saved.at("run_id").text() if saved.has("run_id") else "",
    )
    return session, current


def _decode_undo(saved: Field, empty: Session, started: int) -> Undo | None:
    """Read the undo history that `_encode_undo` wrote, or return None if there is none."""
    if saved.value is None:
        return None
    number = saved.at("number").number(1, started)
    before, positions = _decode_play(saved, empty, number)
    complaint = "must mark a human's choices, in order"
    point: UndoPoint | None = None
    for mark in saved.at("marks").items():
        moves = mark.at("moves").number()
        earlier_moves = len(point.game.moves) if point else -1
        saved.require(earlier_moves < moves < len(positions), complaint)
        game = positions[moves]
        saved.require(is_human(game.table, game.seat), complaint)
        point = UndoPoint(game, mark.at("rigged").faces(), point, _typed_at(mark, game))
    saved.require(point, complaint)
    assert point is not None
    return Undo(before, number, point)


def _decode_table(saved: Field, tables: Mapping[str, Session], state: State) -> Session | None:
    """Read what `_encode_table` wrote. `tables` has an empty session for each game."""
    if saved.value is None:
        return None
    seats = saved.at("players").items()
    players = [(seat.at("name").text(), seat.at("strategy").text()) for seat in seats]
    kind = tables[saved.at("game").choice(tables)]
    empty = kind.with_saved_rules(saved).with_players(players, state.strategies)
    empty = replace(empty, real_dice=state.settings.dice == "manual")
    undo = _decode_undo(saved.at("undo"), empty, state.dice.games)
    session, _ = _decode_play(saved, empty, state.dice.games)
    session = replace(session, undo=undo)
    start = _typed_at(saved, session.game)
    typed = None if start is None else TypedLine(session, state.dice.games, start)
    return replace(session, typed=typed)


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
    return state._replace(session=_decode_table(saved.at("table"), empty_tables(games), state))
