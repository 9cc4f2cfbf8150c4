"""Makes output fit a person's window. With a `Screen` that has no height, nothing is left out."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise

from diceshell.render.layout import Screen, columns, decimals, display_width

_FEWEST_ROWS = 3
# A cell of a curve, by how many eighths of it are filled.
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ASCII_EIGHTHS = " ___:::##"
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=[A-Z])")


def _wrap_line(line: str, width: int) -> str:
    """Break a line between sentences if that is enough, and otherwise between words."""
    own_indent = len(line) - len(line.lstrip())
    indent = " " * min(own_indent + 2, width // 2)
    # textwrap counts characters, so the extra columns of wide ones are taken off the room.
    extra_columns = display_width(line) - len(line)
    room = max(10, width - extra_columns)
    sentences = flow(_BETWEEN_SENTENCES.split(line), room - len(indent), gap=" ")
    if len(sentences) == 2 and max(map(len, sentences)) <= room - len(indent):
        return f"\n{indent}".join(sentences)
    return textwrap.fill(line, room, subsequent_indent=indent, break_on_hyphens=False)


def wrap_lines(text: str, width: int) -> str:
    """Break the lines that are too long, and keep their indentation."""
    return "\n".join(
        _wrap_line(line, width) if display_width(line) > width else line
        for line in text.split("\n")
    )


def flow(items: Iterable[str], width: int, gap: str = "  ") -> list[str]:
    """Put items on as few lines as possible, without breaking any."""
    lines: list[str] = []
    for item in items:
        if lines and display_width(lines[-1] + gap + item) <= width:
            lines[-1] += gap + item
        else:
            lines.append(item)
    return lines


def first_that_fits(wordings: Sequence[str], width: int) -> str:
    """Return the first of ever shorter wordings that fits a line, or else the last."""
    return next((text for text in wordings if display_width(text) <= width), wordings[-1])


def rows_that_fit(count: int, screen: Screen, other_lines: int) -> tuple[int, str]:
    """Return how many of `count` ranked rows to show, and the line that tells of the others."""
    if screen.height is None or count <= max(_FEWEST_ROWS + 1, screen.height - other_lines):
        return count, ""
    shown = max(_FEWEST_ROWS, screen.height - other_lines - 1)
    return shown, f"{count - shown:,} more; --all shows them.\n"


def fitted_columns(
    rows: Sequence[Sequence[object]], screen: Screen, left: int, spare_columns: Sequence[int]
) -> str:
    """Align a table. A person's window that is too narrow for it loses the spare columns.

    Args:
        rows: The heading, and then the other rows.
        screen: The room that the output has.
        left: How many columns are aligned to the left.
        spare_columns: The columns that may be left out, in the order in which they go.
    """
    for count in range(len(spare_columns) + 1):
        kept = [at for at in range(len(rows[0])) if at not in spare_columns[:count]]
        cells = [[row[at] for at in kept] for row in rows]
        table = columns(cells, left=sum(at < left for at in kept))
        if screen.height is None or max(map(display_width, table.splitlines())) <= screen.width:
            break
    return table


def curve(values: Sequence[float], screen: Screen, height: int) -> str:
    """Draw the values at 1, 2, 3 and so on from left to right, with their scales."""
    low = min(values)
    high = max(values)
    margin = len(decimals(high)) + 1
    width = min(screen.width - margin - 1, 4 * len(values))
    # A column shows the highest of its share of the values, and always has at least one.
    starts = [column * len(values) // width for column in range(width + 1)]
    tops = [max(values[start : max(end, start + 1)]) for start, end in pairwise(starts)]
    # The lowest value fills one eighth of a line, and the highest fills every line.
    span = high - low or 1
    eighths = [1 + round((top - low) / span * (8 * height - 1)) for top in tops]
    shades = _EIGHTHS if screen.blocks else _ASCII_EIGHTHS
    lines = []
    for level in reversed(range(height)):
        label = {0: decimals(low), height - 1: decimals(high)}.get(level, "")
        # A column of 11 eighths has 8 on level 0, 3 on level 1, and none above.
        cells = (shades[min(max(filled - 8 * level, 0), 8)] for filled in eighths)
        lines.append(f"{label:{margin}}{''.join(cells)}".rstrip())
    scale = "".join(f"{starts[column] + 1:<10}" for column in range(0, width - 3, 10))
    return "\n".join([*lines, " " * margin + scale.rstrip(), ""])
