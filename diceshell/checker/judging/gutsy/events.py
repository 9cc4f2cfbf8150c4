"""The events that parse.py finds in a Gutsy log, with a class for each kind of line.

Every event has the number of its `line` in the log. Most also have `exact`, which says whether the
line is worded and spaced exactly as the shell would print it.
"""

from typing import NamedTuple

from diceshell.common.limits import MAX_PLAYERS

MOST_KEPT = 4 * MAX_PLAYERS
"""The most names, rows or figures to keep at once, so that a huge log cannot fill the memory."""


class Restart(NamedTuple):
    """The start of another run of the program in the same log, perhaps with other players."""

    line: int


class Seated(NamedTuple):
    """A player's name and risk factor, as typed in answer to the program's questions."""

    line: int
    name: str
    risk: int


class Banner(NamedTuple):
    """The opening banner, `***** GAME STARTING *****`."""

    line: int
    exact: bool


class GameHeading(NamedTuple):
    """A game's heading, such as `Game 3`."""

    line: int
    exact: bool
    number: int


class TurnLine(NamedTuple):
    """A turn, such as `AMY's turn: 6 5 =11. Accumulated total=40. Throws=2`.

    Attributes:
        name: The player's name, as printed.
        faces: The throws. This is empty if they were not shown or could not be read.
        points: The turn's sum, or None if it was not printed.
        total: The player's accumulated total, or None if it was not printed.
        throws: The number of throws, or None if it was not printed.
    """

    line: int
    exact: bool
    name: str
    faces: tuple[int, ...]
    points: int | None = None
    total: int | None = None
    throws: int | None = None


class Winner(NamedTuple):
    """The announcement of a winner, such as `***** Winner: AMY *****`."""

    line: int
    exact: bool
    name: str


class StatisticsHeading(NamedTuple):
    """A heading such as `Game 3 - Statistics` or `Final Statistics for 3 Games`.

    Attributes:
        final: Whether the statistics are for all the games, rather than for one.
        number: The number in the heading, if it has one.
    """

    line: int
    exact: bool
    final: bool
    number: int | None


class Figure(NamedTuple):
    """The number in a P or an A figure.

    Attributes:
        text: The number as printed, such as "0.1667", "16.67%" or "n/a".
        value: Its value, or None for text such as "n/a" or "nan".
        decimals: How many decimal places the value was given to. For "16.67%" that is 4.
    """

    text: str
    value: float | None
    decimals: int


class Share(NamedTuple):
    """A P figure, such as `P(1): 0.1064`."""

    line: int
    exact: bool
    face: int
    figure: Figure


class Average(NamedTuple):
    """An A figure, such as `AMY - A(40) = 9.6667` or `A(101) = 29.0000`.

    Attributes:
        name: The player's name, or "" if the line has none.
        label: The number in brackets, which is a risk factor or the goal. None if it is a word.
    """

    line: int
    exact: bool
    name: str
    label: int | None
    figure: Figure


class TableHeading(NamedTuple):
    """A table's title or column names. `of_wins` is false for a table of a round's scores."""

    line: int
    exact: bool
    of_wins: bool


class TableRow(NamedTuple):
    """A player's row in a table.

    Attributes:
        risk: The risk factor, or None if the row does not give it as a number.
        figures: `(wins,)` in a table of wins, or `(turn points, total)` in a round's scores. The
            turn points are None if they are not a number, as with `-`.
    """

    line: int
    name: str
    risk: int | None
    figures: tuple[int | None, ...]


class Mention(NamedTuple):
    """A line in the final results that starts with a player's name, but is otherwise unrecognised.

    These lines let the checker test alphabetical order in a layout that it cannot fully read.
    """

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
