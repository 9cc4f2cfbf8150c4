import math
import sys
from xml.etree import ElementTree

import pytest
from helpers import run_cli

from diceshell.render import plots


@pytest.mark.slow
@pytest.mark.parametrize("line", ["odds", "odds turn 20", "odds yahtzee", "best $x$<b>"])
def test_plots(shell, folder, line):
    shell(f"addplayer $x$<b> 20; addplayer Ben 25; {line} --plot p.png; {line} --plot p.svg")
    assert (folder / "p.png").read_bytes().startswith(b"\x89PNG")
    text = "".join(ElementTree.parse(folder / "p.svg").getroot().itertext())
    assert {"odds": "$X$<B> (20)", "best": "$X$<B>: 25"}.get(
        line.removesuffix(" $x$<b>"), "Chance"
    ) in text


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("addplayer A 20; addplayer B 25; run 99; stats", ["95% intervals", "B (25)"]),
        (
            "new scorecard; addplayer _A greedy; addplayer B greedy; run 9; stats",
            ["Wins", "Final scores", "_A"],
        ),
        ("yahtzee; roll; roll; stats", ["full-house"]),
        ("strategy pace", ["Where pace holds"]),
        ("compare 18..22", ["over both seats"]),
    ],
)
def test_other_plots(shell, folder, line, words):
    shell(f"{line} --plot p.svg")
    text = "".join(ElementTree.parse(folder / "p.svg").getroot().itertext())
    assert [word for word in words if word in text] == words
    shell.refuses("strategy --plot q.svg", "nothing to draw")


def test_a_plot_without_matplotlib_says_how_to_install_it(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    shell.refuses("odds turn 20 --plot p.png", "pip install matplotlib, pipx inject .* uv tool")


@pytest.mark.slow
def test_a_plot_ignores_jupyters_backend_and_tex_and_stays_well_formed(folder):
    (folder / "matplotlibrc").write_text("text.usetex: True\n")
    script = "addplayer A\uffff 20; addplayer B 25; odds --plot a.svg; best A\uffff --plot b.svg"
    assert run_cli("-c", script, MPLBACKEND="inline-missing").returncode == 0
    for name in ("a.svg", "b.svg"):
        assert "A\ufffd" in "".join(ElementTree.parse(folder / name).getroot().itertext())


@pytest.fixture
def drawn_axes(shell, monkeypatch):
    """Return a function that runs a command with --plot, and returns the axes of its picture."""
    from matplotlib.figure import Figure

    figures = []
    monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))

    def draw(line):
        shell(f"{line} --plot p.png")
        return figures[0].axes

    return draw


def test_the_bars_of_a_comparison_start_from_a_line_at_one_half(drawn_axes):
    [axes] = drawn_axes("compare 20 25")
    assert list(axes.lines[0].get_ydata()) == [0.5, 0.5]
    assert [bar.get_y() for bar in axes.patches] == [0.5, 0.5]
    heights = [bar.get_height() for bar in axes.patches]
    assert heights == pytest.approx([-0.0118, 0.0118], abs=1e-4)
    assert [label.get_text() for label in axes.texts] == ["0.4882", "0.5118"]
    low, high = axes.get_ylim()
    assert 0.48 < low < 0.4882 < 0.5118 < high < 0.52


@pytest.mark.parametrize("words", ["optimal", "pace", "pace --goal 250", "pace --goal 30"])
def test_a_map_tells_15_from_30_and_its_bar_covers_every_sum(drawn_axes, words):
    axes, bar = drawn_axes(f"strategy {words}")
    [image] = axes.images
    assert math.dist(image.to_rgba(15), image.to_rgba(30)) > 0.5
    sums = image.get_array()
    assert bar.get_ylim() == (sums.min() - 0.5, sums.max() + 0.5)


def test_the_bar_of_a_risk_factor_shows_only_that_sum(drawn_axes):
    _, bar = drawn_axes("strategy 20")
    assert bar.get_ylim() == (19.5, 20.5)
    assert [tick for tick in bar.get_yticks() if 19.5 <= tick <= 20.5] == [20]


@pytest.mark.slow
@pytest.mark.parametrize("file_format", ["png", "svg"])
def test_the_same_chart_has_the_same_bytes(file_format):
    panels = [
        plots.Plot("Bars", "x", "y", ["a", "b"], {"": [1, 2]}),
        plots.HeatMap("Map", "x", "y", "value", [[1, 2], [3, 4]], 40),
    ]
    assert plots.draw(panels, file_format) == plots.draw(panels, file_format)
