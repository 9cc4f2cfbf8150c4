"""The gate that every path goes through."""

import os

import pytest
from helpers import DATA, Shell, make_link, posix_only, run_cli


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
    if "out/" in line:
        make_link(inside / "out", tmp_path)
    monkeypatch.chdir(inside)
    shell = Shell(confined_to=inside)
    shell("seed 1" if "record" in line else "addplayer Amy 20")
    shell.refuses(line.format(tmp_path), "outside")


@pytest.fixture
def logs(folder):
    (folder / "my logs").mkdir()
    for name in ("b.log", "a.log", "hw[1].log", "notes.txt"):
        log = (DATA / "examples" / "yahtzee-1.out").read_bytes()
        (folder / "my logs" / name).write_bytes(log)
    return folder / "my logs"


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("my logs/*.log", ["a.log", "b.log", "hw[1].log"]),
        (os.path.join("my logs", "?.log"), ["a.log", "b.log"]),
        ("my*/hw[1].*", ["hw[1].log"]),
    ],
)
def test_wildcards_stand_for_the_files_that_fit(shell, logs, pattern, names):
    in_full = " ".join(f'"my logs/{name}"' for name in names)
    assert shell(f'check "{pattern}"') == shell(f"check {in_full}")


@pytest.mark.slow
def test_wildcards_work_on_the_command_line(logs):
    done = run_cli("check", os.path.join("my logs", "?.log"))
    assert done.returncode == 0
    assert done.stdout == run_cli("check", "my logs/a.log", "my logs/b.log").stdout


def test_a_wildcard_that_fits_nothing_is_a_missing_file(shell):
    shell.refuses("replay *.txt", r"cannot read \*.txt: no such file or directory")


def test_a_command_for_one_file_expands_nothing(shell, folder):
    shell("save a.json")
    shell.refuses("load *.json", "no such file or directory")


@posix_only("no file on Windows has * in its name")
def test_a_file_with_a_wildcard_in_its_name_stands_for_itself(shell, logs):
    (logs / "*.log").touch()
    assert shell.context.files.expand("my logs/*.log") == ["my logs/*.log"]


def test_a_wildcard_shows_a_replayed_shell_nothing_outside_its_folder(logs, monkeypatch):
    (logs / "inside").mkdir()
    monkeypatch.chdir(logs / "inside")
    Shell(confined_to=logs / "inside").refuses("check ../*.log", r"'\.\./\*\.log' is outside")
