"""The rig for Python, which imports a module of this name as it starts.

While DICESHELL_DICE names the checker's pipe, each draw is read from it, and short pauses are
skipped.
"""

import os
import random
import time

LONGEST_SKIPPED_PAUSE = 3
_real_sleep = time.sleep


def _fraction(generator: object = None) -> float:
    """Return the next draw, from 0 up to 1."""
    return int.from_bytes(os.read(_dice, 4), "big") / 2**31


def _below(generator: object, bound: int) -> int:
    """Return the next draw, from 0 up to `bound`. `randint`, `choice` and `sample` call this."""
    return int(_fraction() * bound)


def _sleep(seconds: float) -> None:
    if not 0 <= seconds <= LONGEST_SKIPPED_PAUSE:
        _real_sleep(seconds)


if "DICESHELL_DICE" in os.environ:
    _dice = os.open(os.environ["DICESHELL_DICE"], os.O_RDONLY)
    random.random = _fraction
    random.Random.random = _fraction  # type: ignore[method-assign, assignment]
    random.Random._randbelow = _below  # type: ignore[attr-defined]
    time.sleep = _sleep  # type: ignore[assignment]
