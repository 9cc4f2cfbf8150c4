import sys
from xml.etree import ElementTree

import pytest
from helpers import run_cli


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


def test_a_plot_ignores_jupyters_backend_and_tex_and_stays_well_formed(folder):
    (folder / "matplotlibrc").write_text("text.usetex: True\n")
    script = "addplayer A\uffff 20; addplayer B 25; odds --plot a.svg; best A\uffff --plot b.svg"
    assert run_cli("-c", script, MPLBACKEND="inline-missing").returncode == 0
    for name in ("a.svg", "b.svg"):
        assert "A\ufffd" in "".join(ElementTree.parse(folder / name).getroot().itertext())
