"""The gate that every path goes through."""

import pytest
from helpers import Shell


@pytest.mark.parametrize(
    "line",
    ["save f.png", "run --csv f.png", "odds --plot f.png", "check x --csv f.png", "record f.png"],
)
def test_a_file_is_replaced_only_with_force(folder, line):
    shell = Shell()
    shell("seed 1" if "record" in line else "addplayer Amy 20")
    (folder / "f.png").write_text("old")
    shell.refuses(line, "--force")
    assert (folder / "f.png").read_text() == "old"


@pytest.mark.parametrize(
    "line",
    [
        "save ../x",
        "load {}/x",
        "source out/x",
        "record ../x",
        "check out/x",
        "replay ..",
        "save out/y",
        "run --csv ../x",
        "odds --plot ../x.png",
        "check a --csv ~/x",
    ],
)
def test_a_replayed_shell_reaches_only_its_folder(tmp_path, monkeypatch, line):
    inside = tmp_path / "inside"
    inside.mkdir()
    (inside / "out").symlink_to(tmp_path)
    monkeypatch.chdir(inside)
    shell = Shell(confined_to=inside)
    shell("seed 1" if "record" in line else "addplayer Amy 20")
    shell.refuses(line.format(tmp_path), "outside")
