"""The rig for Python programs. Python imports a module called `sitecustomize` as it starts.

If DICESHELL_DICE names the checker's pipe, this replaces the functions of `random` with ones that
read each draw from that pipe. It also makes `time.sleep` skip short pauses.
"""

import itertools
import os
import random
import time

LONGEST_SKIPPED_PAUSE = 3
LARGE_RANGE = 300
NOTED_DRAWS = 100
_real_sleep = time.sleep
_real_randrange = random.Random.randrange
_noted = itertools.count()


def _draw() -> int:
    """Read the next draw from the pipe: an integer from 0 to 2**31 - 1."""
    return int.from_bytes(os.read(_dice, 4), "big")


def _fraction(generator: object = None) -> float:
    """Stand in for `random()`: return the next draw, scaled to at least 0 and less than 1."""
    return _draw() / 2**31


def _between(low: int, high: int) -> int:
    """Return the next draw, scaled to an integer from `low` to `high` inclusive."""
    if "DICESHELL_RANGES" in os.environ and next(_noted) < NOTED_DRAWS:
        with open(os.environ["DICESHELL_RANGES"], "a") as ranges:
            ranges.write(f"{low} {high}\n")
    draw = _draw()
    value = low + draw * (high - low + 1) // 2**31
    if high - low + 1 >= LARGE_RANGE:
        # The program may take `% 6` of the result, so give it the same remainder as the draw.
        value += (draw - value) % 6
    return value - 6 if value > high else value


def _below(generator: object, bound: int) -> int:
    """Stand in for `_randbelow`, which `choice` and `sample` call: return 0 to `bound - 1`."""
    return _between(0, bound - 1)


def _randrange(
    generator: random.Random, start: int, stop: "int | None" = None, step: int = 1
) -> int:
    """Stand in for `randrange`, so that the rig sees both ends of the range.

    The real one passes only the range's size to `_below`, which would log `randint(1, 6)` as 0 to
    5.

    Args:
        generator: The `Random` object whose method was called.
        start: The lowest value, or the size of the range if there is no `stop`.
        stop: One more than the highest value. With None, the real `randrange` is used.
        step: The gap between values. Unless it is 1, the real `randrange` is used.
    """
    is_plain = type(start) is int and type(stop) is int and start < stop and step == 1
    if stop is None or not is_plain or isinstance(generator, random.SystemRandom):
        return _real_randrange(generator, start, stop, step)
    return _between(start, stop - 1)


def _randint(generator: random.Random, a: int, b: int) -> int:
    return _randrange(generator, a, b + 1)


def _sleep(seconds: float) -> None:
    if not 0 <= seconds <= LONGEST_SKIPPED_PAUSE:
        _real_sleep(seconds)


if "DICESHELL_DICE" in os.environ:
    _dice = os.open(os.environ["DICESHELL_DICE"], os.O_RDONLY)
    random.random = _fraction
    random.Random.random = _fraction  # type: ignore[method-assign, assignment]
    random.Random._randbelow = _below  # type: ignore[attr-defined]
    random.Random.randrange = _randrange  # type: ignore[method-assign, assignment]
    random.Random.randint = _randint  # type: ignore[method-assign, assignment]
    random.randrange = random.Random().randrange
    random.randint = random.Random().randint
    time.sleep = _sleep  # type: ignore[assignment]
