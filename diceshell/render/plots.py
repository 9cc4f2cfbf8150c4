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
    from matplotlib.container import BarContainer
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
    # An SVG's ids are otherwise random, and the same chart should give the same bytes.
    "svg.hashsalt": "diceshell",
}
# Above a heat map's `detailed_up_to`, the colours change this many times more slowly.
_SLOWER_COLOURS = 6
_NOT_ALLOWED_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


class Plot(NamedTuple):
    """A bar chart or line chart of one or more named series.

    Attributes:
        places: The positions along the x axis. Strings are spaced evenly, and numbers to scale.
        series: Each series' name, and its value at each place.
        marks: The bars to highlight: each label for the legend, with the indices of its bars.
        intervals: An error bar for each place of a single series.
        baseline: A level that gets a line. Bars then go up or down from it, and not from 0, so
            that small differences near it fill the picture.
    """

    title: str
    x_label: str
    y_label: str
    places: Sequence[str | int]
    series: Mapping[str, Sequence[float]]
    marks: Mapping[str, Sequence[int]] = {}
    intervals: Sequence[Interval] = ()
    as_lines: bool = False
    baseline: float = 0


class HeatMap(NamedTuple):
    """A grid of whole numbers as colours, with row 0 at the bottom.

    Attributes:
        detailed_up_to: The values up to this get most of the colours, so that a few high ones
            cannot use up the scale.
    """

    title: str
    x_label: str
    y_label: str
    value_label: str
    rows: Sequence[Sequence[int]]
    detailed_up_to: int


def shares_plot(what: str, x_label: str, counts: Mapping[str, float], games: int) -> Plot:
    """Return a bar chart of shares of games, such as each player's wins, with 95% intervals.

    Args:
        what: What was counted, which begins the title: "Wins" gives "Wins in 100 games, with 95%
            intervals".
        x_label: The label of the horizontal axis, such as "Player".
        counts: Each bar's label and its count of games, from left to right. A count may be
            fractional, since a tie shares a win.
        games: How many games were played, at least 1. A count of 60 in 100 games is a bar of height
            0.6.
    """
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


def _mark_bars(axes: "Axes", bars: "BarContainer", marks: Mapping[str, Sequence[int]]) -> None:
    """Give each mark's bars a colour of their own, and explain the colours in a legend."""
    from matplotlib.patches import Patch

    legend = []
    for colour, (label, places) in zip(_COLOURS[1:], marks.items(), strict=False):
        legend.append(Patch(color=colour, label=label))
        for place in places:
            bars[place].set_color(colour)
    axes.legend(handles=legend, frameon=False)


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
            [value - plot.baseline for value in values],
            width,
            bottom=plot.baseline,
            color=_COLOURS[at % len(_COLOURS)],
            yerr=[below, above] if pairs else None,
            capsize=4,
        )
        if plot.marks:
            _mark_bars(axes, bars, plot.marks)
        if len(places) <= _MOST_LABELLED_BARS:
            axes.bar_label(bars, [f"{value:.4f}" for value in values], fontsize=9, padding=2)


def _draw_baseline(axes: "Axes", level: float) -> None:
    """Draw a line across a plot, with room above and below for the bars' labels."""
    axes.axhline(level, color="black", linewidth=1)
    axes.use_sticky_edges = False
    axes.margins(y=0.1)
    # Close values would otherwise be written as small steps from a number in the corner.
    axes.ticklabel_format(axis="y", useOffset=False)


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
    else:
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    if 1 < len(plot.series) <= len(_COLOURS):
        drawn = axes.lines if plot.as_lines else axes.containers
        axes.legend(drawn, plot.series, frameon=False)
    if plot.baseline:
        _draw_baseline(axes, plot.baseline)
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)


def _colour_position(value: int, detailed_up_to: int) -> float:
    """Return how far along the colours a value lies. With detail up to 40, 100 lies at 50."""
    if value <= detailed_up_to:
        return value
    return detailed_up_to + (value - detailed_up_to) / _SLOWER_COLOURS


def _draw_heat_map(axes: "Axes", heat_map: HeatMap) -> None:
    """Draw a heat map, and a bar that shows the colour of every value."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap
    from matplotlib.ticker import MaxNLocator
    from numpy import array

    lowest = min(map(min, heat_map.rows))
    highest = max(map(max, heat_map.rows))
    values = range(lowest, highest + 1)
    positions = array([_colour_position(value, heat_map.detailed_up_to) for value in values])
    colours = ListedColormap(ScalarMappable(cmap="turbo").to_rgba(positions))
    # Each value has a band of the bar to itself: 20 has the one from 19.5 to 20.5.
    image = axes.imshow(
        heat_map.rows,
        cmap=colours,
        vmin=lowest - 0.5,
        vmax=highest + 0.5,
        origin="lower",
        # Blending neighbours would show colours of values that are not there.
        interpolation="nearest",
    )
    ticks = MaxNLocator(nbins=12, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1)
    axes.figure.colorbar(image, label=heat_map.value_label, ticks=ticks)


def _figure(panels: Sequence[Plot | HeatMap]) -> "Figure":
    """Return a figure with the panels above each other."""
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    figure = Figure(figsize=(9, 1.5 + 3.5 * len(panels)), dpi=120, layout="constrained")
    all_axes = figure.subplots(len(panels), squeeze=False).flat
    for axes, panel in zip(all_axes, panels, strict=True):
        if isinstance(panel, HeatMap):
            _draw_heat_map(axes, panel)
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
        # A date would make each drawing of the same chart a different file.
        _figure(panels).savefig(picture, format=file_format, metadata={"Date": None})
    lacking = any("Glyph" in str(complaint.message) for complaint in complaints)
    return picture.getvalue(), lacking and file_format == "png"
