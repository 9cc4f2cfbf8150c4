"""Reading files however they were saved, and writing them safely."""

import codecs
import csv
import resource
import signal
import subprocess
import sys
from contextlib import closing
from xml.etree import ElementTree

import pytest
from helpers import DATA, DICESHELL, Shell

from diceshell.common.writing import replacing
from diceshell.shell.tables import automatic

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "utf-16-le": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16-unmarked": lambda text: text.encode("utf-16-le"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "no-break-spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "windows-no-break-spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "no-final-newline": lambda text: text.rstrip("\n").encode(),
}
SAMPLES = {
    "source f.txt": "addplayer “Zoë O’Neil” 20\naddplayer Ben\n25\nplayers\n",
    "check f.txt": (DATA / "examples" / "gutsy-classic.out")
    .read_text("utf-8")
    .replace("Ben", "Zoë"),
    "load f.txt; players; stats": (DATA / "saves" / "gutsy-format-1.json").read_text("utf-8"),
    "replay f.txt": "Café.\ndice> addplayer Zoë 20\nAdded Zoë (20) in seat 1.\n",
}


@pytest.mark.parametrize("line", SAMPLES)
@pytest.mark.parametrize("form", SAVED_AS)
def test_every_kind_of_file_in_every_form(folder, line, form):
    results = []
    for data in (SAMPLES[line].encode(), SAVED_AS[form](SAMPLES[line])):
        (folder / "f.txt").write_bytes(data)
        results.append(Shell()(line))
    assert results[0] == results[1] != ""


def test_size_limits(shell, folder):
    with (folder / "big").open("wb") as file:
        file.truncate(2**26 + 1)
    shell.refuses("load big", "16 MiB")
    shell.refuses("source big", "1 MiB")
    shell.refuses("replay big", "failed")
    assert "64 MiB" in shell.out.results.getvalue()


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


def test_replacing_keeps_links_and_permissions_and_refuses_devices(shell, folder):
    (folder / "real").touch(0o600)
    (folder / "link").symlink_to("real")
    shell("save link --force")
    assert (folder / "link").is_symlink()
    assert (folder / "real").stat().st_mode & 0o777 == 0o600
    assert '"format": 1' in (folder / "real").read_text()
    (folder / "sub").mkdir()
    shell.refuses("save sub --force", "not an ordinary file")


def test_a_failed_write_leaves_the_old_file_whole(folder):
    (folder / "f").write_text("old")
    with pytest.raises(ZeroDivisionError), replacing(folder / "f") as file:
        file.write(b"new" * (1 // 0))
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f", "old")]


def test_a_full_disk_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    done = subprocess.run(
        [*DICESHELL, "-c", "addplayer Amy 20; run 1e5 --csv f.csv --force"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**5, 10**5)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        1,
        "error: cannot write f.csv: file too large",
    )
    assert [(p.name, p.read_text()) for p in folder.iterdir()] == [("f.csv", "old")]


def test_a_killed_write_leaves_the_old_file_whole(folder):
    (folder / "f.csv").write_text("old")
    command = [*DICESHELL, "-c", "addplayer Amy 20; run 1e9 --show games --csv f.csv --force"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.read(10**6)
        process.send_signal(signal.SIGKILL)
    assert (folder / "f.csv").read_text() == "old"
    assert next(folder.glob(".*.part")).stat().st_size > 0


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("players", "games"),
    [
        ("addplayer =1+1 20; addplayer 'Zoë, \"Z\"' pace", 2500),
        ("new scorecard; addplayer =1+1 greedy; addplayer 'Zoë, \"Z\"' greedy", 20),
    ],
)
def test_csv_is_the_same_at_any_speed_and_names_stay_text(folder, players, games):
    for name, show in (("plain", "games"), ("bulk", "none")):
        Shell()(f"{players}; run 2; run {games} --show {show} --csv {name}")
    assert (folder / "plain").read_bytes() == (folder / "bulk").read_bytes()
    heading, *body = rows(folder / "bulk")
    assert heading[:2] == ["game", "winner"]
    assert [int(row[0]) for row in body] == [*range(3, games + 3)]
    assert {row[1] for row in body} == {"'=1+1", 'Zoë, "Z"'}


def test_gutsy_csv_holds_the_example_games(shell, folder):
    script = (DATA / "examples" / "gutsy-standard.dice").read_text()
    shell(script.strip().replace("\n", ";") + " --csv f")
    assert (folder / "f").read_text().splitlines() == [
        "game,winner,rounds,throws,total_1,throws_1,total_2,throws_2",
        "1,Amy,5,47,121,29,47,18",
        "2,Ben,13,117,80,55,144,62",
    ]


def test_bulk_csv_writes_numbers_of_any_length():
    import numpy as np

    from diceshell.render.bulk_csv import RowWriter

    numbers = [0, 7, 9999, 10_000, 10_001, 99_990_000, 10**8, 10**10 + 5]
    table = np.array([numbers, [0] * 8, numbers[::-1]])
    expected = "".join(f"{a},A,{b}\n" for a, b in zip(numbers, numbers[::-1], strict=True))
    assert RowWriter(["A"], 0)(table) == expected.encode()


def test_an_interrupted_run_keeps_its_games_and_their_rows(shell, folder, monkeypatch):
    def three_games(*arguments, games=automatic._games):
        with closing(games(*arguments)) as results:
            yield from (next(results) for _ in range(3))
        raise KeyboardInterrupt

    shell("addplayer Amy 20")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt, match="after 3 games"):
        patched.setattr(automatic, "_games", three_games)
        shell("run 10 --csv f")
    assert len(rows(folder / "f")) == 4
    assert shell("run 7 --show final") == Shell()("addplayer Amy 20; run 10 --show final")


@pytest.mark.parametrize("line", ["odds", "odds turn 20", "odds yahtzee", "best $x$<b>"])
def test_plots(shell, folder, line):
    shell(f"addplayer $x$<b> 20; addplayer Ben 25; {line} --plot p.png; {line} --plot p.svg")
    assert (folder / "p.png").read_bytes().startswith(b"\x89PNG")
    text = "".join(ElementTree.parse(folder / "p.svg").getroot().itertext())
    assert {"odds": "$X$<B> (20)", "best": "$X$<B>: 25"}.get(
        line.removesuffix(" $x$<b>"), "Chance"
    ) in text


def test_a_plot_without_matplotlib_says_how_to_install_it(shell, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    shell.refuses("odds turn 20 --plot p.png", r'pip install ".\[plot\]"')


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
