"""Seeded and scripted dice.

A die is a pure function of the seed, the game, the turn and its place in the turn, so any game
can be played without the ones before it. Saved transcripts depend on this mapping: it is
written out in docs/dice.md and must never change.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, count, islice, product, repeat
from typing import TYPE_CHECKING, Any, cast

from diceshell.common.errors import DiceError, check_iterable, quoted
from diceshell.common.limits import MAX_GAME_NUMBER, MAX_GAMES, MAX_SEED
from diceshell.common.numbers import check_count

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

__all__ = ["scripted", "seeded_game", "seeded_hand"]

Faces = Iterator[int]
"""The faces that one turn may throw."""
GameDice = Iterator[Faces]
"""The dice of a game: fresh faces for each turn."""

FACES = (1, 2, 3, 4, 5, 6)
MASK = 2**64 - 1
"""Python's integers never overflow, so `& MASK` cuts them to 64 bits."""
# The constants of SplitMix64.
STEP = 0x9E3779B97F4A7C15
_FIRST_FACTOR = 0xBF58476D1CE4E5B9
_SECOND_FACTOR = 0x94D049BB133111EB

DICE_A_WORD = 12
DIVISOR = 2**64 // 6**DICE_A_WORD + 1
"""A mixed word divided by this has twelve digits in base 6: twelve dice."""
WORD_STEP = (STEP << 32) & MASK
"""From one word of a turn to its next."""

# Table games and single hands draw from separate streams, so game 1 and hand 1 are unrelated.
_TABLE_STREAM = 1
_HAND_STREAM = 2
_FOUR_DICE = tuple(product(FACES, repeat=4))
"""The faces for each four-digit number in base 6: 8 is 0012, which gives (1, 1, 2, 3)."""


def mix(state: int) -> int:
    """Scramble 64 bits with the two multiplying rounds of SplitMix64."""
    state &= MASK
    state = ((state ^ (state >> 30)) * _FIRST_FACTOR) & MASK
    return ((state ^ (state >> 27)) * _SECOND_FACTOR) & MASK


def mix_many(states: "NDArray[np.uint64]") -> "NDArray[np.uint64]":
    """Apply `mix` to every element, giving a new array."""
    # NumPy's type hints take the result for signed. The later steps work in place, for speed.
    words = cast("NDArray[np.uint64]", states >> 30)
    words ^= states
    words *= _FIRST_FACTOR
    words ^= words >> 27
    words *= _SECOND_FACTOR
    return words


def _game_key(seed: int, stream: int, game: int) -> int:
    """Return the state from which a game's first turn draws."""
    return mix(mix(seed + stream * STEP) + game * STEP)


def game_keys(seed: int, games: range) -> "NDArray[np.uint64]":
    """Return `_game_key` for many table games at once."""
    import numpy as np  # NumPy would slow the start.

    states = np.arange(len(games), dtype=np.uint64)
    states *= STEP
    states += (mix(seed + _TABLE_STREAM * STEP) + games.start * STEP) & MASK
    return mix_many(states)


def _turn_faces(state: int) -> Faces:
    """Yield the endless faces of the turn that starts from `state`."""
    while True:
        # Looking up four dice at a time is quicker than dividing for each.
        twelve = mix(state) // DIVISOR
        yield from _FOUR_DICE[twelve // 6**8]
        yield from _FOUR_DICE[twelve // 6**4 % 6**4]
        yield from _FOUR_DICE[twelve % 6**4]
        state += WORD_STEP


def _checked_key(seed: int, stream: int, game: int) -> int:
    """Return a game's key, refusing a seed or number out of range."""
    seed = check_count(seed, "the seed", 0, MAX_SEED)
    game = check_count(game, "the game's number", 1, MAX_SEED)
    return _game_key(seed, stream, game)


def game_numbers(seed: int, first: int, games: int) -> tuple[int, range]:
    """Check a request for `games` games from number `first`; return the seed and their numbers."""
    first = check_count(first, "the first game's number", 1, MAX_GAME_NUMBER)
    games = check_count(games, "the number of games", 1, MAX_GAMES)
    seed = check_count(seed, "the seed", 0, MAX_SEED)
    return seed, range(first, first + games)


def seeded_game(seed: int, game: int = 1) -> GameDice:
    """Return the dice that the shell throws in one table game.

    Args:
        seed: From 0 to 2**64 - 1, as for the `seed` command.
        game: The game's number, counted from 1.

    Returns:
        An endless iterator that gives each turn its own faces, for `play_game`.

    Raises:
        DiceError: If the seed or the number is out of range.
    """
    turn_states = count(_checked_key(seed, _TABLE_STREAM, game), STEP)
    return map(_turn_faces, turn_states)


def seeded_turn(seed: int, game: int, turn: int) -> Faces:
    """Return the faces of one turn, counted from 0, of a table game."""
    return _turn_faces(_game_key(seed, _TABLE_STREAM, game) + turn * STEP)


def seeded_hand(seed: int, hand: int = 1) -> Faces:
    """Return the faces that the shell throws in one game of one-hand Yahtzee.

    Args:
        seed: From 0 to 2**64 - 1, as for the `seed` command.
        hand: The hand's number, counted from 1.

    Returns:
        An endless iterator of faces.

    Raises:
        DiceError: If the seed or the number is out of range.
    """
    return _turn_faces(_checked_key(seed, _HAND_STREAM, hand))


def scripted(faces: Iterable[int]) -> GameDice:
    """Return dice that show the given faces in order, turn after turn.

    Args:
        faces: Numbers from 1 to 6.

    Returns:
        Dice for `play_game`.

    Raises:
        DiceError: During play, if a face is impossible or the faces run out.
    """
    given = check_iterable(faces, "the faces")

    def checked() -> Faces:
        yield from map(check_face, given)
        raise DiceError("the scripted dice ran out before the game ended")

    # Every turn gets the same iterator, and so goes on where the last one stopped.
    return repeat(checked())


def checked_game_dice(dice: Iterable[int] | Iterable[Iterable[int]]) -> GameDice:
    """Return game dice from a user's: either faces for each turn, or one list of all faces."""
    given: Iterator[Any] = check_iterable(dice, "the dice")
    # Look at the first item to see which it is, and then put that item back.
    first = list(islice(given, 1))
    items = chain(first, given)
    if not first or not isinstance(first[0], Iterable):
        return scripted(items)
    turns = (map(check_face, check_iterable(turn, "a turn's dice")) for turn in items)
    # An empty script raises the error for dice that have run out.
    return chain(turns, scripted([]))


def rigged(queue: Faces, dice: GameDice) -> GameDice:
    """Return `dice` with the faces of `queue` standing in for its first throws."""

    def turn(faces: Faces) -> Faces:
        """Replace, not delay, so that a die's place in its turn still decides its face."""
        for face in faces:
            yield next(queue, face)

    return map(turn, dice)


def check_face(face: int) -> int:
    """Return `face` if a die can show it."""
    return check_count(face, "a face", 1, 6)


def parse_faces(text: str) -> tuple[int, ...]:
    """Read faces written as `6 6 5`, `6,6,5` or `665`."""
    digits = "".join(text.replace(",", " ").split())
    for digit in digits:
        if digit not in "123456":
            raise DiceError(f"a face is a digit from 1 to 6, not {quoted(digit)}")
    return tuple(map(int, digits))
