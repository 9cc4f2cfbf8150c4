"""What the lines of a Gutsy log can say. `exact` means: written as the shell would write it."""

from typing import NamedTuple

from diceshell.common.limits import MAX_PLAYERS

MOST_KEPT = 4 * MAX_PLAYERS
"""How many names, rows or figures are kept at once, so that any log leaves memory flat."""


class Restart(NamedTuple):
    """What follows is a new run of the program, perhaps with other players."""

    line: int


class Seated(NamedTuple):
    """The dialogue shows a player's name and risk factor."""

    line: int
    name: str
    risk: int


class Banner(NamedTuple):
    """`***** GAME STARTING *****`."""

    line: int
    exact: bool


class GameHeading(NamedTuple):
    """`Game 3`."""

    line: int
    exact: bool
    number: int


class TurnLine(NamedTuple):
    """A turn, with whichever of its three figures were printed. No faces: it was unreadable."""

    line: int
    exact: bool
    name: str
    faces: tuple[int, ...]
    points: int | None = None
    total: int | None = None
    throws: int | None = None


class Winner(NamedTuple):
    """`***** Winner: AMY *****`."""

    line: int
    exact: bool
    name: str


class StatisticsHeading(NamedTuple):
    """`Game 3 - Statistics`, or `Final Statistics for 3 Games`."""

    line: int
    exact: bool
    final: bool
    number: int | None


class Figure(NamedTuple):
    """A number as printed, and its value if it has one."""

    text: str
    value: float | None
    decimals: int


class Share(NamedTuple):
    """`P(1): 0.1064`."""

    line: int
    exact: bool
    face: int
    figure: Figure


class Average(NamedTuple):
    """`AMY - A(40) = 9.6667`, or `A(101) = 29.0000` with no name."""

    line: int
    exact: bool
    name: str
    label: int | None
    figure: Figure


class TableHeading(NamedTuple):
    """The start of a table of wins, or of a round's scores."""

    line: int
    exact: bool
    of_wins: bool


class TableRow(NamedTuple):
    """A player's row: their wins, or their turn's points and their total."""

    line: int
    name: str
    risk: int | None
    figures: tuple[int | None, ...]


class Mention(NamedTuple):
    """Some other line of the final results that starts with a player's name."""

    line: int
    name: str


Event = (
    Restart
    | Seated
    | Banner
    | GameHeading
    | TurnLine
    | Winner
    | StatisticsHeading
    | Share
    | Average
    | TableHeading
    | TableRow
    | Mention
)
