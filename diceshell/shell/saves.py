"""The whole state as JSON, and back. docs/files.md describes the format.

Games in progress are stored as their moves and played through the rules again on loading, so a
file cannot hold a position that the rules would not allow.
"""

import json
from dataclasses import replace
from functools import reduce

from diceshell.common.errors import DiceError
from diceshell.common.limits import (
    MAX_GAME_NUMBER,
    MAX_GAMES,
    MAX_SAVE,
    MAX_SAVED_MOVES,
    MAX_SEED,
    MEBIBYTE,
)
from diceshell.dice import parse_faces
from diceshell.render.layout import SHOW_LEVELS, digits
from diceshell.shell.document import Node
from diceshell.shell.state import SETTINGS, DicePosition, OneHand, Settings, State
from diceshell.shell.tables.gutsy import GutsySitting
from diceshell.shell.tables.scorecard import ScorecardSitting
from diceshell.shell.tables.sitting import AnySitting, Live, Mark, Undo
from diceshell.yahtzee.hands import Hand, best_hand
from diceshell.yahtzee.rolls import Rolls

FORMAT = 1

_GAMES: dict[str, type[AnySitting]] = {"gutsy": GutsySitting, "scorecard": ScorecardSitting}


def _written(game: Live | None) -> str | None:
    """Write a game's moves."""
    moves = game.moves() if game is not None else []
    if len(moves) > MAX_SAVED_MOVES:
        raise DiceError(
            f"a saved game has at most {MAX_SAVED_MOVES:,} moves; finish this one first"
        )
    return None if game is None else " ".join(moves)


def _encode_play(sitting: AnySitting) -> dict[str, object]:
    """Write what changes as a table plays."""
    return {
        "statistics": sitting.saved_statistics(),
        "current": _written(sitting.game),
        "finished": _written(sitting.finished),
        "pending": sitting.pending,
        "show": sitting.show,
    }


def _encode_table(sitting: AnySitting) -> dict[str, object]:
    """Write a table."""
    undo = sitting.undo and {
        **_encode_play(sitting.undo.before),
        "number": sitting.undo.number,
        "marks": [{"moves": moves, "rigged": digits(used)} for moves, used in sitting.undo.marks],
    }
    return {
        "game": sitting.name,
        **sitting.saved_rules(),
        "players": [{"name": name, "strategy": word} for name, word in sitting.players],
        **_encode_play(sitting),
        "undo": undo,
    }


def encode(state: State) -> bytes:
    """Return a save file."""
    hand = state.hand and {
        "moves": " ".join(state.hand.rolls.moves()),
        "rigged": list(map(digits, state.hand.rigged)),
    }
    document = {
        "format": FORMAT,
        "settings": state.settings._asdict(),
        "dice": state.dice._asdict() | {"rigged": digits(state.dice.rigged)},
        "hands": state.hands,
        "hand": hand,
        "table": state.sitting and _encode_table(state.sitting),
    }
    data = json.dumps(document, indent=1).encode() + b"\n"
    if len(data) > MAX_SAVE:
        raise DiceError(f"the save would be over the limit of {MAX_SAVE // MEBIBYTE} MiB")
    return data


def _faces(saved: Node) -> bytes:
    """Read rigged faces."""
    saved.require(not saved.text().strip("123456"), "must be digits from 1 to 6")
    return bytes(parse_faces(saved.text()))


def _decode_game(saved: Node, sitting: AnySitting, over: bool) -> Live | None:
    """Play a game's moves again."""
    if saved.value is None:
        return None
    moves = saved.text().split()
    saved.require(sitting.players, "is a game without players")
    saved.require(len(moves) <= MAX_SAVED_MOVES, f"has more than {MAX_SAVED_MOVES:,} moves")
    game: Live = sitting.replayed(moves)
    saved.require(game.over == over, f"must be a game that is {'' if over else 'not '}over")
    return game


def _decode_play(saved: Node, empty: AnySitting, started: int) -> AnySitting:
    """Read what changes as a table plays, after `started` games have drawn on the dice."""
    sitting = replace(
        empty,
        statistics=empty.loaded_statistics(saved.at("statistics")),
        game=_decode_game(saved.at("current"), empty, over=False),
        finished=_decode_game(saved.at("finished"), empty, over=True),
        pending=saved.at("pending").number(0, MAX_GAMES),
        show=saved.at("show").choice(SHOW_LEVELS),
    )
    playing = sitting.game is not None
    saved.require(sitting.statistics.games + playing <= started, "has more games than the dice")
    saved.require(playing or not sitting.pending, "has games pending but none in progress")
    saved.require(sitting.statistics.games or not sitting.finished, "has an uncounted game")
    return sitting


def _decode_undo(saved: Node, empty: AnySitting, started: int) -> Undo | None:
    """Read the moves that can be taken back."""
    if saved.value is None:
        return None
    number = saved.at("number").number(1, started)
    before = _decode_play(saved, empty, number)
    marks = tuple(
        Mark(mark.at("moves").number(), _faces(mark.at("rigged")))
        for mark in saved.at("marks").items()
    )
    game, choices = empty.new_game(), set()
    for made, move in enumerate(before.game.moves() if before.game else [], 1):
        game = game.after(move)
        if game.awaits_human:
            choices.add(made)
    places = [mark.moves for mark in marks]
    saved.require(
        places and places == sorted(choices.intersection(places)),
        "must mark a human's choices, in order",
    )
    return Undo(before, number, marks)


def _decode_table(saved: Node, started: int) -> AnySitting | None:
    """Read a table."""
    if saved.value is None:
        return None
    players = [(p.at("name").text(), p.at("strategy").text()) for p in saved.at("players").items()]
    empty = _GAMES[saved.at("game").choice(_GAMES)].from_saved_rules(saved).seated(players)
    undo = _decode_undo(saved.at("undo"), empty, started)
    return replace(_decode_play(saved, empty, started), undo=undo)


def _decode_hand(saved: Node, counts: tuple[int, ...], dealt: int) -> OneHand | None:
    """Read the latest one-hand game."""
    if saved.value is None:
        return None
    rolls = reduce(Rolls.after, saved.at("moves").text().split(), Rolls())
    saved.require(rolls.made and sum(counts) + bool(rolls.left) <= dealt, "was never dealt")
    saved.require(rolls.left or counts[best_hand(rolls.dice)], "is finished but not counted")
    return OneHand(rolls, tuple(map(_faces, saved.at("rigged").items(len(rolls.made) - 1))))


def decode(text: str) -> State:
    """Return the state in a save file, or refuse it with the cause."""
    try:
        saved = Node(json.loads(text))
    except json.JSONDecodeError as error:
        raise DiceError(f"it is not JSON, or is damaged, at line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise DiceError("it holds a number or a nesting far too large for a save") from None
    version = saved.at("format").number(1)
    if version > FORMAT:
        raise DiceError(f"it has the newer format {version}; upgrade diceshell to open it")
    settings = Settings(*(saved.at("settings").at(k).choice(v) for k, v in SETTINGS.items()))
    position = saved.at("dice")
    dice = DicePosition(
        position.at("seed").number(0, MAX_SEED),
        position.at("games").number(0, MAX_GAME_NUMBER),
        position.at("hands").number(0, MAX_GAME_NUMBER),
        _faces(position.at("rigged")),
    )
    hands = saved.at("hands").numbers(len(Hand))
    saved.at("hands").require(sum(hands) <= dice.hands, "counts more hands than were dealt")
    sitting = _decode_table(saved.at("table"), dice.games)
    return State(dice, settings, sitting, _decode_hand(saved.at("hand"), hands, dice.hands), hands)
