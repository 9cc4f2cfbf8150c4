"""What the checker needs to know about a game. Each game's folder builds one `Exercise`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.checklist import Checklist
from diceshell.checker.requirement import Requirement
from diceshell.yahtzee.hands import Hand

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

Log = Callable[[], Iterator[tuple[int, str]]]
"""Yields a log's numbered lines from its start, as often as it is called."""


class Given(NamedTuple):
    """What is known without reading the output.

    Attributes:
        risks: Risk factors, by the `name_key` of the player.
        seats: The players in order, if the checker typed them in.
        games: How many games the checker asked for.
        goal: The total that wins, if the assignment sets one.
        stop_at_goal: Whether a player must bank as soon as that wins.
        hand_names: The assignment's own names for hands.
        answers: The assignment's own answers, by words of their questions.
        points: What each requirement is worth, where that is not 1.
        is_cut_short: Whether the output stops early for a reason that is already reported.
    """

    risks: Mapping[str, int] = {}
    seats: tuple[str, ...] = ()
    games: int | None = None
    goal: int | None = None
    stop_at_goal: bool = False
    hand_names: Mapping[str, Hand] = {}
    answers: Mapping[str, str] = {}
    points: Mapping[str, float] = {}
    is_cut_short: bool = False


class Exercise(NamedTuple):
    """One game as a programming exercise.

    Attributes:
        recognises: Says whether a line could belong only to this game.
        evidence: Reads a log, and yields it in pieces for `requirements`. It raises OtherGame if
            the log is not of this game.
        try_out: Plays a program, and checks it against both lists of requirements.
    """

    name: str
    recognises: Callable[[str], bool]
    evidence: Callable[[Log, Given], Iterator[object]]
    requirements: Sequence[Requirement]
    try_out: "Callable[[Program, Given, Checklist], None]"
    program_requirements: Sequence[Requirement]
