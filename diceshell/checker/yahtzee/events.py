"""A logged game of one-hand Yahtzee, as it was printed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from diceshell.yahtzee.hands import LETTERS, Hand


class Line(NamedTuple):
    """A numbered line, or the part of it that matters."""

    number: int
    text: str


@dataclass
class Roll:
    """One roll.

    Attributes:
        faces: Each die's face, by letter.
        lines: The line that shows each die, by letter.
        named: The hand that `hand` names; a string for one that this game does not have.
        is_renamed: Whether `hand` has the assignment's own name for it.
        answer: What was typed at the question after the roll; None if the log does not show it.
    """

    faces: dict[str, int] = field(default_factory=dict)
    lines: dict[str, Line] = field(default_factory=dict)
    hand: Line | None = None
    named: Hand | str | None = None
    is_renamed: bool = False
    question: Line | None = None
    answer: str | None = None
    is_followed_by_text: bool = False

    @property
    def first_line(self) -> int:
        """The line on which the dice begin."""
        return next(iter(self.lines.values())).number

    @property
    def is_whole(self) -> bool:
        """Whether it has five dice, all with faces that dice can show."""
        return len(self.faces) == len(LETTERS) and all(1 <= n <= 6 for n in self.faces.values())


@dataclass
class Game:
    """One game. The log's last holds `all_faces`: its last line, and how often each face fell."""

    rolls: list[Roll] = field(default_factory=list)
    welcome: Line | None = None
    was_welcomed: bool = False
    game_over: Line | None = None
    answers_follow_questions: bool = False
    is_cut_short: bool = False
    all_faces: tuple[int, list[int]] | None = None
