"""The route that a replay takes on Windows gives the same results as a terminal."""

import pytest
from helpers import ROOT, posix_only

from diceshell.transcript import driver
from diceshell.transcript.connections import Pipes, Terminal
from diceshell.transcript.finding import transcripts_under
from diceshell.transcript.replay import replay_file

pytestmark = posix_only("on Windows, every other replay already goes through pipes")

# These hold every kind of question, input and file. The rest differ only in their games.
TRANSCRIPTS = [
    *transcripts_under(ROOT / "transcripts" / "examples"),
    *transcripts_under(ROOT / "transcripts" / "shell"),
    *transcripts_under(ROOT / "transcripts" / "tab"),
    *sorted(ROOT.glob("transcripts/*/manual-dice.txt")),
]


@pytest.mark.slow
@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_transcript_passes_through_pipes(monkeypatch, path):
    monkeypatch.setattr(driver, "CONNECTION", Pipes)
    result = replay_file(path)
    assert result.outcome == "passed", result.report


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "timeout", "reported"),
    [
        ("dice> addplayer Łukasz 20; odds turn 5\n", 60, "█"),
        ("dice> seed\ndice> seed\ndice>\ndice> history\n", 60, "2  history"),
        (f"dice> rig {'6' * 10_000}\n", 60, "10,000 faces"),
        ("dice> addplayer\n", 60, "no line answers"),
        ("dice> quit\ndice> seed\n", 60, "already ended"),
        ("dice> addplayer A 20; run 1e10\n...\n", 0.3, "timed out"),
    ],
    ids=["accents", "history", "long line", "no answer", "ended", "timeout"],
)
def test_a_failure_is_reported_alike(folder, monkeypatch, text, timeout, reported):
    (folder / "t.txt").write_text(text, "utf-8")
    results = []
    for connection in dict.fromkeys([driver.CONNECTION, Terminal, Pipes]):
        monkeypatch.setattr(driver, "CONNECTION", connection)
        results.append(replay_file(folder / "t.txt", timeout))
    assert len(set(results)) == 1
    assert reported in results[0].report
