"""An update keeps what a transcript draws, and never costs its author a file."""

import hashlib
import json

import pytest
from helpers import make_link

from diceshell.transcript.replay import replay_file


def drawing(name, risk=20):
    return f"dice> odds turn {risk} --plot {name}\n...\nDrew {name.split()[0]}.\n"


def contents(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}


@pytest.fixture(scope="module")
def preloading(tmp_path_factory):
    """Return a folder that, on Python's path, makes it import matplotlib as it starts."""
    folder = tmp_path_factory.mktemp("preloading")
    (folder / "sitecustomize.py").write_text("import matplotlib.figure")
    return folder


@pytest.fixture
def files(folder, preloading, monkeypatch):
    # The shells are copies of one process, so they share that slow import.
    monkeypatch.syspath_prepend(preloading)
    (folder / "t.files").mkdir()
    return folder / "t.files"


@pytest.fixture
def replay(folder):
    def replayed(text=None, update=True):
        if text is not None:
            (folder / "t.md").write_text(f"# Lesson\n\n```text\n{text}```\n")
        return replay_file(folder / "t.md", update=update)

    return replayed


@pytest.mark.slow
def test_only_an_update_keeps_a_picture(replay, folder, shell):
    assert replay(drawing("a.png"), update=False).outcome == "passed"
    assert not (folder / "t.files").exists()
    result = replay()
    kept = folder / "t.files" / "a.png"
    assert result.outcome == "passed"
    assert result.report.endswith(f"t.md: note: kept the picture {kept.as_posix()}\n")
    shell("odds turn 20 --plot same.png")
    assert kept.read_bytes() == (folder / "same.png").read_bytes()
    listed = json.loads((folder / "t.files" / ".pictures.json").read_text())
    assert listed == {"a.png": hashlib.sha256(kept.read_bytes()).hexdigest()}


@pytest.mark.slow
def test_kept_pictures_replay_and_change_only_with_their_commands(replay, files):
    (files / "img").mkdir()
    replay(drawing("a.png") + drawing("img/b.svg"))
    before = contents(files)
    for update in (False, True):
        assert replay(update=update).report == f"ok {files.parent.as_posix()}/t.md\n"
        assert contents(files) == before
    assert replay(drawing("a.png") + drawing("img/b.svg", 25)).report.count("note:") == 1
    assert contents(files)[files / "a.png"] == before[files / "a.png"]
    assert (files / "img/b.svg").read_bytes() != before[files / "img/b.svg"][0]
    assert replay(update=False).outcome == "passed"


def test_an_authors_own_files_are_never_replaced(replay, files, shell):
    # Even the very picture that the transcript draws is the author's, if the author put it there.
    shell("odds turn 20 --plot t.files/a.png")
    (files / "x.png").write_text("a photo")
    before = contents(files)
    result = replay(
        "dice> odds turn 20 --plot a.png\nerror: a.png exists; add --force to replace it\n"
        + drawing("a.png --force", 25)
        + "dice> save x.png --force; save new.png\n...\n"
    )
    assert result.outcome == "passed"
    assert f"warning: did not keep the picture {files.as_posix()}/a.png: your own" in result.report
    assert contents(files) == before


@pytest.mark.slow
def test_an_edited_picture_becomes_the_authors_until_it_is_deleted(replay, files):
    replay(drawing("a.svg --force"))
    drawn = (files / "a.svg").read_bytes()
    (files / "a.svg").write_text("with arrows")
    assert "warning: did not keep" in replay().report
    assert (files / "a.svg").read_text() == "with arrows"
    (files / "a.svg").unlink()
    replay()
    assert (files / "a.svg").read_bytes() == drawn


def test_a_save_over_a_picture_is_not_taken_for_it(replay, files):
    assert replay("dice> odds turn 20 --plot a.png; save a.png --force\n").outcome == "updated"
    assert (files / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_failed_transcript_keeps_nothing(replay, files):
    assert replay(drawing("a.png") + "dice> addplayer Amy\n").outcome == "failed"
    assert contents(files) == {}


@pytest.mark.parametrize(
    ("link", "target"), [("t.files", "elsewhere"), ("t.files/.pictures.json", "elsewhere/list")]
)
def test_nothing_is_kept_through_a_link(replay, folder, link, target):
    (folder / "elsewhere").mkdir()
    (folder / link).parent.mkdir(exist_ok=True)
    make_link(folder / link, folder / target)
    assert f"{(folder / link).as_posix()} is a link" in replay(drawing("a.png")).report
    assert list(contents(folder)) == [folder / "t.md"]


def test_the_list_and_links_reach_nothing_outside(replay, files, folder):
    (folder / "mine.png").write_bytes(b"mine")
    make_link(files / "out", folder)
    checksum = hashlib.sha256(b"mine").hexdigest()
    names = ["out/mine.png", str(folder / "mine.png")]
    (files / ".pictures.json").write_text(json.dumps(dict.fromkeys(names, checksum)))
    assert "outside" in replay("dice> odds turn 20 --plot out/mine.png --force\n").report
    assert (folder / "mine.png").read_bytes() == b"mine"


@pytest.mark.parametrize("damaged", [b"<<<<<<< HEAD", b"[]", b"\xff"])
def test_a_damaged_list_is_explained_and_left_alone(replay, files, damaged):
    (files / ".pictures.json").write_bytes(damaged)
    result = replay(drawing("a.png"))
    assert result.outcome == "failed"
    assert "is not a list of kept pictures" in result.report
    assert (files / ".pictures.json").read_bytes() == damaged
