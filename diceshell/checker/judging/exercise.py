"""What the checker needs to know about a game. Each game's folder builds one `Exercise`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.requirement import Requirement
from diceshell.yahtzee.hands import Hand

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

Log = Callable[[], Iterator[tuple[int, str]]]
"""A function that yields a log's (line number, text) pairs. Each call starts from the top."""


class Given(NamedTuple):
    """What the checker knows in advance, from the assignment, the options or its own input.

    Attributes:
        risks: Each player's risk factor, keyed by the `name_key` of the player's name.
        seats: The players in order, if the checker typed them in.
        games: How many games the checker asked for.
        goal: The total that wins, if the assignment sets one.
        stop_at_goal: Whether a player must bank as soon as banking would win.
        hand_names: Maps each of the assignment's own names for a hand to that hand.
        answers: The assignment's extra answers, keyed by words that the question contains.
        points: The points for each requirement, keyed by id. The default is 1.
        is_cut_short: Whether the output stops early for a reason that is already reported, such as
            a crash.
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
    """Everything that the checker needs in order to check one game.

    Attributes:
        name: The game's name, as written in an assignment.
        recognises: Returns whether a line of output could belong only to this game.
        evidence: Parses a log, and yields the pieces that `requirements` examine. It raises
            OtherGame if the log is not of this game.
        requirements: The requirements that can be checked from a log alone.
        try_out: Runs a program, and checks it against both lists of requirements.
        program_requirements: The requirements that can be checked only by running the program.
    """

    name: str
    recognises: Callable[[str], bool]
    evidence: Callable[[Log, Given], Iterator[object]]
    requirements: Sequence[Requirement]
    try_out: "Callable[[Program, Given, Checklist], None]"
    program_requirements: Sequence[Requirement]
