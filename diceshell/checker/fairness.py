"""Statistical tests of a program's dice."""

from collections.abc import Iterator, Sequence

from diceshell.checker.requirement import HELD, Finding, note
from diceshell.common.intervals import fairness

_UNFAIR = 1e-6


def unfair_die_note(line: int, faces: Sequence[int]) -> Iterator[Finding]:
    """Note a die that is unfair beyond doubt. With too few throws, yield nothing."""
    if test := fairness(faces):
        message = f"the die is unfair: 1 to 6 fell {' '.join(map(str, faces))} times (p < 1e-6)"
        yield note(line, message) if test.p < _UNFAIR else HELD
