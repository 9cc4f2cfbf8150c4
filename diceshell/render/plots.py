"""Charts as PNG or SVG pictures, through matplotlib.

matplotlib is optional, and would slow the start, so it is imported only to draw.
"""

import io
import os
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from diceshell.common.errors import DiceError
from diceshell.common.intervals import Interval, share_interval

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COLOURS = ("#3b75af", "#e08a2e", "#4a9a5b", "#b5495b", "#7d62a8", "#7a7a7a")
_MOST_LABELLED_BARS = 14
# Labels with more characters than this in all are turned on their side.
_MOST_LEVEL_CHARACTERS = 110
# Whatever the user's matplotlibrc says, names stay text: neither TeX nor a `$` makes a formula of
# them, and an SVG keeps letters that the font lacks.
_SETTINGS: dict[Any, Any] = {
    "text.usetex": False,
    "text.parse_math": False,
    "axes.formatter.use_mathtext": False,
    "svg.fonttype": "none",
}
_NOT_ALLOWED_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


class Plot(NamedTuple):
    """Named series of bars, or of lines. Places that are numbers lie on a scale.

    Attributes:
        marked: The place that stands out.
        intervals: An error bar for each place of a single series.
    """

    title: str
    x_label: str
    y_label: str
    places: Sequence[str | int]
    series: Mapping[str, Sequence[float]]
    marked: int | None = None
    intervals: Sequence[Interval] = ()
    as_lines: bool = False


class HeatMap(NamedTuple):
    """A grid of values as colours, with row 0 at the bottom."""

    title: str
    x_label: str
    y_label: str
    value_label: str
    rows: Sequence[Sequence[float]]


def shares_plot(what: str, x_label: str, counts: Mapping[str, float], games: int) -> Plot:
    """Picture counted shares, such as each player's wins, with their 95% intervals."""
    return Plot(
        f"{what} in {games:,} games, with 95% intervals",
        x_label,
        "Share of games",
        list(counts),
        {"": [count / games for count in counts.values()]},
        intervals=[share_interval(count, games) for count in counts.values()],
    )


def picture_format(path: Path) -> str:
    """Return the format that a file's name asks for, if it can be drawn here."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise DiceError("--plot needs a file name that ends in .png or .svg")
    if find_spec("matplotlib") is None:
        raise DiceError(
            "--plot needs matplotlib; add it in the way that you installed diceshell: "
            "pip install matplotlib, pipx inject diceshell matplotlib, or in the diceshell "
            'folder uv tool install --reinstall ".[plot]"'
        )
    return path.suffix.lower().removeprefix(".")


def _draw_bars(axes: "Axes", plot: Plot, places: Sequence[int]) -> None:
    """Draw a group of bars at each place, with one bar for each series."""
    width = 0.8 / len(plot.series)
    for at, values in enumerate(plot.series.values()):
        # The group is centred on its place: three bars lie -1, 0 and 1 widths from it.
        offset = (at - (len(plot.series) - 1) / 2) * width
        pairs = list(zip(values, plot.intervals, strict=False))
        below = [max(0, value - low) for value, (low, _) in pairs]
        above = [max(0, high - value) for value, (_, high) in pairs]
        bars = axes.bar(
            [place + offset for place in places],
            values,
            width,
            color=_COLOURS[at % len(_COLOURS)],
            yerr=[below, above] if pairs else None,
            capsize=4,
        )
        if plot.marked is not None:
            bars[plot.marked].set_color(_COLOURS[1])
        if len(places) <= _MOST_LABELLED_BARS:
            axes.bar_label(bars, fmt="%.4f", fontsize=9, padding=2)


def _draw_plot(axes: "Axes", plot: Plot) -> None:
    """Draw a plot's bars or lines, with their labels, legend and grid."""
    labels = [
        place.translate(_NOT_ALLOWED_IN_XML) for place in plot.places if isinstance(place, str)
    ]
    places = list(range(len(plot.places))) if labels else [int(place) for place in plot.places]
    if plot.as_lines:
        for at, values in enumerate(plot.series.values()):
            axes.plot(places, values, marker=".", color=_COLOURS[at % len(_COLOURS)])
    else:
        _draw_bars(axes, plot, places)
    if labels:
        crowded = len(labels) * max(map(len, labels)) > _MOST_LEVEL_CHARACTERS
        size = min(10, 600 / len(labels))
        axes.set_xticks(places, labels, rotation=90 if crowded else 0, fontsize=size)
    if 1 < len(plot.series) <= len(_COLOURS):
        drawn = axes.lines if plot.as_lines else axes.containers
        axes.legend(drawn, plot.series, frameon=False)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)


def _figure(panels: Sequence[Plot | HeatMap]) -> "Figure":
    """Return a figure with the panels above each other."""
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    figure = Figure(figsize=(9, 1.5 + 3.5 * len(panels)), dpi=120, layout="constrained")
    all_axes = figure.subplots(len(panels), squeeze=False).flat
    for axes, panel in zip(all_axes, panels, strict=True):
        if isinstance(panel, HeatMap):
            figure.colorbar(axes.imshow(panel.rows, origin="lower"), label=panel.value_label)
        else:
            _draw_plot(axes, panel)
        axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    for label in figure.findobj(Text):
        label.set_text(label.get_text().translate(_NOT_ALLOWED_IN_XML))
    return figure


def draw(panels: Sequence[Plot | HeatMap], file_format: str) -> tuple[bytes, bool]:
    """Return a picture of charts above each other, and whether its font lacks some letters."""
    # A file needs no window. Jupyter names a backend here that this Python may not have.
    os.environ["MPLBACKEND"] = "agg"
    from matplotlib import rc_context

    picture = io.BytesIO()
    with rc_context(_SETTINGS), warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        _figure(panels).savefig(picture, format=file_format)
    lacking = any("Glyph" in str(complaint.message) for complaint in complaints)
    return picture.getvalue(), lacking and file_format == "png"
