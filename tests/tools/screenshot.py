"""Draws the README's picture from the real prompt: python tests/tools/screenshot.py"""

import sys
import tempfile
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import ROOT
from window import ENTER, Window

COLUMNS, ROWS, CELL_WIDTH, CELL_HEIGHT, MARGIN = 80, 24, 9, 18, 14
BACKGROUND, FOREGROUND = "#1d2129", "#e2e5ea"
COLOURS = {"cyan": "#62c6d8", "green": "#7fd17f", "red": "#f08080", "magenta": "#d38be0"}


def row_elements(cells, row):
    """Yield a text element for each run of like cells, with every letter in its own column."""
    top = MARGIN + row * CELL_HEIGHT
    styles = groupby(range(COLUMNS), key=lambda at: (cells[at].fg, cells[at].reverse))
    for (colour, reverse), run in styles:
        columns = [at for at in run if cells[at].data != " "]
        if reverse:
            size = f'width="{COLUMNS * CELL_WIDTH}" height="{CELL_HEIGHT}"'
            yield f'<rect x="{MARGIN}" y="{top}" {size} fill="{FOREGROUND}"/>'
        if columns:
            places = " ".join(str(MARGIN + at * CELL_WIDTH) for at in columns)
            fill = BACKGROUND if reverse else COLOURS.get(colour, FOREGROUND)
            text = escape("".join(cells[at].data for at in columns))
            yield f'<text x="{places}" y="{top + 14}" fill="{fill}">{text}</text>'


def main():
    with tempfile.TemporaryDirectory() as state:
        window = Window(COLUMNS, ROWS, fresh=True, DICESHELL_STATE=state, DICESHELL_CONFIG=state)
        window.enter("rig 55524 53 12444 66423; yahtzee full Amy Ben; keep 555; fives", "BEN")
        window.press(f"coach on; clear{ENTER}", r"\Adice>$")
        window.press(f"chance{ENTER}", r"(?s)Coach: .*AMY, round 2")
        window.press(f"hint{ENTER}", r"Ends most(?s:.*)next: keep.*card")
        window.child.close()
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="15">',
        f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
        *(
            element
            for row in range(ROWS)
            for element in row_elements(window.screen.buffer[row], row)
        ),
        "</svg>\n",
    ]
    (ROOT / "docs" / "screen.svg").write_text("\n".join(lines), "utf-8")


if __name__ == "__main__":
    main()
