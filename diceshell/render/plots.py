"""Bar charts as PNG or SVG pictures, through matplotlib."""

import io
import os
import warnings
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from diceshell.common.errors import DiceError

_COLOURS = ("#3b75af", "#e08a2e")
_MOST_LABELLED_BARS = 14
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
    """One or two named series of bars. Bars at numbers lie on a scale; `marked` stands out."""

    title: str
    x_label: str
    y_label: str
    places: Sequence[str | int]
    series: Mapping[str, Sequence[float]]
    marked: int | None = None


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


def draw(plot: Plot, file_format: str) -> tuple[bytes, bool]:
    """Return the picture's file, and whether it lacks letters that the font does not have."""
    # A file needs no window. Jupyter names a backend here that this Python may not have.
    os.environ["MPLBACKEND"] = "agg"
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.text import Text

    with (
        rc_context(_SETTINGS),
        warnings.catch_warnings(record=True) as complaints,
    ):
        warnings.simplefilter("always")
        figure = Figure(figsize=(9, 5), dpi=120, layout="constrained")
        axes = figure.subplots()
        labels = [
            place.translate(_NOT_ALLOWED_IN_XML) for place in plot.places if isinstance(place, str)
        ]
        places = [at if labels else int(place) for at, place in enumerate(plot.places)]
        width = 0.8 / len(plot.series)
        for at, (name, values) in enumerate(plot.series.items()):
            offset = (at - (len(plot.series) - 1) / 2) * width
            centres = [place + offset for place in places]
            bars = axes.bar(centres, values, width, label=name, color=_COLOURS[at])
            if plot.marked is not None:
                bars[plot.marked].set_color(_COLOURS[1])
            if len(places) <= _MOST_LABELLED_BARS:
                axes.bar_label(bars, fmt="%.4f", fontsize=9, padding=2)
        if labels:
            crowded = len(labels) * max(map(len, labels)) > 110
            size = min(10, 600 / len(labels))
            axes.set_xticks(places, labels, rotation=90 if crowded else 0, fontsize=size)
        if len(plot.series) > 1:
            axes.legend(frameon=False)
        axes.set(title=plot.title, xlabel=plot.x_label, ylabel=plot.y_label, axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.3)
        for label in figure.findobj(Text):
            label.set_text(label.get_text().translate(_NOT_ALLOWED_IN_XML))
        picture = io.BytesIO()
        figure.savefig(picture, format=file_format)
    lacking = any("Glyph" in str(complaint.message) for complaint in complaints)
    return picture.getvalue(), lacking and file_format == "png"
