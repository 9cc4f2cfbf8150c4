"""`--csv -` prints just what `--csv FILE` writes."""

import shutil

import pytest
from helpers import DATA, Shell, run_cli, run_tool

from diceshell.cli import load_catalog

TABLE = "addplayer Zoë 20; addplayer Ben 25"
LINES = ["run 3", "run 300", "odds", "best", "compare 20 25", "check in/amy.log"]


@pytest.fixture(autouse=True)
def handins(folder):
    (folder / "in").mkdir()
    shutil.copy(DATA / "examples" / "gutsy-standard.out", folder / "in" / "amy.log")


def test_these_tests_cover_every_command_with_the_option():
    commands = load_catalog().commands.values()
    with_csv = {command.name for command in commands if "--csv" in command.all_options}
    assert with_csv == {"grade", *(line.split()[0] for line in LINES)}


@pytest.mark.parametrize("line", LINES)
def test_a_command_prints_only_its_table(folder, line):
    Shell()(f"{TABLE}; {line} --csv a.csv")
    assert Shell()(f"{TABLE}; {line} --csv -") == (folder / "a.csv").read_text("utf-8")
    assert sorted(path.name for path in folder.iterdir()) == ["a.csv", "in"]


@pytest.mark.slow
def test_grade_prints_only_its_table(folder):
    run_tool("grade", "in", "--game", "gutsy", "--csv", "a.csv")
    done = run_cli("grade", "in", "--game", "gutsy", "--csv", "-")
    assert (done.returncode, done.stdout) == (0, (folder / "a.csv").read_text("utf-8"))
    assert run_tool("grade", "in", "--game", "gutsy", "--csv", "-", "--decide").returncode == 2


def test_json_cannot_share_the_output(shell):
    shell.refuses("compare 20 25 --csv - --json", "would share standard output")


def test_a_file_can_still_be_called_a_dash(folder, shell):
    shell("compare 20 25 --csv ./-")
    before = (folder / "-").read_text()
    assert shell("compare 10 30 --csv -").startswith("strategy,win")
    assert (folder / "-").read_text() == before
