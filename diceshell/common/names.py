"""Players' names: which are allowed, which are the same, and how they sort."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TypeVar

from diceshell.common.errors import DiceError, check_iterable, check_type, quoted
from diceshell.common.limits import MAX_NAME, MAX_PLAYERS

Strategy = TypeVar("Strategy")

# Persian, Indic scripts and emoji need the two joiners, although they print nothing.
_JOINERS = "\u200c\u200d"
# Unicode's categories for control, format, surrogate and private-use characters.
_UNPRINTABLE = {"Cc", "Cf", "Cs", "Co"}
# These letters carry their mark inside them, so Unicode cannot take it off.
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "æ": "ae", "œ": "oe"})


def _is_printable(character: str) -> bool:
    """Whether a name may contain this character."""
    if character == "\N{REPLACEMENT CHARACTER}":  # It stands for bytes that could not be read.
        return False
    return character in _JOINERS or unicodedata.category(character) not in _UNPRINTABLE


def clean_name(text: str) -> str:
    """Return `text` as a name, with its spacing tidied."""
    check_type(text, str, "a name")
    name = unicodedata.normalize("NFC", " ".join(text.split()))
    if not name.strip(_JOINERS + " "):
        raise DiceError("a name cannot be empty; type one such as Amy")
    if len(name) > MAX_NAME:
        raise DiceError(f"a name has at most {MAX_NAME} characters; this one has {len(name):,}")
    if not all(map(_is_printable, name)):
        raise DiceError("a name may hold only printable characters")
    return name


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Return a key that is equal for names that differ only in letter case or spacing."""
    return unicodedata.normalize("NFC", " ".join(name.split()).upper().casefold())


def alphabetical_key(name: str) -> str:
    """Return the key that sorts names ignoring case and accents."""
    # This form splits é into e and a combining accent.
    characters = unicodedata.normalize("NFKD", name_key(name))
    letters = "".join(character for character in characters if not unicodedata.combining(character))
    return letters.translate(_PLAIN_LETTERS)


def alphabetical_seats(names: Sequence[str]) -> list[int]:
    """Return the seats in the alphabetical order of their names."""
    return sorted(range(len(names)), key=lambda seat: alphabetical_key(names[seat]))


def check_room(players: int) -> None:
    """Refuse too many players."""
    if players > MAX_PLAYERS:
        raise DiceError(f"a table seats at most {MAX_PLAYERS} players")


def check_seating(names: Sequence[str]) -> None:
    """Refuse too many players, or two with one name."""
    check_room(len(names))
    seated: dict[str, str] = {}
    for name in names:
        key = name_key(name)
        if key in seated:
            raise DiceError(f"{quoted(seated[key])} is already at the table; pick another name")
        seated[key] = name


def name_pairs(
    players: Mapping[str, Strategy] | Iterable[tuple[str, Strategy]],
) -> list[tuple[str, Strategy]]:
    """Return clean names with their strategies, from a dict or from pairs."""
    given = players.items() if isinstance(players, Mapping) else players
    pairs = list(check_iterable(given, "the players"))
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 for pair in pairs):
        raise DiceError("give each player a name and a strategy, as in {'Amy': 'optimal'}")
    return [(clean_name(name), strategy) for name, strategy in pairs]


def split_off_name(names: Sequence[str], words: Sequence[str]) -> tuple[int | None, list[str]]:
    """Return the seat of the player whom the first words name, or None, and the other words.

    A name can have several words, so the longest match is used. A colon or a comma may follow it.
    """
    keys = [name_key(name) for name in names]
    # No name has more words than it has characters.
    for length in range(min(len(words), MAX_NAME), 0, -1):
        typed = name_key(" ".join(words[:length]))
        for key in (typed, typed.rstrip(":,")):
            if key in keys:
                return keys.index(key), list(words[length:])
    return None, list(words)
