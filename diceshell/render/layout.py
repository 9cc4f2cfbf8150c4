"""The two styles, columns that align in any script, and bar charts."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

STYLES = {
    "standard": "upper-case names, four decimals, aligned columns",
    "classic": "the well-known sample output: names as typed, whole averages",
}
SHOW_LEVELS = {
    "rounds": "every turn, and the scores after each round",
    "turns": "every turn",
    "games": "each game's result",
    "final": "only the final results",
    "none": "nothing",
}

_EIGHTHS = " ▏▎▍▌▋▊▉"
_LONGEST_BAR = 40
_SHORTEST_BAR = 5


class Screen(NamedTuple):
    """The room that the output has.

    `blocks` says that it can show characters such as █. It has a `height` only in a person's own
    window.
    """

    width: int = 80
    blocks: bool = True
    height: int | None = None


def level_includes(level: str, detail: str) -> bool:
    """Whether a `--show` level includes what the level `detail` adds."""
    levels = list(SHOW_LEVELS)
    return levels.index(level) <= levels.index(detail)


def shown_names(names: Sequence[str], style: str) -> list[str]:
    """Return the players' names as a style prints them."""
    return [name if style == "classic" else name.upper() for name in names]


def decimals(value: float | None) -> str:
    """Write a probability or an average."""
    return "n/a" if value is None else f"{value:.4f}"


def digits(faces: Iterable[int]) -> str:
    """Write faces as they are typed: `11666`."""
    return "".join(map(str, faces))


def display_width(text: str) -> int:
    """Return how many terminal columns `text` takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Its tables would slow the start.

    return max(0, int(wcswidth(text)))


def shorten(text: str, width: int) -> str:
    """Cut `text` to at most `width` columns, ending it with dots if anything is lost."""
    if display_width(text) <= width:
        return text
    text = text[: max(0, width)]
    while text and display_width(text) + 3 > width:
        text = text[:-1]
    return f"{text}..."


def columns(rows: Sequence[Sequence[object]], left: int = 1) -> str:
    """Align a table: the first `left` columns to the left, the others to the right."""
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]

    def padded(at: int, cell: str) -> str:
        """Fill a cell to its column's width."""
        gap = " " * (widths[at] - display_width(cell))
        return cell + gap if at < left else gap + cell

    lines = ("  ".join(padded(at, cell) for at, cell in enumerate(row)) for row in cells)
    return "".join(f"{line.rstrip()}\n" for line in lines)


def side_by_side(left: Sequence[str], right: Sequence[str], width: int) -> list[str]:
    """Set two texts in columns with a bar between them. A long line goes on in a second row."""
    half = (width - 3) // 2

    def rows(lines: Sequence[str]) -> Iterator[str]:
        for line in lines:
            wrapped = textwrap.wrap(
                line, half, subsequent_indent="    ", max_lines=2, placeholder="..."
            )
            yield from (shorten(row, half) for row in wrapped)

    pairs = zip_longest(rows(left), rows(right), fillvalue="")
    return [f"{one}{' ' * (half - display_width(one))} | {other}".rstrip() for one, other in pairs]


def _bar(length: float, screen: Screen) -> str:
    """Draw a bar so many columns long."""
    if not screen.blocks:
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return "█" * whole + _EIGHTHS[eighths]


def chart(rows: Sequence[Sequence[object]], values: Sequence[float], screen: Screen) -> str:
    """Align a table with a heading, and draw a bar after each row below it if there is room."""
    heading, *lines = columns(rows).splitlines()
    width = max(map(display_width, (heading, *lines)))
    room = min(_LONGEST_BAR, screen.width - width - 3)
    scale = room / (max(values) or 1) if room >= _SHORTEST_BAR else 0
    barred = []
    for line, value in zip(lines, values, strict=True):
        gap = " " * (width - display_width(line) + 2)
        barred.append((line + gap + _bar(value * scale, screen)).rstrip())
    return "\n".join((heading, *barred, ""))


def wrap_paragraphs(text: str, screen: Screen) -> str:
    """Wrap paragraphs to the screen. An indented paragraph is left as it is."""
    width = max(20, min(screen.width, 80) - 1)
    paragraphs = (
        part if part.startswith(" ") else textwrap.fill(part, width, break_on_hyphens=False)
        for part in text.strip("\n").split("\n\n")
    )
    return "\n\n".join(paragraphs) + "\n"


def estimate_caveat(margin: float, screen: Screen) -> str:
    """Say how far chances can be trusted. Exact ones have no margin, and need no words."""
    if not margin:
        return ""
    text = f"This is an estimate: each chance is within {margin:.3f}, 19 times in 20."
    return wrap_paragraphs(text, screen)
