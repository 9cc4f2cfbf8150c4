"""An internal fault fails a transcript, whatever that expects, and is never written down."""

import pytest

from diceshell.shell.games.gutsy import text as gutsy_text
from diceshell.transcript.replay import replay_file

pytestmark = pytest.mark.slow

RAISES = "lambda *_: {}['planted']"


@pytest.fixture
def plant(folder, monkeypatch):
    """Replace a function in every shell that starts from now on."""

    def planted(module, name, replacement):
        (folder / "planted").mkdir()
        (folder / "planted" / "sitecustomize.py").write_text(
            f"import os, {module}\n{module}.{name} = {replacement}\n"
        )
        monkeypatch.syspath_prepend(folder / "planted")

    return planted


@pytest.mark.parametrize(
    ("module", "name", "text"),
    [
        ("shell.games.gutsy.text", "GutsyNarrator.turn_line", "dice> addplayer Amy 20; run\n...\n"),
        ("shell.games.gutsy.text", "GutsyNarrator.turn_line", "dice> addplayer Amy 20; run\n"),
        ("shell.frontends.completion", "complete_word", "dice> ne<Tab>\n...\n"),
    ],
)
def test_a_fault_fails_with_its_traceback(folder, plant, module, name, text):
    plant(f"diceshell.{module}", name, RAISES)
    (folder / "t.txt").write_text(text)
    result = replay_file(folder / "t.txt", update=True)
    assert (result.outcome, (folder / "t.txt").read_text()) == ("failed", text)
    assert "Traceback (most recent call last):" in result.report
    assert result.report.endswith("KeyError: 'planted'\n")


@pytest.mark.parametrize("status", [0, 3])
def test_a_shell_that_dies_fails(folder, plant, status):
    plant(
        "diceshell.shell.games.gutsy.text",
        "GutsyNarrator.turn_line",
        f"lambda *_: os._exit({status})",
    )
    (folder / "t.txt").write_text("dice> addplayer Amy 20; run\n...\n")
    result = replay_file(folder / "t.txt")
    assert result.outcome == "failed"
    assert "the shell died" in result.report


def test_a_fault_is_not_recorded(folder, shell, monkeypatch):
    monkeypatch.setattr(gutsy_text.GutsyNarrator, "turn_line", lambda *_: {}["planted"])
    shell("record t.txt; addplayer Amy 20")
    with pytest.raises(KeyError):
        shell("run")
    shell("record off")
    recorded = (folder / "t.txt").read_text()
    assert recorded.endswith("dice> # run (left out: a fault in diceshell stopped it)\n")
