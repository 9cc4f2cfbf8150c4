"""Reads an assignment: a teacher's TOML file with the game, its variations and the points."""

import math
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

from diceshell.checker.exercise import Given
from diceshell.checker.logs import EXERCISES
from diceshell.checker.programs import all_requirements
from diceshell.common.errors import DiceError, choose, unknown_word_error
from diceshell.common.limits import MAX_GOAL, MEBIBYTE
from diceshell.common.numbers import check_count, refuse_quoted_number
from diceshell.common.reading import read_text
from diceshell.yahtzee.hands import Hand, parse_hand

_KEYS = {"gutsy": ("game", "goal", "points"), "yahtzee": ("game", "hands", "points")}


def _table(value: object, name: str, keys: Collection[str] = ()) -> dict[str, Any]:
    """Return a TOML table. With `keys`, it may hold no others."""
    if not isinstance(value, dict):
        raise DiceError(f"{name} must be a table, written under the line [{name}]")
    for key in value:
        if keys and key not in keys:
            raise unknown_word_error(f"key in {name}", key, keys)
    return value


def _hand_names(table: dict[str, Any]) -> dict[str, Hand]:
    """Return the hand that each of the assignment's own names means."""
    names = {}
    for word, value in table.items():
        hand = parse_hand(word.replace("_", "-"))
        for name in value if isinstance(value, list) else [value]:
            if not isinstance(name, str) or not any(map(str.isalnum, name)):
                raise DiceError(f'the names of {word} must be text, as in {word} = ["Name"]')
            names[name] = hand
    return names


def _points(table: dict[str, Any]) -> dict[str, float]:
    """Return what the requirements are worth."""
    for key, points in table.items():
        refuse_quoted_number(points, f"the points for {key}")
        if type(points) not in (int, float) or not 0 <= points < math.inf:
            raise DiceError(f"the points for {key} must be a number from 0 up")
    return table


def _read(document: dict[str, Any], game: str | None) -> tuple[str, Given]:
    """Check a parsed assignment, and return its game and the rest of what it says."""
    _table(document, "the file", {key for keys in _KEYS.values() for key in keys})
    if "game" not in document and game is None:
        raise DiceError('it names no game; add game = "gutsy" or game = "yahtzee"')
    named = choose("game", document.get("game", game or ""), EXERCISES)
    if game not in (None, named):
        raise DiceError(f"it is for {named}, but --game says {game}")
    if foreign := document.keys() - set(_KEYS[named]):
        raise DiceError(f"{min(foreign)} does not go with {named}; leave it out")
    ids = [requirement.id for requirement in all_requirements(EXERCISES[named])]
    return named, Given(
        goal=check_count(document["goal"], "goal", 1, MAX_GOAL) if "goal" in document else None,
        hand_names=_hand_names(_table(document.get("hands", {}), "hands")),
        points=_points(_table(document.get("points", {}), "points", ids)),
    )


def read_assignment(path: Path, game: str | None) -> tuple[str, Given]:
    """Return the game and the rest of an assignment. `game` is the one given beside it, if any."""
    text = read_text(path, MEBIBYTE)
    try:
        return _read(tomllib.loads(text), game)
    except (tomllib.TOMLDecodeError, DiceError) as error:
        raise DiceError(f"cannot use the assignment {path}: {error}") from None
